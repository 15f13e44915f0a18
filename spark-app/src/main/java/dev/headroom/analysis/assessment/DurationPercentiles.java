package dev.headroom.analysis.assessment;

import dev.headroom.core.ExactSum;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Percentiles that are the same on any partitioning: durations are counted by the second, to four significant digits. */
public final class DurationPercentiles implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final long EXACT_SECONDS = 10_000;

    private final Map<Long, long[]> counts = new HashMap<>();
    private final ExactSum sum = new ExactSum();
    private long count;

    public void add(double seconds) {
        long unit = 1;
        while (seconds >= (double) unit * EXACT_SECONDS) {
            unit *= 10;
        }
        count(Math.round(seconds / unit) * unit, 1);
        sum.add(seconds);
        count++;
    }

    public DurationPercentiles merge(DurationPercentiles other) {
        other.counts.forEach((seconds, times) -> count(seconds, times[0]));
        sum.add(other.sum);
        count += other.count;
        return this;
    }

    private void count(long seconds, long times) {
        counts.computeIfAbsent(seconds, any -> new long[1])[0] += times;
    }

    long count() {
        return count;
    }

    double mean() {
        return sum.value() / count;
    }

    /** Interpolated like {@link Numbers#percentile}. */
    public double percentile(double fraction) {
        double position = fraction * (count - 1);
        long lower = (long) position;
        TreeMap<Long, long[]> sorted = new TreeMap<>(counts);
        long below = at(sorted, lower);
        return below + (position - lower) * (at(sorted, lower + 1) - below);
    }

    private static long at(TreeMap<Long, long[]> sorted, long rank) {
        long seen = 0;
        for (Map.Entry<Long, long[]> entry : sorted.entrySet()) {
            seen += entry.getValue()[0];
            if (seen > rank) {
                return entry.getKey();
            }
        }
        return sorted.lastKey();
    }
}
