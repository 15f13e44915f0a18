package dev.headroom.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the only call of a horizon gets. A normalized size is over the peak baseline, and a relative one over the
 * baseline at the call.
 *
 * @param medianSize in the study's power unit
 * @param meanGap of {@code 1 - flexibility / upper bound}
 * @param queueShare the share that needs no delay, since it comes from reordering the queue
 * @param byHour by the hour of the day, from 0
 * @param byDay by the day of the horizon, from 1
 */
public record FlexSingleCall(
        int calls,
        double medianNormalized,
        @Nullable Double medianRelative,
        double medianSize,
        double meanGap,
        @Nullable Double queueShare,
        List<Group> byHour,
        List<Group> byDay) {

    /** The calls of one hour or one day. */
    public record Group(
            int at, int calls, Box normalized, @Nullable Box relative) {}

    /** The five numbers of a box plot. */
    public record Box(double min, double lowerQuartile, double median, double upperQuartile, double max) {}
}
