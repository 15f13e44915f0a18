package dev.headroom.usage;

import static java.util.Objects.requireNonNull;

import dev.headroom.result.InputPath;
import dev.headroom.trace.Attempt;
import dev.headroom.trace.Measurement;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Adds what the samples say to the attempts of one job id.
 *
 * @param accounted whether any job records came with the telemetry
 */
record Measurer(boolean accounted, double idleUtilization) implements Serializable {

    /** Pods are soon deleted, so a list of them never claims to be complete, as Slurm's accounting does. */
    boolean infersJobFrom(Partial partial) {
        return partial.attemptId() == null && (!accounted || partial.inputPath() == InputPath.K8S_METRICS);
    }

    List<Attempt> measure(List<Attempt> records, List<Partial> partials) {
        if (records.isEmpty()) {
            List<SampledUse> uses =
                    SampledUse.of(partials.stream().filter(this::infersJobFrom).toList());
            return uses.stream()
                    .flatMap(use -> use.inferAttempt().stream())
                    .limit(1)
                    .map(attempt -> measured(attempt, uses))
                    .toList();
        }
        if (partials.isEmpty()) {
            return Histories.latest(records);
        }
        Map<String, List<Partial>> byAttempt = partials.stream()
                .filter(partial -> partial.attemptId() != null)
                .collect(Collectors.groupingBy(partial -> requireNonNull(partial.attemptId())));
        return Histories.latest(records).stream()
                .map(attempt ->
                        measured(attempt, SampledUse.of(byAttempt.getOrDefault(attempt.attemptId(), List.of()))))
                .toList();
    }

    private Attempt measured(Attempt attempt, List<SampledUse> uses) {
        List<Measurement> all = new ArrayList<>(attempt.measurements());
        uses.forEach(use -> all.add(use.measure(attempt, idleUtilization)));
        String model = attempt.gpuModel() != null
                ? attempt.gpuModel()
                : uses.stream()
                        .flatMap(use -> use.gpuModel().stream())
                        .findFirst()
                        .orElse(null);
        return attempt.with(all, model);
    }
}
