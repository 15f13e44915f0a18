package dev.headroom.result;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The main figures of the jobs that share a user, a name, a month or the like, defined as in {@link AceResult}.
 *
 * @param savingGpuHours the most that the jobs' remedies could save
 */
public record GroupFigures(
        String name,
        long jobsSubmitted,
        long jobsAnalyzed,
        long flaggedJobsCount,
        @Nullable Double gpuEfficiencyScore,
        @Nullable Double gpuEfficiencyRate,
        @Nullable Double measurementCoverage,
        double gpuHoursAllocated,
        double gpuHoursRequested,
        double gpuHoursUsed,
        double gpuHoursWasted,
        double savingGpuHours)
        implements Serializable {}
