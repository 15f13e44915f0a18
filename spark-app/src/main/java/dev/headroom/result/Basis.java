package dev.headroom.result;

/** What kind of figure a utilization is. Figures of two kinds are never blended. */
public enum Basis implements Labelled {
    /** An average over time. */
    MEAN,
    /** An upper bound, such as Slurm's {@code gres/gpuutil}. */
    PEAK,
    /** Stated by the user, not measured. */
    ASSUMED
}
