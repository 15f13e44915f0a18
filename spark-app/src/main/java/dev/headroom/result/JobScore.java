package dev.headroom.result;

import java.io.Serializable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A row of the per-job table: one GPU job. Hours are clipped to the window, and null is unknown.
 *
 * @param counted false for a job that has hours in the window but ends outside it
 * @param basis of {@code utilization}, which is null for a job that the headline's basis does not measure
 * @param idleGpus how many of {@code measuredGpus} did no work
 * @param advisedGpus 0 for a job that should run without a GPU
 * @param savingGpuHours the most that {@code remedy} could save
 * @param firmSavingGpuHours the part of it on GPUs that did no work and were surely the job's
 * @param inferredIdleGpus how many of {@code idleGpus} were only inferred to be the job's
 * @param videoGpus on how many GPUs a video encoder or decoder worked, which {@code utilization} does not show
 * @param workload the stem of its name
 * @param remedy the one change to make
 */
public record JobScore(
        int formatVersion,
        String cluster,
        String jobId,
        @Nullable String user,
        @Nullable String account,
        @Nullable String partition,
        @Nullable String jobName,
        @Nullable String release,
        @Nullable String gpuModel,
        String state,
        boolean counted,
        @Nullable Instant submitTime,
        @Nullable Instant startTime,
        @Nullable Instant endTime,
        double runSeconds,
        @Nullable Double limitSeconds,
        double requestedGpus,
        @Nullable Double usedGpus,
        @Nullable Double utilization,
        @Nullable Basis basis,
        @Nullable InputPath inputPath,
        double gpuHoursAllocated,
        double gpuHoursRequested,
        @Nullable Double gpuHoursUsed,
        @Nullable Double gpuHoursWasted,
        boolean flagged,
        boolean nearZero,
        boolean shortJob,
        @Nullable Double memoryShare,
        @Nullable Integer measuredGpus,
        @Nullable Integer idleGpus,
        @Nullable Double longestIdleSeconds,
        @Nullable Double sampleCoverage,
        @Nullable Advice advice,
        @Nullable Integer advisedGpus,
        @Nullable Double savingGpuHours,
        @Nullable Double firmSavingGpuHours,
        @Nullable Integer inferredIdleGpus,
        @Nullable Integer videoGpus,
        @Nullable String workload,
        @Nullable UsePattern pattern,
        Action.@Nullable Kind remedy)
        implements Serializable {}
