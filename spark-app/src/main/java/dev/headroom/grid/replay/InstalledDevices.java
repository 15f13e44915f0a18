package dev.headroom.grid.replay;

/** A cluster's size over time, which its operator knows in advance. */
public interface InstalledDevices {
    double at(long millis);

    /** {@link Long#MAX_VALUE} if there is none. */
    long nextChange(long millis);

    /** Whether a job that waits at this time is too large for the cluster, now and in the days to come. */
    boolean tooSmallFor(double size, long millis);
}
