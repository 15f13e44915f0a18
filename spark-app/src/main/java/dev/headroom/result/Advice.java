package dev.headroom.result;

/** What a job that is flagged, or left GPUs idle, should do about its number of GPUs. */
public enum Advice implements Labelled {
    /** Ask for fewer: the GPUs to give up were seen to do no work. */
    FIRM,
    /** Ask for fewer, but the job may then run longer, so the saving is an upper bound. */
    UPPER_BOUND,
    /** None: the job filled most of its GPUs' memory. */
    WITHHELD_MEMORY_HIGH,
    /** None: its memory would not fit on fewer GPUs. */
    WITHHELD_MEMORY_WOULD_NOT_FIT,
    /** None: this user's jobs of this workload usually run well, so this run wants a look. */
    WITHHELD_USUALLY_RUNS_WELL,
    /** None: too little of the run has samples. */
    WITHHELD_FEW_SAMPLES
}
