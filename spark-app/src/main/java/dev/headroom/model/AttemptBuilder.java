package dev.headroom.model;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds an {@link Attempt}. What is not set, and blank text, is unknown. */
public final class AttemptBuilder {
    private final String cluster;
    private final String jobId;
    private String attemptId;
    private final List<Label> labels = new ArrayList<>();
    private final List<Measurement> measurements = new ArrayList<>();
    private List<Placement> placements = List.of();
    private JobState state = JobState.UNKNOWN;
    private boolean idReusable;
    private boolean task;
    private boolean inferred;
    private boolean gpuJob;
    private double gpus;
    private @Nullable String rawId;
    private @Nullable String user;
    private @Nullable String account;
    private @Nullable String partition;
    private @Nullable String jobName;
    private @Nullable String release;
    private @Nullable String gpuModel;
    private @Nullable Instant submitTime;
    private @Nullable Instant eligibleTime;
    private @Nullable Instant startTime;
    private @Nullable Instant endTime;
    private @Nullable Double runSeconds;
    private @Nullable Double suspendedSeconds;
    private @Nullable Double limitSeconds;
    private @Nullable GpuAccess access;
    private @Nullable Double cpus;
    private @Nullable Double nodes;
    private @Nullable Double nodeEnergyJoules;
    private @Nullable Double reportedRunSeconds;
    private @Nullable Double reportedGpus;
    private @Nullable StepPeaks stepPeaks;
    private @Nullable Span repeatedHour;
    private @Nullable Instant logEnd;

    AttemptBuilder(String cluster, String jobId, String attemptId) {
        this.cluster = cluster;
        this.jobId = jobId;
        this.attemptId = attemptId;
    }

    AttemptBuilder(Attempt from, String cluster, String jobId) {
        this(cluster, jobId, from.attemptId());
        labels.addAll(from.labels());
        measurements.addAll(from.measurements());
        rawId = from.rawId();
        idReusable = from.idReusable();
        task = from.task();
        inferred = from.inferred();
        user = from.user();
        account = from.account();
        partition = from.partition();
        jobName = from.jobName();
        release = from.release();
        gpuModel = from.gpuModel();
        state = from.state();
        gpuJob = from.gpuJob();
        submitTime = from.submitTime();
        eligibleTime = from.eligibleTime();
        startTime = from.startTime();
        endTime = from.endTime();
        runSeconds = from.runSeconds();
        reportedRunSeconds = from.reportedRunSeconds();
        suspendedSeconds = from.suspendedSeconds();
        limitSeconds = from.limitSeconds();
        gpus = from.gpus();
        reportedGpus = from.reportedGpus();
        access = from.access();
        cpus = from.cpus();
        nodes = from.nodes();
        nodeEnergyJoules = from.nodeEnergyJoules();
        placements = from.placements();
        stepPeaks = from.stepPeaks();
        repeatedHour = from.repeatedHour();
        logEnd = from.logEnd();
    }

    /** For an id that is worked out from the other values. */
    public AttemptBuilder attemptId(String value) {
        attemptId = value;
        return this;
    }

    public AttemptBuilder rawId(@Nullable String value) {
        rawId = known(value);
        return this;
    }

    public AttemptBuilder user(@Nullable String value) {
        user = known(value);
        return this;
    }

    public AttemptBuilder account(@Nullable String value) {
        account = known(value);
        return this;
    }

    public AttemptBuilder partition(@Nullable String value) {
        partition = known(value);
        return this;
    }

    public AttemptBuilder jobName(@Nullable String value) {
        jobName = known(value);
        return this;
    }

    public AttemptBuilder release(@Nullable String value) {
        release = known(value);
        return this;
    }

    public AttemptBuilder gpuModel(@Nullable String value) {
        gpuModel = known(value);
        return this;
    }

    public AttemptBuilder submitTime(@Nullable Instant value) {
        submitTime = value;
        return this;
    }

    public AttemptBuilder eligibleTime(@Nullable Instant value) {
        eligibleTime = value;
        return this;
    }

    public AttemptBuilder startTime(@Nullable Instant value) {
        startTime = value;
        return this;
    }

    public AttemptBuilder endTime(@Nullable Instant value) {
        endTime = value;
        return this;
    }

    public AttemptBuilder runSeconds(@Nullable Double value) {
        runSeconds = value;
        return this;
    }

    public AttemptBuilder suspendedSeconds(@Nullable Double value) {
        suspendedSeconds = value;
        return this;
    }

    public AttemptBuilder access(@Nullable GpuAccess value) {
        access = value;
        return this;
    }

    public AttemptBuilder limitSeconds(@Nullable Double value) {
        limitSeconds = value;
        return this;
    }

    public AttemptBuilder cpus(@Nullable Double value) {
        cpus = value;
        return this;
    }

    public AttemptBuilder nodes(@Nullable Double value) {
        nodes = value;
        return this;
    }

    public AttemptBuilder nodeEnergyJoules(@Nullable Double value) {
        nodeEnergyJoules = value;
        return this;
    }

    public AttemptBuilder state(JobState value) {
        state = value;
        return this;
    }

    public AttemptBuilder task() {
        task = true;
        return this;
    }

    public AttemptBuilder idReusable() {
        idReusable = true;
        return this;
    }

    public AttemptBuilder inferred() {
        inferred = true;
        return this;
    }

    public AttemptBuilder gpus(double value) {
        gpus = value;
        return this;
    }

    /** Marks a GPU job whose number of GPUs may be unknown. */
    public AttemptBuilder gpuJob() {
        gpuJob = true;
        return this;
    }

    public AttemptBuilder placements(List<Placement> value) {
        placements = value;
        return this;
    }

    public AttemptBuilder label(String name, String value) {
        labels.add(new Label(name, value));
        return this;
    }

    public AttemptBuilder measurement(Measurement value) {
        measurements.add(value);
        return this;
    }

    AttemptBuilder measurements(List<Measurement> replaced) {
        measurements.clear();
        measurements.addAll(replaced);
        return this;
    }

    AttemptBuilder stepPeaks(@Nullable StepPeaks value) {
        stepPeaks = value;
        return this;
    }

    AttemptBuilder reportedRunSeconds(@Nullable Double value) {
        reportedRunSeconds = value;
        return this;
    }

    AttemptBuilder reportedGpus(@Nullable Double value) {
        reportedGpus = value;
        return this;
    }

    public AttemptBuilder logEnd(@Nullable Instant value) {
        logEnd = value;
        return this;
    }

    public AttemptBuilder repeatedHour(@Nullable Span value) {
        repeatedHour = value;
        return this;
    }

    public Attempt build() {
        return new Attempt(
                cluster,
                jobId,
                attemptId,
                rawId,
                idReusable,
                task,
                inferred,
                user,
                account,
                partition,
                jobName,
                release,
                gpuModel,
                List.copyOf(labels),
                state,
                gpuJob || (reportedGpus == null && gpus > 0),
                submitTime,
                eligibleTime,
                startTime,
                endTime,
                runSeconds,
                reportedRunSeconds,
                suspendedSeconds,
                limitSeconds,
                gpus,
                reportedGpus,
                access,
                cpus,
                nodes,
                nodeEnergyJoules,
                placements,
                List.copyOf(measurements),
                stepPeaks,
                repeatedHour,
                logEnd);
    }

    private static @Nullable String known(@Nullable String text) {
        return text == null || text.isBlank() ? null : text;
    }
}
