package dev.headroom.result;

/** Where a measurement came from. Where several measure one attempt, the earliest here counts. */
public enum InputPath implements Labelled {
    /** Headroom's collector. */
    CLAW,
    /** DCGM or nvidia-smi. */
    DCGM,
    /** DCGM series with pod labels. */
    K8S_METRICS,
    /** Slurm's accounting, or a plain job table. */
    SACCT,
    /** A public trace's own telemetry. */
    TRACE
}
