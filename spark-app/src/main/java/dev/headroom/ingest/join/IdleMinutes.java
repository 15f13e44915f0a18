package dev.headroom.ingest.join;

import dev.headroom.model.Series;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/** The minutes in which an attempt has samples and none of its GPUs worked. A sample stands for one step of its series. */
final class IdleMinutes {
    /** A loop that sleeps for a minute takes a little longer than that. */
    private static final int DRIFT_MILLIS = 2_000;

    private static final int DAY_BYTES = 24 * 60 / Byte.SIZE;

    private final int stepMinutes;
    private final BitSet busy;
    private final BitSet idle;

    IdleMinutes(List<PartialUse> partials, int stepMillis) {
        stepMinutes = stepMinutes(stepMillis);
        busy = minutes(partials, PartialUse::busyMinutes, stepMinutes);
        idle = minutes(partials, PartialUse::observedMinutes, stepMinutes);
        idle.andNot(busy);
    }

    private static int stepMinutes(int stepMillis) {
        return Math.max(1, (stepMillis - DRIFT_MILLIS + PartialUse.MINUTE_MILLIS - 1) / PartialUse.MINUTE_MILLIS);
    }

    /** Counts the minutes that have a sample, if each sample stands for this long. */
    static int sampledMinutes(List<PartialUse> partials, int stepMillis) {
        return minutes(partials, PartialUse::observedMinutes, stepMinutes(stepMillis))
                .cardinality();
    }

    /** Returns the longest idle stretch. A gap in the samples ends a stretch, since nothing is known of it. */
    double longestSeconds() {
        int longest = 0;
        int first = 0;
        int end = Integer.MIN_VALUE / 2;
        for (int from = idle.nextSetBit(0); from >= 0; from = idle.nextSetBit(end)) {
            boolean jitter =
                    from - end <= stepMinutes / 2 && busy.get(end, from).isEmpty();
            first = jitter ? first : from;
            end = idle.nextClearBit(from);
            longest = Math.max(longest, end - first);
        }
        return 60.0 * longest;
    }

    /** Whether there are both idle minutes and busy ones. */
    boolean mixed() {
        return !idle.isEmpty() && !busy.isEmpty();
    }

    double secondsBeforeWork() {
        return seconds(0, busy.isEmpty() ? idle.length() : busy.nextSetBit(0));
    }

    double secondsBetweenWork() {
        return busy.isEmpty() ? 0 : seconds(busy.nextSetBit(0), busy.length());
    }

    double secondsAfterWork() {
        return busy.isEmpty() ? 0 : seconds(busy.length(), Math.max(busy.length(), idle.length()));
    }

    private double seconds(int fromMinute, int toMinute) {
        return 60.0 * idle.get(fromMinute, toMinute).cardinality();
    }

    /** Joins the days' bits, counted from the first day's midnight, and widens each to a step. */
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
