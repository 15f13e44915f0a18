package dev.headroom.result;

import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a job costs before and after, as docs/compare.md defines it. Null is unknown.
 *
 * @param limit the largest rise allowed in {@code metric}, as a fraction
 * @param groups all jobs by release, month, period or store, the earliest first
 * @param overall null where applications have releases of their own
 * @param applications those that ran on both sides: any past the limit first, then the largest
 * @param applicationsCompared how many there are, listed or not
 * @param period that the input covers, and {@code baselinePeriod} the baseline
 */
public record Comparison(
        int formatVersion,
        String by,
        String metric,
        @Nullable Double limit,
        boolean exceeded,
        boolean synthetic,
        List<String> warnings,
        List<Group> groups,
        @Nullable Change overall,
        List<Change> applications,
        long applicationsCompared,
        Map<String, Object> settings,
        @Nullable DataPeriod period,
        @Nullable DataPeriod baselinePeriod,
        @Nullable String currency,
        Savings savings)
        implements Result {

    /** Finished jobs under one label. Each mean is over the jobs for which its figure is known. */
    public record Group(
            String label,
            long jobs,
            @Nullable Instant firstEnd,
            @Nullable Double failureRate,
            double gpuHours,
            @Nullable Double gpuHoursPerJob,
            @Nullable Double cpuHoursPerJob,
            @Nullable Double kwhPerJob,
            long jobsWithEnergy,
            EnergyUse.@Nullable Origin energyOrigin,
            @Nullable Double gpuEfficiencyScore,
            @Nullable Double gpuEfficiencyRate,
            @Nullable Double measurementCoverage,
            @Nullable Basis utilizationBasis,
            @Nullable Double costPerJob) {}

    /**
     * What the workloads that ran on both sides save, at the later side's number of jobs. A rise is negative.
     *
     * @param usersImproved how many of {@code users} save GPU-hours
     * @param byUser the largest changes either way, the most saved first, as in {@code byWorkload}
     */
    public record Savings(
            double gpuHours,
            @Nullable Double money,
            long workloads,
            long users,
            long usersImproved,
            List<UserSaving> byUser,
            List<WorkloadSaving> byWorkload) {}

    /** The sum over a user's workloads; {@code jobs} are those of the later side. */
    public record UserSaving(
            String user,
            long workloads,
            long jobs,
            double gpuHours,
            @Nullable Double money) implements Serializable {}

    /** One user's jobs whose names have one stem. */
    public record WorkloadSaving(
            @Nullable String user,
            @Nullable String workload,
            Group before,
            Group after,
            double gpuHours,
            @Nullable Double money) {}

    /** Two groups side by side; {@code change} is after / before - 1 in the comparison's metric. */
    public record Change(
            String name,
            Group before,
            Group after,
            @Nullable Double change,
            boolean exceeded) {}
}
