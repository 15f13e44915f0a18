package dev.headroom.grid.solver;

/** How much work a solve may do. It is counted in job-steps visited, never in seconds, so results repeat. */
public enum Effort {
    FAST,
    THOROUGH
}
