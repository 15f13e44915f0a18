package dev.headroom.result;

/** How a job left its GPUs unused. */
public enum UsePattern implements Labelled {
    /** The GPUs did next to no work. */
    NEVER_USED,
    /** The GPUs worked, and then sat idle for one long stretch. */
    ABANDONED,
    /** The GPUs sat idle for one long stretch before their first work. */
    STAGE_FIRST,
    /** Some GPUs did no work while others did. */
    SOME_GPUS_UNUSED,
    /** The GPUs worked well below what they can do. */
    UNDERFED
}
