package dev.headroom.ingest.join;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.model.SeriesKey;
import org.jspecify.annotations.Nullable;

/**
 * Sums over one series' samples while one owner had the same part of the device.
 *
 * @param scrapes how many samples there are, with a value or not. Each shows that the device was held
 * @param samples those with a value
 * @param held the owner's part of the device
 * @param work the owner's part of each value: the same as {@code held}, or 1 where the values are a pod's own
 * @param sum of the utilizations
 * @param peak the highest of them
 * @param video the mean use of the busier video engine
 * @param watts the whole board's power, summed over {@code powerSamples}
 */
record SampleSums(
        SeriesKey series,
        int stepMillis,
        long firstMillis,
        long lastMillis,
        long scrapes,
        long samples,
        double held,
        double work,
        double sum,
        double peak,
        double video,
        @Nullable Double peakMemoryMib,
        @Nullable Double memoryMib,
        long powerSamples,
        double watts,
        double leastWatts,
        @Nullable Double peakWatts) {

    /** Returns a key for the device, whatever the series' label. */
    String device() {
        return ShuffleKeys.of(
                series.host(),
                requireNonNullElse(series.cluster(), ""),
                series.gpu(),
                requireNonNullElse(series.slice(), ""));
    }
}
