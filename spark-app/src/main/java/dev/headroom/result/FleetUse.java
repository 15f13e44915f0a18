package dev.headroom.result;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pools taken together, as docs/fleet.md defines it.
 *
 * @param origin of the division into pools
 * @param total of all selected jobs, whether in a pool or not
 * @param inNoPool null where every job is in a pool
 * @param imbalances the pools with the most waiting first
 * @param emptyNodes null where the telemetry shows none
 */
public record FleetUse(
        FleetOrigin origin,
        PoolUse total,
        @Nullable PoolUse inNoPool,
        List<Imbalance> imbalances,
        @Nullable EmptyNodes emptyNodes) {

    /**
     * A pool whose jobs waited while another had free GPUs.
     *
     * @param meanWaitSeconds in the full pool
     * @param gpusFree in the other pool, as a mean over the hours in which jobs waited
     * @param movableJobs the jobs of the full pool that use so little that they might run in the other
     * @param jobs the largest of them; those with a measured memory come first
     */
    public record Imbalance(
            String fullPool,
            String freePool,
            double meanWaitSeconds,
            double gpusFree,
            long movableJobs,
            double movableGpuHours,
            List<MovableJob> jobs) {}

    /** The two shares are of the GPUs that worked. {@code memoryShare} is null where memory was not measured. */
    public record MovableJob(
            String jobId,
            @Nullable String jobName,
            @Nullable String user,
            double gpus,
            double gpuHours,
            double utilization,
            @Nullable Double memoryShare)
            implements Serializable {}

    /**
     * The nodes that had no job and did no work on any day of the period with telemetry.
     *
     * @param gpuHours on those days
     * @param hosts the first twenty names; none under pseudonyms
     * @param pools those that the nodes belong to
     */
    public record EmptyNodes(int nodes, int gpus, double gpuHours, List<String> hosts, List<String> pools) {}
}
