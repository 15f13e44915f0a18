package dev.headroom.grid.replay.policy;

/** How likely a pool is to pass a delay on to other jobs, from the least likely to the most. */
public enum Congestion {
    /** Nobody waits, and few jobs have had to so far. */
    SELDOM_WAITED,
    /** Nobody waits now, but jobs often have. */
    OFTEN_WAITED,
    WAITING_NOW
}
