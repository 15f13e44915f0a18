package dev.headroom.result;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The way from installed to used GPU-hours in the period, for a pool or for the whole cluster. Null is unknown.
 *
 * @param gpus its largest size in the period
 * @param sizeOrigin null where the size is unknown
 * @param gpuHoursUnallocated the installed hours that no job held
 * @param gpuHoursMeasured the allocated hours among which {@code gpuHoursUsed} are counted
 * @param allocatedCost of the allocated hours that have a price, without electricity
 * @param unusedCost of those of them that were measured and not used
 */
public record PoolUse(
        String name,
        List<String> partitions,
        List<String> gpuModels,
        @Nullable Double gpus,
        @Nullable FleetOrigin sizeOrigin,
        long jobs,
        @Nullable Double gpuHoursInstalled,
        @Nullable Double gpuHoursUnallocated,
        double gpuHoursAllocated,
        double gpuHoursMeasured,
        @Nullable Double gpuHoursUsed,
        @Nullable Double meanWaitSeconds,
        @Nullable Double p90WaitSeconds,
        @Nullable Double perGpuHour,
        @Nullable Double allocatedCost,
        @Nullable Double unusedCost,
        @Nullable Double unallocatedCost,
        List<Occupancy> occupancy) {

    /** Means over a stretch of time. A stretch that the records do not cover is left out. */
    public record Occupancy(
            Instant start, Instant end, @Nullable Double gpusInstalled, double gpusAllocated, double gpusWaiting) {}
}
