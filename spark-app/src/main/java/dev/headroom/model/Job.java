package dev.headroom.model;

import dev.headroom.core.Times;
import dev.headroom.result.Basis;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job, with the attempts that ran. Null is unknown.
 *
 * @param occurrence 0, or 1, 2, ... for later jobs that were given the same id
 * @param startTime the first start
 * @param endTime the last end; for a job that is still running, how far it has come
 * @param runSeconds the time in which at least one attempt ran
 * @param gpus the mean over that time; for a job that never ran, what it asked for
 * @param utilization used / requested GPU-hours over the attempts measured on {@code basis}
 * @param basis mean where the job has a time average, else peak
 */
public record Job(
        String cluster,
        String jobId,
        int occurrence,
        @Nullable String rawId,
        @Nullable String user,
        @Nullable String account,
        @Nullable String partition,
        @Nullable String jobName,
        @Nullable String release,
        @Nullable String gpuModel,
        List<Label> labels,
        JobState state,
        boolean gpuJob,
        int attempts,
        @Nullable Instant submitTime,
        @Nullable Instant eligibleTime,
        @Nullable Instant startTime,
        @Nullable Instant endTime,
        double runSeconds,
        @Nullable Double limitSeconds,
        double gpus,
        double gpuHours,
        @Nullable Double utilization,
        @Nullable Basis basis,
        List<Run> runs)
        implements Serializable {

    /** The cluster of records that name none. */
    public static final String UNNAMED_CLUSTER = "default";

    /** Under pseudonyms, this label holds that of the name's stem, which the pseudonym of the name does not show. */
    private static final String WORKLOAD_LABEL = "\u001fworkload";

    /** Returns the stem of its name, which the runs of a sweep share. */
    public @Nullable String workload() {
        return hasWorkloadLabel() ? labels.get(0).value() : jobName == null ? null : NameStem.of(jobName);
    }

    /** Returns the labels that came from the input. */
    public List<Label> inputLabels() {
        return hasWorkloadLabel() ? List.of() : labels;
    }

    /** A pass that does not read the labels leaves them null. */
    private boolean hasWorkloadLabel() {
        return labels != null && labels.size() == 1 && labels.get(0).name().equals(WORKLOAD_LABEL);
    }

    public boolean ran() {
        return !runs.isEmpty();
    }

    /** Those of the runs that are measured on a basis. */
    public double measuredGpuHours(Basis measuredOn) {
        return runs.stream()
                .filter(run -> run.measurement(measuredOn) != null)
                .mapToDouble(Run::gpuHours)
                .sum();
    }

    /** The first wait in the queue. Holds and dependencies are not queueing, so it starts when the job was eligible. */
    public @Nullable Double waitSeconds() {
        Instant since = eligibleTime != null ? eligibleTime : submitTime;
        if (since == null || startTime == null || startTime.isBefore(since)) {
            return null;
        }
        return Times.secondsBetween(since, startTime);
    }

    /** For scoring a change to the runs. The job's own totals stay as they were. */
    public Job withRuns(List<Run> otherRuns) {
        return copy(jobId, rawId, user, account, jobName, release, labels, otherRuns);
    }

    /** Known by these names alone: without its raw id, release and labels. */
    public Job renamed(
            String id,
            @Nullable String user,
            @Nullable String account,
            @Nullable String name,
            @Nullable String workload) {
        List<Label> only = workload == null ? List.of() : List.of(new Label(WORKLOAD_LABEL, workload));
        return copy(id, null, user, account, name, null, only, runs);
    }

    private Job copy(
            String jobId,
            @Nullable String rawId,
            @Nullable String user,
            @Nullable String account,
            @Nullable String jobName,
            @Nullable String release,
            List<Label> labels,
            List<Run> runs) {
        return new Job(
                cluster,
                jobId,
                occurrence,
                rawId,
                user,
                account,
                partition,
                jobName,
                release,
                gpuModel,
                labels,
                state,
                gpuJob,
                attempts,
                submitTime,
                eligibleTime,
                startTime,
                endTime,
                runSeconds,
                limitSeconds,
                gpus,
                gpuHours,
                utilization,
                basis,
                runs);
    }
}
