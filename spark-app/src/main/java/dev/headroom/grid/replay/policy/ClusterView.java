package dev.headroom.grid.replay.policy;

import java.util.List;

/** The cluster at this instant. */
public interface ClusterView {
    /** Sums of fractional sizes are not exact. */
    double TOLERANCE = 1e-6;

    long nowMillis();

    /** In the unit of the commitment. */
    double load();

    /** Returns that of each pool, in their order. */
    List<Congestion> congestion();

    List<? extends RunningJob> running();
}
