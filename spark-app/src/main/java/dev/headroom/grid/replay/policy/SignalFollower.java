package dev.headroom.grid.replay.policy;

import org.jspecify.annotations.Nullable;

/**
 * Saves while a price or a carbon intensity is high, with no size to reach. It touches only jobs that may be paused.
 *
 * @param capWatts null to hold starts instead
 */
public record SignalFollower(@Nullable Double capWatts) implements Responder {
    @Override
    public void begin(ClusterView cluster, double loadBefore) {
        cluster.running().forEach(this::started);
    }

    @Override
    public boolean admits(ClusterView cluster, Request job) {
        return capWatts != null || !job.pausable();
    }

    @Override
    public void started(RunningJob job) {
        if (capWatts != null) {
            job.apply(job.request().capAt(capWatts));
        }
    }
}
