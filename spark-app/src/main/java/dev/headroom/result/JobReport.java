package dev.headroom.result;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a job has its score.
 *
 * @param jobs every GPU job with the id; several where clusters share it or it was used again
 * @param zone in which times are shown; null where they count from an arbitrary origin
 */
public record JobReport(
        int formatVersion,
        double threshold,
        boolean synthetic,
        List<String> warnings,
        List<Entry> jobs,
        @Nullable String currency,
        @Nullable String zone)
        implements Result {
    /**
     * A job and its attempts that ran. Null is unknown.
     *
     * @param kwh the GPUs' own
     * @param change the one change in words, or why there is none; empty for a job that needs none
     * @param scriptLine for the job's script or manifest, where one line makes the change
     * @param curves null without samples
     */
    public record Entry(
            JobScore job,
            List<AttemptFigures> attempts,
            @Nullable Double waitSeconds,
            @Nullable Double kwh,
            EnergyUse.@Nullable Origin energyOrigin,
            @Nullable Double gpuCost,
            @Nullable Double energyCost,
            String change,
            @Nullable String scriptLine,
            @Nullable Curves curves) {}

    /**
     * A job's samples, as means over equal steps from {@code from} to {@code to}.
     *
     * @param gpus how many have samples, on how many {@code nodes}
     * @param mean over the GPUs that have samples in a step
     * @param rows one for each GPU; past 64 GPUs, for each node; past 64 nodes, for the least and the most used
     */
    public record Curves(Instant from, Instant to, int gpus, int nodes, Curve mean, List<Curve> rows) {}

    /** Figures of one GPU, or the mean of several. A step without samples is null, and a list without any is empty. */
    public record Curve(
            @Nullable String node,
            @Nullable String gpu,
            List<@Nullable Double> utilization,
            List<@Nullable Double> memoryMib,
            List<@Nullable Double> watts) {}

    /** An attempt, with its time average where it has one, else its peak. */
    public record AttemptFigures(
            String state,
            @Nullable Instant startTime,
            double runSeconds,
            double gpus,
            @Nullable Double utilization,
            @Nullable Basis basis,
            @Nullable InputPath inputPath) {}
}
