package dev.headroom.ingest.join;

import dev.headroom.model.Metric;
import dev.headroom.model.Series;
import dev.headroom.model.SeriesKey;
import dev.headroom.model.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One day's series of one GPU or MIG slice, under one job label or none. Samples are found by binary search. */
final class DeviceSeries {
    /** The median gap of so few samples may be a pause. */
    private static final int FEW_SAMPLES = 3;

    private final Series leading;
    private final int[] times;
    private final long midnight;
    private final List<Series> others;
    private final List<int[]> otherTimes = new ArrayList<>(0);
    private int stepMillis;
    private int reachMillis;

    /** Sums over the samples that have a value, in the metric's own unit. */
    record Values(long count, double sum, double least, double most) {
        double mean() {
            return count == 0 ? 0 : sum / (double) count;
        }

        @Nullable
        Double peak() {
            return count == 0 ? null : most;
        }
    }

    /** Samples without a gap: from half a step before the first to half a step after the last. */
    record Segment(Span span, long firstMillis, long lastMillis, int units) {}

    /**
     * @param leading its utilization, all dropped values where it lacks the measure; or a job-to-GPU map's series
     * @param others its memory and power
     */
    DeviceSeries(Series leading, List<Series> others) {
        this.leading = leading;
        this.others = others;
        times = leading.unpackTimes();
        midnight = leading.midnightMillis();
        others.forEach(series -> otherTimes.add(series.unpackTimes()));
        stepMillis = key().stepMillis() > 0 ? key().stepMillis() : SampleSteps.median(times);
        reachMillis = stepMillis;
    }

    /** Any series shows when a job held the device. */
    static Series withoutValues(Series series) {
        byte[] missing = new byte[series.values().length];
        Arrays.fill(missing, (byte) 0xFF);
        return new Series(series.date(), series.key(), series.times(), missing);
    }

    /** Only the host's other series can tell the step of a lone sample. */
    void knowHostStep(int hostStepMillis) {
        stepMillis = stepMillis > 0 ? stepMillis : hostStepMillis;
        reachMillis = times.length > FEW_SAMPLES ? stepMillis : Math.min(stepMillis, hostStepMillis);
    }

    /** Samples without a label fill the gaps between labels, so their own gaps may be far longer than a step. */
    void limitStep(int deviceStepMillis) {
        stepMillis = Math.min(stepMillis, deviceStepMillis);
        reachMillis = Math.min(reachMillis, deviceStepMillis);
    }

    Series leading() {
        return leading;
    }

    SeriesKey key() {
        return leading.key();
    }

    long midnightMillis() {
        return midnight;
    }

    /** The time that a sample stands for; 0 if unknown. */
    int stepMillis() {
        return stepMillis;
    }

    int size() {
        return times.length;
    }

    int millisOfDay(int index) {
        return times[index];
    }

    long time(int index) {
        return midnight + times[index];
    }

    /** Of the first sample from a time on. */
    int indexAt(long epochMillis) {
        return indexAt(times, epochMillis);
    }

    private int indexAt(int[] sorted, long epochMillis) {
        int found =
                Arrays.binarySearch(sorted, (int) Math.max(-1, Math.min(Series.DAY_MILLIS, epochMillis - midnight)));
        return found >= 0 ? found : -found - 1;
    }

    boolean sampled(Span span) {
        return indexAt(span.from()) < indexAt(span.to());
    }

    boolean hasValues() {
        for (int i = 0; i < times.length; i++) {
            if (leading.units(i) != Series.MISSING) {
                return true;
            }
        }
        return false;
    }

    /** From the first sample to the end of the last one's step. */
    Span extent() {
        return new Span(time(0), time(times.length - 1) + Math.max(1, stepMillis));
    }

    /** A map's runs also end where its value changes. */
    List<Segment> runs() {
        boolean map = key().metric() == Metric.HELD;
        List<Segment> runs = new ArrayList<>();
        long from = time(0) - reachMillis / 2;
        int first = 0;
        for (int next = 1; next <= times.length; next++) {
            boolean goesOn = next < times.length && 2L * (times[next] - times[next - 1]) <= 3L * reachMillis;
            if (goesOn && !(map && leading.units(next) != leading.units(first))) {
                continue;
            }
            long last = time(next - 1);
            long to = goesOn ? (last + time(next) + 1) / 2 : last + Math.max(1, reachMillis - reachMillis / 2);
            runs.add(new Segment(new Span(from, to), time(first), last, leading.units(first)));
            first = next;
            from = goesOn || next == times.length ? to : time(next) - reachMillis / 2;
        }
        return runs;
    }

    Values utilization(Span span) {
        return values(leading, times, span);
    }

    Values values(Metric metric, Span span) {
        for (int i = 0; i < others.size(); i++) {
            if (others.get(i).key().metric() == metric) {
                return values(others.get(i), otherTimes.get(i), span);
            }
        }
        return new Values(0, 0, 0, 0);
    }

    private Values values(Series series, int[] sorted, Span span) {
        long count = 0;
        long sum = 0;
        int least = Integer.MAX_VALUE;
        int most = 0;
        int end = indexAt(sorted, span.to());
        for (int i = indexAt(sorted, span.from()); i < end; i++) {
            int units = series.units(i);
            if (units != Series.MISSING) {
                count++;
                sum += units;
                least = Math.min(least, units);
                most = Math.max(most, units);
            }
        }
        Metric metric = series.key().metric();
        return new Values(count, metric.fromUnits((double) sum), metric.fromUnits(least), metric.fromUnits(most));
    }

    /** The device's memory. A pod's series may hold only its own use, so {@code whole} says what is in use. */
    @Nullable
    Double memoryMib(DeviceSeries whole, Span span) {
        Double total = values(Metric.MEMORY_TOTAL_MIB, span).peak();
        Values free = values(Metric.MEMORY_FREE_MIB, span);
        if (total != null || free.count() == 0) {
            return total;
        }
        Double used = whole.values(Metric.MEMORY_USED_MIB, span).peak();
        return used == null ? null : used + free.least();
    }

    /** The GPU-hours of work in a span whose utilizations add up to {@code sum}. Two grids cannot make it longer. */
    double workHours(Span span, double sum) {
        if (sum == 0) {
            return 0;
        }
        int from = indexAt(span.from());
        int count = indexAt(span.to()) - from;
        double step = Math.min(stepMillis, (double) (times[from + count - 1] - times[from] + stepMillis) / count);
        return key().share() * sum * step / 3.6e6;
    }
}
