package dev.headroom.result;

/** What an ingest does where a store already is. */
public enum WriteMode {
    /** Refuses. */
    CREATE,
    /** Adds to it; the result is what one ingest of everything would give. */
    APPEND,
    /** Replaces it. */
    OVERWRITE
}
