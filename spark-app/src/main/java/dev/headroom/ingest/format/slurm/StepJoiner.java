package dev.headroom.ingest.format.slurm;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Warning;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.model.Attempt;
import dev.headroom.model.StepPeaks;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Gives each job row of one export its steps, whose peaks bound its use, and expands array ranges. */
record StepJoiner(int maxArrayTasks, Map<SacctEntry.Part, ExportEdges> edges, ZoneId zone)
        implements ParseRunner.Joiner<SacctEntry> {
    private static final Warning MULTI_GPU = SacctWarning.SACCT_PEAKS_MULTI_GPU.of();
    private static final Warning AMD = SacctWarning.SACCT_PEAKS_AMD.of();

    private static final Warning ORPHANS = SacctWarning.SACCT_STEPS_WITHOUT_JOB.of();
    private static final Warning CUT = SacctWarning.SACCT_STEPS_CUT_OFF.of();
    /** A batch script takes a moment to end after its last step. */
    private static final int LEAST_STEP_SECONDS = 60;

    private static final int CLOCK_SLACK_SECONDS = 3600;

    @Override
    public List<Attempt> join(List<SacctEntry> group, Consumer<Warning> note) {
        List<SacctEntry> jobs =
                group.stream().filter(entry -> entry.job() != null).toList();
        if (jobs.isEmpty()) {
            note.accept(ORPHANS);
        }
        Map<String, List<SacctEntry>> steps = stepsByAttempt(group, jobs);
        List<Attempt> attempts = new ArrayList<>();
        for (SacctEntry entry : jobs) {
            SacctEntry.Job job = requireNonNull(entry.job());
            Attempt attempt = job.attempt();
            if (job.range() != null) {
                JobId.tasks(job.range(), maxArrayTasks)
                        .forEach(task -> attempts.add(job.attempt().withJobId(entry.jobId() + "_" + task)));
                continue;
            }
            List<SacctEntry> own = steps.getOrDefault(attempt.attemptId(), List.of());
            boolean telling = own.stream()
                    .map(step -> requireNonNull(step.step()))
                    .anyMatch(step -> step.peakPercent() != null || step.pending());
            if (telling && job.devices() > 0 && attempt.ran()) {
                attempt = attempt.withStepPeaks(peaks(job, own, requireNonNull(edges.get(entry.part()))));
                // Only the peaks are in doubt, and a mean outranks them.
                if (job.attempt().measurements().isEmpty()) {
                    noteDoubts(attempt, note);
                }
            }
            attempts.add(attempt);
        }
        return attempts;
    }

    private static void noteDoubts(Attempt attempt, Consumer<Warning> note) {
        StepPeaks peaks = requireNonNull(attempt.stepPeaks());
        if (peaks.hasPeaks() && attempt.onAmdGpus()) {
            note.accept(AMD);
        } else if (peaks.hasPeaks() && peaks.devices() > 1) {
            note.accept(MULTI_GPU);
        }
        if (peaks.hasPeaks() && (peaks.incomplete() || peaks.unseenBefore() + peaks.unseenAfter() > 0)) {
            note.accept(CUT);
        }
    }

    /**
     * A hole in the steps' numbers shows that some are missing. Nothing shows it where they are the last ones, or all,
     * so time without a step is in doubt where it lies beyond the days that the export surely covers.
     */
    private StepPeaks peaks(SacctEntry.Job job, List<SacctEntry> own, ExportEdges export) {
        Attempt attempt = job.attempt();
        List<StepPeaks.Step> steps =
                own.stream().map(entry -> requireNonNull(entry.step())).toList();
        Instant start = attempt.startTime();
        Instant end = attempt.lastSeen();
        boolean launched = steps.stream().anyMatch(StepPeaks.Step::numbered);
        boolean idle = steps.stream().allMatch(step -> step.peakPercent() == null || step.peakPercent() == 0);
        double before = start != null && !launched && idle ? export.secondsBefore(start, zone) : 0;
        double after = 0;
        if (end != null && launched) {
            double reached = own.stream()
                    .filter(entry -> requireNonNull(entry.step()).numbered())
                    .mapToDouble(entry -> entry.clockStart() == null
                            ? Double.MAX_VALUE
                            : (double) entry.clockStart()
                                    + requireNonNull(entry.step()).seconds())
                    .max()
                    .orElseThrow();
            double untold =
                    (double) end.getEpochSecond() - reached - requireNonNullElse(attempt.suspendedSeconds(), 0.0);
            after = untold < LEAST_STEP_SECONDS ? 0 : Math.min(untold, export.secondsAfter(end, zone));
        }
        // The components of a heterogeneous job share one count of steps.
        return new StepPeaks(job.devices(), job.sliced(), !attempt.jobId().contains("+"), before, after, List.of())
                .with(steps);
    }

    private static Map<String, List<SacctEntry>> stepsByAttempt(List<SacctEntry> group, List<SacctEntry> jobs) {
        TreeMap<Long, Attempt> byStart = new TreeMap<>();
        TreeMap<Long, Attempt> byPosition = new TreeMap<>();
        for (SacctEntry entry : jobs) {
            Attempt attempt = requireNonNull(entry.job()).attempt();
            byPosition.put(entry.position(), attempt);
            if (entry.clockStart() != null) {
                byStart.put(entry.clockStart(), attempt);
            }
        }
        Map<String, List<SacctEntry>> steps = new HashMap<>();
        for (SacctEntry entry : group) {
            StepPeaks.Step step = entry.step();
            Long start = entry.clockStart();
            Map.Entry<Long, Attempt> owner = start == null ? null : byStart.floorEntry(start);
            owner = owner != null ? owner : byPosition.floorEntry(entry.position());
            if (step != null && owner != null && (start == null || mayOwn(owner.getValue(), start))) {
                steps.computeIfAbsent(owner.getValue().attemptId(), id -> new ArrayList<>())
                        .add(entry);
            }
        }
        return steps;
    }

    /** A step from well outside the attempt is of another with the same id, whose row is missing. */
    private static boolean mayOwn(Attempt attempt, long stepStart) {
        Instant start = attempt.startTime();
        Instant end = attempt.endTime();
        return (start == null || stepStart >= start.getEpochSecond() - CLOCK_SLACK_SECONDS)
                && (end == null || stepStart <= end.getEpochSecond() + CLOCK_SLACK_SECONDS);
    }
}
