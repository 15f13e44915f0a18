package dev.headroom.ingest.join;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Times;
import dev.headroom.ingest.join.Allocation.MatchedBy;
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
import java.util.Collections;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Measures the attempts of one job id from their partial sums.
 *
 * @param accounted whether job records other than pods came with the telemetry
 * @param usualStepMillis of all the telemetry; 0 if no series has two samples
 * @param jobExporterHosts the hosts that have series of slurm-job-exporter, or of another that numbers GPUs by job
 */
record AttemptMeasurer(boolean accounted, double idleUtilization, int usualStepMillis, Set<String> jobExporterHosts)
        implements Serializable {

    /**
     * An attempt with its measurements, and the samples that they come from.
     *
     * @param offered the partial sums that the days' joins gave it
     */
    private record Measured(Attempt attempt, List<SampledUse> uses, List<PartialUse> offered) {}

    /** Whether a label without a record becomes a job. Slurm's accounting is complete, but a list of pods never is. */
    boolean infersJobFrom(PartialUse partial) {
        return partial.attemptId() == null && (!accounted || JobTag.namesPod(partial.jobId()));
    }

    JobHistory history(List<Attempt> records, List<PartialUse> partials) {
        if (partials.isEmpty()) {
            return new JobHistory(JobAssembler.latest(records), null);
        }
        List<Attempt> attempts = new ArrayList<>();
        Set<JoinWarning> warnings = EnumSet.noneOf(JoinWarning.class);
        // A partial keeps its list of sums when its device is chosen, so that list identifies it.
        Set<List<SampleSums>> taken = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Measured one : measure(records, partials)) {
            attempts.add(one.attempt());
            if (one.attempt().inferred()) {
                one.offered().forEach(partial -> taken.add(partial.sampleSums()));
            } else {
                one.uses().forEach(use -> use.partials().forEach(partial -> taken.add(partial.sampleSums())));
                addWarnings(one, warnings);
            }
        }
        List<JobHistory.LeftOut> leftOut = new ArrayList<>();
        for (PartialUse partial : partials) {
            boolean unmatched = partial.attemptId() == null;
            if ((unmatched || partial.matchedBy().candidate())
                    && partial.workHours() > 0
                    && !taken.contains(partial.sampleSums())) {
                leftOut.add(new JobHistory.LeftOut(
                        partial.host(), unmatched, partial.midnightMillis(), partial.workHours(), partial.workBins()));
            }
        }
        if (leftOut.isEmpty() && warnings.isEmpty()) {
            return new JobHistory(attempts, null);
        }
        Span days =
                partials.stream().map(PartialUse::day).reduce(Span::spanning).orElseThrow();
        PartialUse any = partials.get(0);
        return new JobHistory(
                attempts, new JobHistory.Problems(any.cluster(), any.jobId(), days, leftOut, List.copyOf(warnings)));
    }

    private void addWarnings(Measured one, Set<JoinWarning> warnings) {
        if (one.uses().isEmpty()) {
            Set<MatchedBy> offered =
                    one.offered().stream().map(PartialUse::matchedBy).collect(Collectors.toSet());
            if (offered.contains(MatchedBy.LABEL) && offered.contains(MatchedBy.OTHER_LABEL)) {
                warnings.add(JoinWarning.LABEL_MOVES_BETWEEN_DAYS);
            } else if (offered.contains(MatchedBy.LABEL) && offered.stream().anyMatch(MatchedBy::candidate)) {
                warnings.add(JoinWarning.GPUS_IN_DOUBT);
            } else if (offered.contains(MatchedBy.ONLY_CANDIDATE)) {
                warnings.add(JoinWarning.SHARED_NODE);
            }
            return;
        }
        SampledUse use = one.uses().get(0);
        AbsentNodes absent = use.absentNodes(one.attempt(), jobExporterHosts);
        if (!absent.known()) {
            warnings.add(JoinWarning.NODES_WITHOUT_EXPORTER);
        } else if (absent.presentShare() < 1) {
            warnings.add(JoinWarning.NODES_WITHOUT_WORK);
        } else if (use.lacksGpus(one.attempt())) {
            warnings.add(JoinWarning.SOME_GPUS_UNSEEN);
        }
        if (use.suspensionUnknown(one.attempt())) {
            warnings.add(JoinWarning.SUSPENSION_UNKNOWN);
        }
    }

    /** Returns the samples behind the utilization of each run of this job id. */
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
        for (Attempt recorded : known) {
            List<PartialUse> offered = byAttempt.getOrDefault(recorded.attemptId(), List.of());
            Span repeated = recorded.repeatedHour();
            boolean second =
                    repeated != null && samplesIn(offered, repeated, true) > samplesIn(offered, repeated, false);
            Attempt attempt = second ? recorded.inPass(true) : recorded;
            List<PartialUse> own = repeated == null
                    ? offered
                    : offered.stream()
                            .filter(partial -> inSecondPass(partial, repeated) == second)
                            .toList();
            List<SampledUse> uses = SampledUse.of(own, attempt, usualStepMillis, idleUtilization);
            attempts.add(measured(uses.isEmpty() ? attempt : corrected(attempt, uses), uses, own));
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

    private static boolean inSecondPass(PartialUse partial, Span repeatedHour) {
        return partial.sampleSums().get(0).firstMillis() >= repeatedHour.to();
    }

    private static long samplesIn(List<PartialUse> partials, Span repeatedHour, boolean secondPass) {
        return partials.stream()
                .filter(partial -> inSecondPass(partial, repeatedHour) == secondPass)
                .flatMap(partial -> partial.sampleSums().stream())
                .mapToLong(SampleSums::scrapes)
                .sum();
    }

    /** Makes an attempt of the wanted samples that match no record, if there are any. */
    private List<Measured> inferred(String attemptId, List<PartialUse> all, Predicate<PartialUse> wanted) {
        List<PartialUse> partials =
                all.stream().filter(this::infersJobFrom).filter(wanted).toList();
        List<SampledUse> uses =
                partials.isEmpty() ? List.of() : SampledUse.of(partials, null, usualStepMillis, idleUtilization);
        return uses.isEmpty() ? List.of() : List.of(measured(uses.get(0).inferAttempt(attemptId), uses, partials));
    }

    /** Returns the attempt with the run time and the GPUs that only the samples show. */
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

    private Measured measured(Attempt attempt, List<SampledUse> uses, List<PartialUse> offered) {
        List<Measurement> all = new ArrayList<>(attempt.measurements());
        uses.forEach(use -> use.measure(attempt, idleUtilization, use.absentNodes(attempt, jobExporterHosts))
                .ifPresent(all::add));
        String model = attempt.gpuModel() != null
                ? attempt.gpuModel()
                : uses.stream()
                        .flatMap(use -> use.gpuModel().stream())
                        .findFirst()
                        .orElse(null);
        return new Measured(attempt.with(all, model), uses, offered);
    }
}
