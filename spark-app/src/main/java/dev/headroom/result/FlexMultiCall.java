package dev.headroom.result;

import org.jspecify.annotations.Nullable;

/**
 * What the average call gets when a horizon has several. Means and standard deviations are over the draws.
 *
 * @param calls in each horizon
 * @param draws over all horizons
 * @param meanSize in the study's power unit
 * @param meanUpperBound no schedule gives a larger {@code meanSize}
 * @param meanGap of {@code 1 - flexibility / upper bound}
 * @param queueShare the share that needs no delay, since it comes from reordering the queue
 */
public record FlexMultiCall(
        int calls,
        double callsPerYear,
        int draws,
        double meanNormalized,
        @Nullable Double deviationNormalized,
        @Nullable Double meanRelative,
        @Nullable Double deviationRelative,
        double meanSize,
        double meanUpperBound,
        double meanGap,
        @Nullable Double queueShare,
        Cost cost) {

    /**
     * What the calls cost the jobs. The first three are means for one horizon.
     *
     * @param extraHours the GPU-, node- or CPU-hours that preemptions add
     * @param delayedShare the share of the jobs that end later than in the baseline
     * @param medianDelayMinutes among those jobs, as are the next two
     * @param largestRelativeDelay over a job's unrounded time from submission to end
     */
    public record Cost(
            double preemptions,
            double extraHours,
            double delayedShare,
            @Nullable Double medianDelayMinutes,
            @Nullable Double p95DelayMinutes,
            double largestDelayMinutes,
            double largestRelativeDelay) {}
}
