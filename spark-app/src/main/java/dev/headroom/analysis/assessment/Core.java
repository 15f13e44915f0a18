package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Settings;
import dev.headroom.fleet.GpuNames;
import dev.headroom.fleet.Site;
import dev.headroom.result.Scorecard;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** CORE: how well the GPUs fit the work, their age, and the carbon of making them. */
final class Core {
    private record GpuFacts(List<Double> fit, Optional<Double> tflops, Optional<Double> embodiedKg) {}

    private final List<String> workloads;
    private final Map<String, GpuFacts> models;
    private final double otherFit;
    private final double worstKgPerTflops;
    private final ScoreScales.Scale age;
    private final ScoreScales.Weights weights;
    private final ScoreScales.Letters letters;

    Core(Settings settings) {
        ScoreScales scales = new ScoreScales(settings, "core");
        Function<String, Optional<Double>> fact = name -> Optional.of(scales.key(name))
                .filter(settings::isSet)
                .map(key -> settings.number(key, 0.01, Double.MAX_VALUE));
        workloads = settings.texts(scales.key("workloads"));
        models = scales.table(
                "models",
                name -> new GpuFacts(
                        scales.list(name + ".fit", workloads.size()),
                        fact.apply(name + ".tflops"),
                        fact.apply(name + ".embodied-kg")));
        otherFit = settings.fraction(scales.key("other-fit"));
        worstKgPerTflops = settings.number(scales.key("embodied.worst-kg-per-tflops"), 0.01, Double.MAX_VALUE);
        age = scales.scale("age", ScoreScales.Edge.UP_TO);
        weights = scales.weights("fit", "age", "embodied");
        letters = scales.letters(ScoreScales.Edge.FROM);
    }

    /** Each signal is a mean over the GPUs for which it is known. {@code year} is the one in which their age is taken. */
    Scorecard.@Nullable Core of(Site.Hardware hardware, @Nullable Integer year) {
        String workload = hardware.workload();
        if (workload == null || hardware.gpus().isEmpty()) {
            return null;
        }
        Map<String, Function<Site.Gpus, Optional<Double>>> terms = new LinkedHashMap<>();
        terms.put(
                "fit",
                gpus -> Optional.of(fit(gpus.model(), workload) * requireNonNullElse(gpus.migActiveShare(), 1.0)));
        terms.put(
                "age",
                gpus -> year == null || gpus.year() == null
                        ? Optional.empty()
                        : Optional.of(age.signal(year - gpus.year()).score()));
        terms.put("embodied", this::embodied);
        List<Scorecard.Signal> signals = new ArrayList<>();
        boolean partial = false;
        for (Map.Entry<String, Function<Site.Gpus, Optional<Double>>> term : terms.entrySet()) {
            double sum = 0;
            double count = 0;
            for (Site.Gpus gpus : hardware.gpus()) {
                Optional<Double> score = term.getValue().apply(gpus);
                partial |= score.isEmpty();
                sum += gpus.count() * score.orElse(0.0);
                count += score.isPresent() ? gpus.count() : 0;
            }
            if (count > 0) {
                signals.add(new Scorecard.Signal(term.getKey(), null, sum / count));
            }
        }
        double score = weights.mean(signals);
        return new Scorecard.Core(score, letters.of(score), partial, signals);
    }

    Set<String> models() {
        return models.keySet();
    }

    Optional<String> listed(String model) {
        return GpuNames.match(models(), model);
    }

    double fit(String model, String workload) {
        return listed(model)
                .map(models::get)
                .map(facts -> facts.fit.get(workloads.indexOf(workload)))
                .orElse(otherFit);
    }

    /** By the operator's figures, else the table's. */
    Optional<Double> embodied(Site.Gpus gpus) {
        Optional<GpuFacts> facts = listed(gpus.model()).map(models::get);
        Optional<Double> kg = Optional.ofNullable(gpus.embodiedKg()).or(() -> facts.flatMap(GpuFacts::embodiedKg));
        Optional<Double> tflops = Optional.ofNullable(gpus.tflops()).or(() -> facts.flatMap(GpuFacts::tflops));
        return kg.flatMap(mass -> tflops.map(speed -> ScoreScales.clamp(1 - mass / speed / worstKgPerTflops)));
    }
}
