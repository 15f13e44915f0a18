package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Numbers;
import dev.headroom.core.Settings;
import dev.headroom.fleet.Site;
import dev.headroom.result.Scorecard;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** FLUX: how far the site's carbon figure can be traced to the electricity that it used. */
final class Flux {
    private final Map<String, Double> methods;
    private final double sameYearBonus;
    private final double documentedBonus;
    private final double untraceableShare;
    private final ScoreScales.Letters letters;

    Flux(Settings settings) {
        ScoreScales scales = new ScoreScales(settings, "flux");
        methods = scales.table("methods", scales::number);
        sameYearBonus = scales.number("same-year-recs-bonus");
        documentedBonus = scales.number("documented-ppa-bonus");
        untraceableShare = scales.number("untraceable-share");
        letters = scales.letters(ScoreScales.Edge.FROM);
    }

    /** {@code facilityMwh} stands in where the carbon facts name no yearly energy. */
    Scorecard.@Nullable Flux of(Site.Carbon carbon, @Nullable Double facilityMwh) {
        String method = carbon.method();
        if (method == null) {
            return null;
        }
        double score = ScoreScales.clamp(requireNonNull(methods.get(method))
                + (carbon.recsSameYear() ? sameYearBonus : 0)
                + (carbon.ppaDocumented() ? documentedBonus : 0));
        Double implied =
                Numbers.product(carbon.annualMwh() != null ? carbon.annualMwh() : facilityMwh, carbon.gridKgPerMwh());
        Boolean untraceable = false;
        if (method.endsWith("-recs") && carbon.renewablesClaimed()) {
            untraceable = (implied == null || carbon.claimedKg() == null)
                    ? null
                    : Numbers.below(carbon.claimedKg(), untraceableShare * implied);
        }
        return new Scorecard.Flux(score, letters.of(score), method, implied, carbon.claimedKg(), untraceable);
    }
}
