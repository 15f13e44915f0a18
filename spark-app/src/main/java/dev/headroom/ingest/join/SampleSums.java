package dev.headroom.ingest.join;

import dev.headroom.model.SeriesKey;
import org.jspecify.annotations.Nullable;

/**
 * Sums over one series' samples while one holder had the same part of the device.
 *
 * @param scrapes the samples, with a value or not: each shows that the device was held
 * @param samples those with a value
 * @param held the holder's part of the device
 * @param work its part of each value: as {@code held}, or 1 where the values are its own
 * @param sum of the utilizations
 * @param peak the highest of them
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
        @Nullable Double peakMemoryMib,
        @Nullable Double memoryMib,
        long powerSamples,
        double watts,
        double leastWatts,
        @Nullable Double peakWatts) {}
