package dev.headroom.grid.replay;

import java.io.Serializable;

/**
 * What users are promised, whatever a policy asks.
 *
 * @param maxDelay the most that a job loses, as a share of the work it had done when the loss began
 * @param pauseCostMillis what each pause adds to a run
 * @param leastWorkMillis a job is left alone until it has done this much
 */
public record Promise(double maxDelay, long pauseCostMillis, long leastWorkMillis) implements Serializable {
    /** For a rule that holds jobs back without limit. */
    public static final Promise NONE = new Promise(Double.POSITIVE_INFINITY, 0, 0);

    /** Longer than any run, and far from overflowing. */
    static final long FOREVER = Long.MAX_VALUE / 8;

    /** All that a job may have lost after this much work. */
    long earnedMillis(long workDoneMillis) {
        if (maxDelay == Double.POSITIVE_INFINITY) {
            return FOREVER;
        }
        return workDoneMillis < leastWorkMillis ? 0 : (long) (maxDelay * workDoneMillis);
    }
}
