package dev.headroom.grid.replay.policy;

import java.util.List;

/** The cluster at this instant. */
public interface ClusterView {
    /** Sums of fractional sizes are not exact. */
    double TOLERANCE = 1e-6;

    long nowMillis();

    /** The devices that no job holds. */
    double free();

    /** In the unit of the commitment. */
    double load();

    int queued();

    List<? extends RunningJob> running();
}
