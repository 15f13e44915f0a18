package dev.headroom.model;

import dev.headroom.core.Times;
import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One try of a job, as a source reports it. Null is unknown. The job takes its state and labels from its last attempt.
 *
 * @param attemptId tells a job's attempts apart; of records with the same one, the latest state is kept
 * @param rawId what telemetry calls the job, for a join by label
 * @param idReusable whether a later attempt with this job id is another job, unless this one {@linkplain
 *     JobState#mayRunAgain may run again}
 * @param task whether it is one of several parts of the job that run side by side, not a retry
 * @param inferred whether only telemetry shows this attempt
 * @param gpuJob whether the record says that the job asked for or was given GPUs, even where their number is unknown
 * @param runSeconds the attempt ran if this is above zero; it need not be the end minus the start
 * @param reportedRunSeconds what the record said, where telemetry shows that the attempt ran on; else null
 * @param suspendedSeconds time between the start and the end that is no part of {@code runSeconds}
 * @param gpus may be fractional; for an attempt that never started, what it asked for
 * @param reportedGpus what the record said, where telemetry shows other GPUs; else null
 * @param access null for a plain count of devices
 * @param nodeEnergyJoules what the scheduler measured for whole nodes, not for GPUs alone
 * @param stepPeaks what its bound from peaks comes from
 * @param repeatedHour the first pass of the hour that repeats in autumn, if the record has local times and the whole run
 *     lies in that hour. Its times are read as those of the first pass, unless labelled samples show the second
 * @param logEnd where an accounting log shows its start and no end, the time of the logs' last line; else null
 */
public record Attempt(
        String cluster,
        String jobId,
        String attemptId,
        @Nullable String rawId,
        boolean idReusable,
        boolean task,
        boolean inferred,
        @Nullable String user,
        @Nullable String account,
        @Nullable String partition,
        @Nullable String jobName,
        @Nullable String release,
        @Nullable String gpuModel,
        List<Label> labels,
        JobState state,
        boolean gpuJob,
        @Nullable Instant submitTime,
        @Nullable Instant eligibleTime,
        @Nullable Instant startTime,
        @Nullable Instant endTime,
        @Nullable Double runSeconds,
        @Nullable Double reportedRunSeconds,
        @Nullable Double suspendedSeconds,
        @Nullable Double limitSeconds,
        double gpus,
        @Nullable Double reportedGpus,
        @Nullable GpuAccess access,
        @Nullable Double cpus,
        @Nullable Double nodes,
        @Nullable Double nodeEnergyJoules,
        List<Placement> placements,
        List<Measurement> measurements,
        @Nullable StepPeaks stepPeaks,
        @Nullable Span repeatedHour,
        @Nullable Instant logEnd)
        implements Serializable {

    private static final String DELETION = "deleted ";
    private static final Pattern AMD = Pattern.compile("(?i)(?<![a-z])(mi[_-]?\\d{2,3}|amd|instinct|radeon)");

    public static AttemptBuilder of(String cluster, String jobId, String attemptId) {
        return new AttemptBuilder(cluster, jobId, attemptId);
    }

    /** A record that says only that a job was deleted. It ends a wait that another record shows, and is no attempt. */
    public static Attempt deletion(String cluster, String jobId, Instant time) {
        return of(cluster, jobId, DELETION + time)
                .idReusable()
                .state(JobState.CANCELLED)
                .endTime(time)
                .build();
    }

    public boolean onlyDeletes() {
        return idReusable && attemptId.startsWith(DELETION);
    }

    public AttemptBuilder toBuilder() {
        return new AttemptBuilder(this, cluster, jobId);
    }

    public boolean ran() {
        return runSeconds != null && runSeconds > 0;
    }

    /** The recorded end, or for an attempt that is still running, how far it has come. */
    public @Nullable Instant lastSeen() {
        if (endTime != null || startTime == null || runSeconds == null) {
            return endTime;
        }
        return Times.plusSeconds(startTime, runSeconds + (suspendedSeconds == null ? 0 : suspendedSeconds));
    }

    public boolean holds(GpuAccess.Kind kind) {
        return access != null && access.kind() == kind;
    }

    /** With other measurements, and the GPU model that they show. */
    public Attempt with(List<Measurement> replaced, @Nullable String model) {
        return toBuilder().measurements(replaced).gpuModel(model).build();
    }

    /** Without the values that its other fields show to be wrong. Stores of earlier releases hold such values too. */
    public Attempt corrected() {
        Attempt checked = StatedDuration.checked(this);
        return stepPeaks != null && onAmdGpus() ? checked.withStepPeaks(stepPeaks) : checked;
    }

    /** On these, Slurm's gres/gpuutil is the share of compute units in use, which is no bound on the time in use. */
    public boolean onAmdGpus() {
        return gpuModel != null && AMD.matcher(gpuModel).find();
    }

    /** With these steps, and the bound that they set in place of any other. */
    public Attempt withStepPeaks(StepPeaks peaks) {
        List<Measurement> all = new ArrayList<>(measurements);
        all.removeIf(found -> found.basis() == Basis.PEAK);
        Double bound = runSeconds != null && ran() && !onAmdGpus() ? peaks.bound(runSeconds) : null;
        if (bound != null) {
            all.add(Measurement.reported(InputPath.SACCT, Basis.PEAK, bound));
        }
        return toBuilder().stepPeaks(peaks).measurements(all).build();
    }

    /** The same attempt of another job, for a record that stands for several. */
    public Attempt withJobId(String id) {
        return new AttemptBuilder(this, cluster, id).build();
    }

    public Attempt withCluster(String name) {
        return new AttemptBuilder(this, name, jobId).build();
    }

    /** As telemetry shows it to have run on after its record was made. */
    public Attempt extendedTo(double seconds) {
        return toBuilder().runSeconds(seconds).reportedRunSeconds(runSeconds).build();
    }

    /** With the GPUs that telemetry shows it to have held. */
    public Attempt resizedTo(double held) {
        return toBuilder().gpus(held).reportedGpus(gpus).build();
    }

    /** Moves the times that lie in the {@linkplain #repeatedHour repeated hour} to its second pass, or back to its first. */
    public Attempt inPass(boolean second) {
        if (repeatedHour == null) {
            return this;
        }
        long length = repeatedHour.millis();
        long from = repeatedHour.from() + (second ? 0 : length);
        UnaryOperator<@Nullable Instant> moved =
                time -> time == null || time.toEpochMilli() < from || time.toEpochMilli() >= from + length
                        ? time
                        : time.plusMillis(second ? length : -length);
        return toBuilder()
                .submitTime(moved.apply(submitTime))
                .eligibleTime(moved.apply(eligibleTime))
                .startTime(moved.apply(startTime))
                .endTime(moved.apply(endTime))
                .build();
    }

    /** Without what samples added, to be joined to them again. */
    public Attempt asReported() {
        return inPass(false).toBuilder()
                .measurements(
                        measurements.stream().filter(found -> !found.sampled()).toList())
                .runSeconds(reportedRunSeconds != null ? reportedRunSeconds : runSeconds)
                .reportedRunSeconds(null)
                .gpus(reportedGpus != null ? reportedGpus : gpus)
                .reportedGpus(null)
                .build();
    }
}
