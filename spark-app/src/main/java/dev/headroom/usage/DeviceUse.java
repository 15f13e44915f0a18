package dev.headroom.usage;

import dev.headroom.core.Numbers;
import dev.headroom.trace.Series;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sums over the samples of one device that belong to one attempt. Those of several days can be merged.
 *
 * @param samples those with a value
 * @param held the samples, each divided by the number of jobs that shared the device then
 * @param used utilization summed with the same weights
 * @param watts power summed over {@code powerSamples}, for the attempt's part of the device
 */
record DeviceUse(
        String device,
        double share,
        @Nullable String gpuModel,
        int stepMillis,
        long firstMillis,
        long lastMillis,
        long samples,
        double held,
        double used,
        @Nullable Double peakMemoryMib,
        @Nullable Double memoryMib,
        long powerSamples,
        double watts,
        @Nullable Double peakWatts) {

    /** From the days of one device. The step is the median over all their samples. */
    static DeviceUse merge(List<DeviceUse> days) {
        int step = medianStep(days);
        return days.stream()
                .reduce((a, b) -> new DeviceUse(
                        a.device,
                        a.share,
                        a.gpuModel != null ? a.gpuModel : b.gpuModel,
                        step,
                        Math.min(a.firstMillis, b.firstMillis),
                        Math.max(a.lastMillis, b.lastMillis),
                        a.samples + b.samples,
                        a.held + b.held,
                        a.used + b.used,
                        Numbers.max(a.peakMemoryMib, b.peakMemoryMib),
                        Numbers.max(a.memoryMib, b.memoryMib),
                        a.powerSamples + b.powerSamples,
                        a.watts + b.watts,
                        Numbers.max(a.peakWatts, b.peakWatts)))
                .orElseThrow();
    }

    private static int medianStep(List<DeviceUse> days) {
        List<DeviceUse> known = days.stream()
                .filter(day -> day.stepMillis > 0)
                .sorted(Comparator.comparingInt(DeviceUse::stepMillis))
                .toList();
        long remaining = known.stream().mapToLong(DeviceUse::samples).sum();
        for (DeviceUse day : known) {
            remaining -= 2 * day.samples;
            if (remaining <= 0) {
                return day.stepMillis;
            }
        }
        // One sample a day or fewer: only the gaps between days are left to tell.
        long span = days.stream().mapToLong(DeviceUse::lastMillis).max().orElse(0)
                - days.stream().mapToLong(DeviceUse::firstMillis).min().orElse(0);
        return (int) Math.min(Series.DAY_MILLIS, span / Math.max(1, days.size() - 1));
    }

    /** The time that the samples stand for. Two exports on different grids cannot make it longer than their span. */
    double seconds() {
        return Math.min((double) samples * stepMillis, (double) (lastMillis - firstMillis + stepMillis)) / 1000;
    }

    double gpuSeconds() {
        return share * seconds() * held / samples;
    }

    double utilization() {
        return used / held;
    }
}
