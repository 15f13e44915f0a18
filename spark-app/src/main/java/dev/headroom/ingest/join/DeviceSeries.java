package dev.headroom.ingest.join;

import dev.headroom.model.Metric;
import dev.headroom.model.Series;
import dev.headroom.model.SeriesKey;
import dev.headroom.model.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One day's series of one GPU or MIG slice, under one job label or none. It finds samples by binary search. */
final class DeviceSeries {
    /** The median gap of so few samples may be a pause. */
    private static final int FEW_SAMPLES = 3;

    private static final int SAME_SCRAPE_MILLIS = 900;

    private static final Values NO_VALUES = new Values(0, 0, 0, 0);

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

    /** Samples without a gap. The span reaches half a step beyond the first and the last. */
    record Segment(Span span, long firstMillis, long lastMillis, int units) {}

    /**
     * @param leading the utilization, or a job-to-GPU map's series. A device without the measure has only dropped values
     * @param others the memory, the power and the video engines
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

    /** Keeps only a series' times, which still show when a job held the device. */
    static Series withoutValues(Series series) {
        byte[] missing = new byte[series.values().length];
        Arrays.fill(missing, (byte) 0xFF);
        return new Series(series.date(), series.key(), series.times(), missing);
    }

    /** Gives a series with too few samples the step of the host's other series. */
    void knowHostStep(int hostStepMillis) {
        stepMillis = stepMillis > 0 ? stepMillis : hostStepMillis;
        reachMillis = times.length > FEW_SAMPLES ? stepMillis : Math.min(stepMillis, hostStepMillis);
    }

    /** Where a device's label changes, each label has only some of its samples, so their gaps overstate the step. */
    void limitStep(int deviceStepMillis) {
        stepMillis = Math.min(stepMillis, deviceStepMillis);
        reachMillis = Math.min(reachMillis, deviceStepMillis);
    }

    /** Whether some of its gaps are far shorter than its step. */
    boolean irregular() {
        for (int i = 1; i < times.length; i++) {
            if (3L * (times[i] - times[i - 1]) < 2L * stepMillis) {
                return true;
            }
        }
        return false;
    }

    /** Whether another of these series has a sample between its first and its last. */
    boolean interleavedWith(List<DeviceSeries> tracks) {
        Span own = new Span(time(0), time(times.length - 1));
        return tracks.stream().anyMatch(other -> !other.equals(this) && other.sampled(own));
    }

    /** Returns the step of several labels' samples taken together, as the scrapes of one device; 0 if unknown. */
    static int commonStep(List<DeviceSeries> tracks) {
        int[] all = tracks.stream()
                .flatMapToInt(track -> Arrays.stream(track.times))
                .toArray();
        Arrays.sort(all);
        int count = 0;
        for (int time : all) {
            if (count == 0 || time - all[count - 1] >= SAME_SCRAPE_MILLIS) {
                all[count++] = time;
            }
        }
        return SampleSteps.median(Arrays.copyOf(all, count));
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

    /** Returns the index of the first sample at or after a time. */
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

    /** Splits the series at its gaps. A job-to-GPU map is also split where its value changes. */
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
        int found = indexOf(metric);
        return found < 0 ? NO_VALUES : values(others.get(found), otherTimes.get(found), span);
    }

    private int indexOf(Metric metric) {
        for (int i = 0; i < others.size(); i++) {
            if (others.get(i).key().metric() == metric) {
                return i;
            }
        }
        return -1;
    }

    /** Returns the mean use of the busier video engine; 0 without such series. */
    double video(Span span) {
        return Math.max(
                values(Metric.ENCODER_UTIL, span).mean(),
                values(Metric.DECODER_UTIL, span).mean());
    }

    /** Visits the time of day of each sample in which a video engine worked. */
    void forEachBusyVideoSample(Span span, double idleUtilization, IntConsumer visit) {
        for (int which = 0; which < others.size(); which++) {
            Series series = others.get(which);
            Metric metric = series.key().metric();
            int[] sorted = otherTimes.get(which);
            int end = metric.isVideo() ? indexAt(sorted, span.to()) : 0;
            for (int i = indexAt(sorted, span.from()); i < end; i++) {
                if (series.units(i) != Series.MISSING && series.units(i) > metric.toUnits(idleUtilization)) {
                    visit.accept(sorted[i]);
                }
            }
        }
    }

    /** Returns the GPU-seconds that one sample stands for. A slice of unknown size counts as a GPU. */
    double sampleGpuSeconds() {
        return (key().share() == SeriesKey.UNKNOWN_SHARE ? 1 : key().share()) * Math.max(1, stepMillis) / 1000;
    }

    /** Whether a sample stands for so long that it must be spread over bins of this width. */
    boolean spansBins(int binMillis) {
        return 2L * stepMillis > binMillis;
    }

    /** Returns the time that the samples {@code [from, end)} take up in bins of this width. */
    Span binnedTime(int from, int end, int binMillis) {
        return binnedTime(times, from, end, binMillis);
    }

    private Span binnedTime(int[] sorted, int from, int end, int binMillis) {
        return new Span(midnight + sorted[from], midnight + sorted[end - 1] + (spansBins(binMillis) ? stepMillis : 1));
    }

    /** Adds a metric's values in a span to time bins, each multiplied by {@code part}. */
    void addTo(TimeBins bins, Metric metric, Span span, double part) {
        int found = indexOf(metric);
        Series series = found < 0 ? leading : others.get(found);
        int[] sorted = found < 0 ? times : otherTimes.get(found);
        int from = indexAt(sorted, span.from());
        int end = indexAt(sorted, span.to());
        if (from >= end || series.key().metric() != metric) {
            return;
        }
        int binMillis = bins.binMillis();
        int firstBin = bins.binOf(midnight);
        boolean spread = spansBins(binMillis);
        double weight = sampleGpuSeconds();
        double perUnit = part * weight * metric.fromUnits(1);
        bins.reserve(binnedTime(sorted, from, end, binMillis));
        for (int i = from; i < end; ) {
            int start = sorted[i];
            int bin = start / binMillis;
            int until = spread ? start + 1 : (bin + 1) * binMillis;
            int count = 0;
            long sum = 0;
            for (; i < end && sorted[i] < until; i++) {
                int units = series.units(i);
                if (units != Series.MISSING) {
                    count++;
                    sum += units;
                }
            }
            if (spread) {
                bins.spread(midnight + start, midnight + start + stepMillis, perUnit * (double) sum, weight * count);
            } else {
                bins.add(firstBin + bin, perUnit * (double) sum, weight * count);
            }
        }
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

    /** Returns the device's memory size. A pod's series may hold only its own use, so {@code whole} says what is in use. */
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

    /** Returns the GPU-hours of work in a span whose values add up to {@code sum}. Overlapping exports count once. */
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
