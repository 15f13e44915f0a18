package dev.headroom.grid.offer;

import dev.headroom.grid.study.SheddablePower;
import dev.headroom.grid.workload.RunTiming;
import org.jspecify.annotations.Nullable;

/**
 * An attempt as its records have it, ready for any replay.
 *
 * @param attempt counted from 1
 * @param submitMillis from when it could have started
 * @param limitMillis null where none is recorded
 * @param recordedWaitMillis null where its submission or its start is not recorded
 */
record QueuedRun(
        String jobId,
        int attempt,
        long submitMillis,
        long workMillis,
        @Nullable Long limitMillis,
        @Nullable Long recordedWaitMillis,
        double size,
        boolean pausable,
        Power power,
        Slack slack) {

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

    /**
     * What it could have done without.
     *
     * @param firmSize on firm advice, and {@code advisedSize} on any
     * @param idleMillis its longest stretch without work; null where that was not measured
     */
    record Slack(
            double firmSize, double advisedSize, @Nullable Long idleMillis) {}

    /** With its start in the replay without calls; null if it is larger than the cluster. */
    record Placed(QueuedRun run, @Nullable Long quietStartMillis) {}

    String queueOrder() {
        return RunTiming.queueOrder(0, submitMillis, jobId);
    }
}
