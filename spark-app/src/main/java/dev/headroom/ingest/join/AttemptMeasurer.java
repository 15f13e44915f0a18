package dev.headroom.ingest.join;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Times;
import dev.headroom.model.Attempt;
import dev.headroom.model.Attribution;
import dev.headroom.model.Job;
import dev.headroom.model.JobState;
import dev.headroom.model.JobTag;
import dev.headroom.model.Measurement;
import dev.headroom.model.Run;
import dev.headroom.model.Span;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Adds what the samples say to the attempts of one job id.
 *
 * @param accounted whether job records other than pods came with the telemetry
 * @param usualStepMillis of all the telemetry; 0 if no series has two samples
 */
record AttemptMeasurer(boolean accounted, double idleUtilization, int usualStepMillis) implements Serializable {

    /** An attempt with its measurements, and the samples that they come from. */
    private record Measured(Attempt attempt, List<SampledUse> uses, double inferredHours) {}

    /** Pods are soon deleted, so a list of them never claims to be complete, as Slurm's accounting does. */
    boolean infersJobFrom(PartialUse partial) {
        return partial.attemptId() == null && (!accounted || JobTag.namesPod(partial.jobId()));
    }

    JobHistory history(List<Attempt> records, List<PartialUse> partials) {
        if (partials.isEmpty()) {
            return new JobHistory(JobAssembler.latest(records), null);
        }
        List<Attempt> attempts = new ArrayList<>();
        double leftOut = workHours(
                partials.stream().filter(partial -> partial.attemptId() == null).toList());
        boolean lacksGpus = false;
        boolean suspensionUnknown = false;
        for (Measured one : measure(records, partials)) {
            attempts.add(one.attempt());
            leftOut -= one.inferredHours();
            if (!one.uses().isEmpty() && !one.attempt().inferred()) {
                lacksGpus |= one.uses().get(0).lacksGpus(one.attempt());
                suspensionUnknown |= one.uses().get(0).suspensionUnknown(one.attempt());
            }
        }
        return new JobHistory(
                attempts,
                leftOut > 1e-12 || lacksGpus || suspensionUnknown
                        ? new JobHistory.Problems(
                                partials.get(0).cluster(),
                                partials.get(0).jobId(),
                                partials.stream()
                                        .map(PartialUse::day)
                                        .reduce(Span::spanning)
                                        .orElseThrow(),
                                Math.max(0, leftOut),
                                lacksGpus,
                                suspensionUnknown)
                        : null);
    }

    /** The samples behind the utilization of each of these jobs' runs. */
    List<Attribution> attributions(List<Attempt> records, List<PartialUse> partials) {
        List<Attribution> rows = new ArrayList<>();
        List<Measured> all = partials.isEmpty() ? List.of() : measure(records, partials);
        Iterator<Measured> attempts = all.iterator();
        for (Job job : JobAssembler.jobs(all.stream().map(Measured::attempt).toList())) {
            Iterator<Run> runs = job.runs().iterator();
            for (int i = 0; i < job.attempts(); i++) {
                Measured one = attempts.next();
                Measurement best = one.attempt().ran() ? runs.next().mean() : null;
                for (SampledUse use : one.uses()) {
                    if (best != null && best.sampled() && best.inputPath() == use.inputPath()) {
                        rows.addAll(use.attributions(job, one.attempt(), best));
                    }
                }
            }
        }
        return rows;
    }

    private List<Measured> measure(List<Attempt> records, List<PartialUse> partials) {
        if (records.isEmpty()) {
            return inferred("telemetry", partials, partial -> true);
        }
        List<Attempt> known = JobAssembler.latest(records);
        Map<String, List<PartialUse>> byAttempt = partials.stream()
                .filter(partial -> partial.attemptId() != null)
                .collect(Collectors.groupingBy(partial -> requireNonNull(partial.attemptId())));
        // A StatefulSet gives each new pod the name of the last.
        Instant firstSubmitted = known.get(0).submitTime();
        List<Measured> attempts =
                new ArrayList<>(inferred("telemetry-before", partials, partial -> endsBefore(partial, firstSubmitted)));
        for (Attempt attempt : known) {
            List<SampledUse> uses =
                    SampledUse.of(byAttempt.getOrDefault(attempt.attemptId(), List.of()), attempt, usualStepMillis);
            attempts.add(measured(uses.isEmpty() ? attempt : corrected(attempt, uses), uses, 0));
        }
        Attempt last = known.get(known.size() - 1);
        if (last.state() == JobState.PENDING) {
            attempts.addAll(inferred(
                    "telemetry",
                    partials,
                    partial -> !endsBefore(partial, last.submitTime()) && !endsBefore(partial, firstSubmitted)));
        }
        return attempts;
    }

    private static boolean endsBefore(PartialUse partial, @Nullable Instant time) {
        return time != null && partial.sampleSums().stream().allMatch(sums -> sums.lastMillis() < time.toEpochMilli());
    }

    private static double workHours(List<PartialUse> partials) {
        return partials.stream().mapToDouble(PartialUse::workHours).sum();
    }

    /** One attempt, or none. */
    private List<Measured> inferred(String attemptId, List<PartialUse> all, Predicate<PartialUse> wanted) {
        List<PartialUse> partials =
                all.stream().filter(this::infersJobFrom).filter(wanted).toList();
        List<SampledUse> uses = partials.isEmpty() ? List.of() : SampledUse.of(partials, null, usualStepMillis);
        return uses.isEmpty()
                ? List.of()
                : List.of(measured(uses.get(0).inferAttempt(attemptId), uses, workHours(partials)));
    }

    /** With the time and the GPUs that its record could not know. */
    private static Attempt corrected(Attempt recorded, List<SampledUse> uses) {
        Attempt attempt = recorded;
        if (AttemptDay.openEnded(attempt)) {
            Instant start = requireNonNull(attempt.startTime());
            double seconds = requireNonNull(attempt.runSeconds());
            for (SampledUse use : uses) {
                seconds = Math.max(seconds, Times.secondsBetween(start, use.end()));
            }
            attempt = attempt.extendedTo(seconds);
        }
        double gpus = uses.get(0).gpusOf(attempt);
        return gpus == attempt.gpus() ? attempt : attempt.resizedTo(gpus);
    }

    private Measured measured(Attempt attempt, List<SampledUse> uses, double inferredHours) {
        List<Measurement> all = new ArrayList<>(attempt.measurements());
        uses.forEach(use -> use.measure(attempt, idleUtilization).ifPresent(all::add));
        String model = attempt.gpuModel() != null
                ? attempt.gpuModel()
                : uses.stream()
                        .flatMap(use -> use.gpuModel().stream())
                        .findFirst()
                        .orElse(null);
        return new Measured(attempt.with(all, model), uses, inferredHours);
    }
}
