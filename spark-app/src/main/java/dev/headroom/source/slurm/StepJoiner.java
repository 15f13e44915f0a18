package dev.headroom.source.slurm;

import static java.util.Objects.requireNonNull;

import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import dev.headroom.source.Intake;
import dev.headroom.trace.Attempt;
import dev.headroom.trace.Measurement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives each job row of one export the upper bound that its steps' peaks imply, and expands array ranges. */
record StepJoiner(int maxArrayTasks) implements Intake.Joiner<Entry> {
    private static final String MULTI_GPU = "Some peaks are of jobs with several GPUs. Before Slurm 24.05.1 only a"
            + " step's last GPU was recorded, so for jobs that ran under an older version the figure may be too low"
            + " and is no bound.";
    private static final String ORPHANS = "Steps whose job has no row in the same export are ignored.";

    @Override
    public List<Attempt> join(List<Entry> group, Consumer<String> note) {
        List<Entry> jobs = group.stream().filter(entry -> entry.job() != null).toList();
        if (jobs.isEmpty()) {
            note.accept(ORPHANS);
        }
        Map<String, Map<String, Entry.Step>> steps = stepsByAttempt(group, jobs);
        List<Attempt> attempts = new ArrayList<>();
        for (Entry entry : jobs) {
            Entry.Job job = requireNonNull(entry.job());
            Attempt attempt = job.attempt();
            if (job.range() != null) {
                JobId.tasks(job.range(), maxArrayTasks)
                        .forEach(task -> attempts.add(attempt.withJobId(attempt.jobId() + "_" + task)));
                continue;
            }
            Double bound =
                    bound(job, steps.getOrDefault(attempt.attemptId(), Map.of()).values());
            List<Measurement> all = new ArrayList<>(attempt.measurements());
            if (bound != null) {
                if (job.devices() > 1 && all.isEmpty()) {
                    note.accept(MULTI_GPU);
                }
                all.add(Measurement.reported(InputPath.SACCT, Basis.PEAK, bound));
            }
            attempts.add(attempt.with(all, attempt.gpuModel()));
        }
        return attempts;
    }

    /** Each step once, as it was last seen: a file may be several exports, one after the other. */
    private static Map<String, Map<String, Entry.Step>> stepsByAttempt(List<Entry> group, List<Entry> jobs) {
        TreeMap<Long, String> byStart = new TreeMap<>();
        TreeMap<Long, String> byPosition = new TreeMap<>();
        for (Entry entry : jobs) {
            String attemptId = requireNonNull(entry.job()).attempt().attemptId();
            byPosition.put(entry.position(), attemptId);
            if (entry.clockStart() != null) {
                byStart.put(entry.clockStart(), attemptId);
            }
        }
        Comparator<Entry.Step> progress = Comparator.<Entry.Step, Boolean>comparing(step -> !step.pending())
                .thenComparing(Entry.Step::seconds);
        Map<String, Map<String, Entry.Step>> steps = new HashMap<>();
        for (Entry entry : group) {
            Entry.Step step = entry.step();
            if (step != null && !jobs.isEmpty()) {
                Map.Entry<Long, String> owner =
                        entry.clockStart() == null ? null : byStart.floorEntry(entry.clockStart());
                owner = owner != null ? owner : byPosition.floorEntry(entry.position());
                if (owner != null) {
                    steps.computeIfAbsent(owner.getValue(), id -> new TreeMap<>())
                            .merge(step.name(), step, BinaryOperator.maxBy(progress));
                }
            }
        }
        return steps;
    }

    private static @Nullable Double bound(Entry.Job job, Collection<Entry.Step> steps) {
        if (job.devices() == 0 || !job.attempt().ran()) {
            return null;
        }
        double gpuSeconds = 0;
        boolean measured = false;
        boolean blind = false;
        for (Entry.Step step : steps) {
            if (step.pending()) {
                return null;
            }
            if (step.peakPercent() != null) {
                measured = true;
                gpuSeconds += step.peakPercent() / 100 * step.seconds();
            } else {
                blind |= step.seconds() > 0 && !step.name().equals("extern");
            }
        }
        // Slurm cannot measure a MIG slice, and a step that reports nothing may have done all the work.
        if (!measured || (gpuSeconds == 0 && (blind || job.sliced()))) {
            return null;
        }
        return Math.min(
                1, gpuSeconds / (job.devices() * requireNonNull(job.attempt().runSeconds())));
    }
}
