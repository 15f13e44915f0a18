package dev.headroom.ingest.join;

import dev.headroom.model.Series;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/** Finds the longest time in which none of an attempt's GPUs worked, to the minute. */
final class IdleStretch {
    /** A loop that sleeps for a minute takes a little longer. */
    private static final int DRIFT_MILLIS = 2_000;

    private static final int DAY_BYTES = 24 * 60 / Byte.SIZE;

    private IdleStretch() {}

    /** A sample stands for a step. A gap in the samples ends a stretch, since nothing is known of it. */
    static double longestSeconds(List<PartialUse> partials, int stepMillis) {
        int step = Math.max(1, (stepMillis - DRIFT_MILLIS + PartialUse.MINUTE_MILLIS - 1) / PartialUse.MINUTE_MILLIS);
        BitSet busy = minutes(partials, PartialUse::busyMinutes, step);
        BitSet idle = minutes(partials, PartialUse::observedMinutes, step);
        idle.andNot(busy);
        int longest = 0;
        int first = 0;
        int end = Integer.MIN_VALUE / 2;
        for (int from = idle.nextSetBit(0); from >= 0; from = idle.nextSetBit(end)) {
            boolean jitter = from - end <= step / 2 && busy.get(end, from).isEmpty();
            first = jitter ? first : from;
            end = idle.nextClearBit(from);
            longest = Math.max(longest, end - first);
        }
        return 60.0 * longest;
    }

    private static BitSet minutes(List<PartialUse> partials, Function<PartialUse, byte[]> marks, int step) {
        long first = Long.MAX_VALUE;
        long last = Long.MIN_VALUE;
        for (PartialUse partial : partials) {
            first = Math.min(first, partial.midnightMillis() / Series.DAY_MILLIS);
            last = Math.max(last, partial.midnightMillis() / Series.DAY_MILLIS);
        }
        byte[] days = new byte[(int) (last - first + 1) * DAY_BYTES];
        for (PartialUse partial : partials) {
            int offset = (int) (partial.midnightMillis() / Series.DAY_MILLIS - first) * DAY_BYTES;
            byte[] day = marks.apply(partial);
            for (int i = 0; i < day.length; i++) {
                days[offset + i] |= day[i];
            }
        }
        BitSet marked = BitSet.valueOf(days);
        if (step == 1) {
            return marked;
        }
        BitSet widened = new BitSet();
        int end = 0;
        for (int from = marked.nextSetBit(0); from >= 0; from = marked.nextSetBit(end)) {
            end = marked.nextClearBit(from);
            widened.set(from, end - 1 + step);
        }
        return widened;
    }
}
