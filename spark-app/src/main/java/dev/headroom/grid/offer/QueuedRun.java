package dev.headroom.grid.offer;

import dev.headroom.grid.workload.RunTiming;
import dev.headroom.grid.workload.SheddablePower;
import org.jspecify.annotations.Nullable;

/**
 * An attempt as its records have it, ready for any replay.
 *
 * @param attempt counted from 1
 * @param pool its place among the pools, or {@link WorkloadPools#NO_POOL}
 * @param submitMillis from when it could have started
 * @param limitMillis null where none is recorded
 * @param recordedWaitMillis null where its submission or its start is not recorded
 */
record QueuedRun(
        String jobId,
        int attempt,
        int pool,
        @Nullable Double perGpuHour,
        long submitMillis,
        long workMillis,
        @Nullable Long limitMillis,
        @Nullable Long recordedWaitMillis,
        double size,
        boolean pausable,
        boolean spansNodes,
        Power power,
        RunSlack slack) {

    /**
     * In kilowatts, for all its devices; 0 where the cluster's power is unknown.
     *
     * @param leastAboveIdle under the lowest cap
     * @param curve the key of its cap curve
     */
    record Power(
            double aboveIdle,
            double idle,
            double leastAboveIdle,
            @Nullable String curve,
            SheddablePower.Origin origin) {}

    /** With its start in the replay without calls; null if it is larger than its pool. */
    record Placed(QueuedRun run, @Nullable Long quietStartMillis) {}

    String queueOrder() {
        return RunTiming.queueOrder(0, submitMillis, jobId);
    }
}
