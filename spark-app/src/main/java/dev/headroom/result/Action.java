package dev.headroom.result;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A line of ATLAS. Its gains are what the assessed period would have shown with this one change, and a subject
 * has one action. Rises of the grade do not add up.
 *
 * @param subjectType {@code job_name}, {@code user}, {@code account}, {@code job} or {@code setting}
 * @param user whose jobs are to change; null where the records name nobody, or no job changes
 * @param firm the gain that the data shows to be safe; null if there is none
 * @param upperBound the most to be gained, the firm part included; null if all of it is firm
 * @param typicalJob one of the jobs that leave time unused, with about their median saving; null for other actions
 */
public record Action(
        Kind kind,
        String subjectType,
        String subject,
        String title,
        String evidence,
        String advice,
        @Nullable Gain firm,
        @Nullable Gain upperBound,
        @Nullable String user,
        @Nullable TypicalJob typicalJob) {

    /** For a change to the site, which names no user and no job. */
    public Action(
            Kind kind,
            String subjectType,
            String subject,
            String title,
            String evidence,
            String advice,
            @Nullable Gain firm,
            @Nullable Gain upperBound) {
        this(kind, subjectType, subject, title, evidence, advice, firm, upperBound, null, null);
    }

    /**
     * A job's longest attempt.
     *
     * @param utilization its means over equal steps of time; empty unless samples cover the attempt
     */
    public record TypicalJob(String jobId, double gpus, double runSeconds, List<Double> utilization)
            implements Serializable {}

    /** Where the change is made, in the order of the ranking. */
    public enum Stage {
        JOBS,
        SCHEDULER,
        FACILITY,
        PURCHASES
    }

    /** What is changed. */
    public enum Kind implements Labelled {
        RELEASE_IDLE,
        FEWER_GPUS,
        SHARE_GPUS,
        FEED_GPUS,
        FAILED_RUNS,
        EARLY_FAILURES,

        TIME_LIMITS,
        QUOTA,
        CARBON_ACCOUNTING,
        COOLING,
        HARDWARE,
        STAGE_FIRST;

        public Stage stage() {
            return switch (this) {
                case RELEASE_IDLE, STAGE_FIRST, FEWER_GPUS, SHARE_GPUS, FEED_GPUS, FAILED_RUNS, EARLY_FAILURES ->
                    Stage.JOBS;
                case TIME_LIMITS, QUOTA -> Stage.SCHEDULER;
                case CARBON_ACCOUNTING, COOLING -> Stage.FACILITY;
                case HARDWARE -> Stage.PURCHASES;
            };
        }
    }

    /**
     * Before minus after, but for {@code composite}, which is the grade's rise. Null is unknown.
     *
     * @param gpuHours no longer allocated
     * @param reservedGpuHours no longer claimed by time limits or quotas; they were never held
     */
    public record Gain(
            double gpuHours,
            double reservedGpuHours,
            @Nullable Double kwh,
            @Nullable Double co2Kg,
            @Nullable Double money,
            @Nullable Double composite) {}
}
