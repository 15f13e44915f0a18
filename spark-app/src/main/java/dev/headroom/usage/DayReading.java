package dev.headroom.usage;

import dev.headroom.table.Keys;
import dev.headroom.trace.Metric;
import dev.headroom.trace.Series;
import dev.headroom.trace.SeriesKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sums one day of some devices over spans of time. Each span is found by binary search, so no sample is visited for nothing. */
final class DayReading {
    private static final int MINUTE_MILLIS = 60_000;
    private static final int DAY_WORDS = 24 * 60 / Long.SIZE + 1;

    private final IdentityHashMap<Series, int[]> unpackedTimes;
    private final double idleUtilization;
    private final List<DeviceUse> uses = new ArrayList<>();
    private final long[] observed = new long[DAY_WORDS];
    private final long[] busy = new long[DAY_WORDS];
    private long midnight;

    /** The readings of one group share {@code unpackedTimes}. */
    DayReading(IdentityHashMap<Series, int[]> unpackedTimes, double idleUtilization) {
        this.unpackedTimes = unpackedTimes;
        this.idleUtilization = idleUtilization;
    }

    private int[] times(Series series) {
        return unpackedTimes.computeIfAbsent(series, Series::unpackTimes);
    }

    private int indexAt(int[] times, long epochMillis) {
        int found = Arrays.binarySearch(times, (int) Math.max(-1, Math.min(Series.DAY_MILLIS, epochMillis - midnight)));
        return found >= 0 ? found : -found - 1;
    }

    void add(DeviceDay device, Span span) {
        Series series = device.utilization();
        SeriesKey key = series.key();
        midnight = series.midnightMillis();
        int[] times = times(series);
        byte[] sharers = device.sharers();
        int idleUnits = key.metric().toUnits(idleUtilization);
        int from = indexAt(times, span.from());
        int end = indexAt(times, span.to());
        if (from >= end) {
            return;
        }
        int samples = 0;
        double heldScrapes = 0;
        double held = 0;
        double used = 0;
        for (int i = from; i < end; i++) {
            int units = series.units(i);
            double weight = sharers.length == 0 ? 1 : 1.0 / (sharers[i] & 0xFF);
            heldScrapes += weight;
            if (units != Series.MISSING) {
                samples++;
                held += weight;
                used += weight * units;
                int minute = times[i] / MINUTE_MILLIS;
                observed[minute >> 6] |= 1L << minute;
                // The sign bit says "busy" without a branch that noisy data would defeat.
                busy[minute >> 6] |= (long) ((idleUnits - units) >>> 31) << minute;
            }
        }
        Range memoryUsed = range(device, Metric.MEMORY_USED_MIB, span);
        Range power = range(device, Metric.POWER_WATTS, span);
        uses.add(new DeviceUse(
                Keys.of(key.host(), DeviceDay.device(key)),
                key.share(),
                key.gpuModel(),
                device.stepMillis(),
                midnight + times[from],
                midnight + times[end - 1],
                end - from,
                heldScrapes,
                samples,
                held,
                key.metric().fromUnits(used),
                memoryUsed.most(),
                memoryPresent(device, memoryUsed, span),
                power.count(),
                power.sum(),
                power.most()));
    }

    private @Nullable Double memoryPresent(DeviceDay device, Range used, Span span) {
        Double total = range(device, Metric.MEMORY_TOTAL_MIB, span).most();
        Range free = range(device, Metric.MEMORY_FREE_MIB, span);
        if (total != null || free.count() == 0 || used.most() == null) {
            return total;
        }
        return used.most() + free.least();
    }

    private record Range(
            long count, double sum, double least, @Nullable Double most) {}

    private Range range(DeviceDay device, Metric metric, Span span) {
        long count = 0;
        long sum = 0;
        int least = Integer.MAX_VALUE;
        int most = 0;
        for (Series series : device.others()) {
            if (series.key().metric() == metric) {
                int[] times = times(series);
                for (int i = indexAt(times, span.from()), end = indexAt(times, span.to()); i < end; i++) {
                    int units = series.units(i);
                    if (units != Series.MISSING) {
                        count++;
                        sum += units;
                        least = Math.min(least, units);
                        most = Math.max(most, units);
                    }
                }
            }
        }
        return new Range(
                count,
                metric.fromUnits((double) sum),
                metric.fromUnits(least),
                count == 0 ? null : metric.fromUnits(most));
    }

    /** Nothing if no sample lay in the spans. */
    Optional<Partial> toPartial(String cluster, String jobId, @Nullable String attemptId, SeriesKey key) {
        return uses.isEmpty()
                ? Optional.empty()
                : Optional.of(new Partial(
                        cluster,
                        jobId,
                        attemptId,
                        key.inputPath(),
                        key.job(),
                        midnight,
                        uses,
                        BitSet.valueOf(observed).toByteArray(),
                        BitSet.valueOf(busy).toByteArray()));
    }
}
