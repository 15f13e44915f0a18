package dev.headroom.result;

/** Where the pools, or the size of one, came from. */
public enum FleetOrigin implements Labelled {
    SITE_FILE,
    /** The number or the file of {@code --capacity}. */
    GIVEN_CAPACITY,
    /** Sizes that the trace itself states. */
    TRACE,
    /** Inferred: the GPUs that the telemetry shows on the pool's nodes. */
    TELEMETRY,
    /** Inferred from the job records. Such a size is the most that the jobs held at once. */
    RECORDS;

    public boolean inferred() {
        return this == TELEMETRY || this == RECORDS;
    }
}
