package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Settings;
import dev.headroom.fleet.Site;
import dev.headroom.result.Scorecard;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** COOL: the PUE against what the kind of plant, its age and the climate lead one to expect. */
final class Cool {
    private final Map<String, List<Double>> benchmarks;
    private final Map<String, Double> climates;
    private final List<Double> eras;
    private final double best;
    private final double worst;
    private final ScoreScales.Letters letters;

    Cool(Settings settings) {
        ScoreScales scales = new ScoreScales(settings, "cool");
        eras = settings.numbers(scales.key("eras"));
        benchmarks = scales.table("benchmarks", name -> scales.list(name, eras.size() + 1));
        climates = scales.table("climate", scales::number);
        best = scales.number("best-delta");
        worst = settings.number(
                scales.key("worst-delta"), settings.isProvisional() ? -1 : best + 0.01, Double.MAX_VALUE);
        letters = scales.letters(ScoreScales.Edge.UP_TO);
    }

    Scorecard.@Nullable Cool of(Site.Cooling cooling) {
        if (cooling.type() == null
                || cooling.built() == null
                || cooling.climateZone() == null
                || cooling.pue() == null) {
            return null;
        }
        double benchmark =
                requireNonNull(benchmarks.get(cooling.type())).get(ScoreScales.Edge.BELOW.band(cooling.built(), eras));
        double climate = requireNonNull(climates.get(cooling.climateZone()));
        double delta = cooling.pue() - (benchmark + climate);
        return new Scorecard.Cool(
                ScoreScales.clamp((worst - delta) / (worst - best)),
                letters.of(delta),
                cooling.pue(),
                benchmark,
                climate,
                delta);
    }
}
