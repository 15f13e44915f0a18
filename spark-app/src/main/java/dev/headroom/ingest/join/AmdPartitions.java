package dev.headroom.ingest.join;

import dev.headroom.model.JobTag;
import dev.headroom.model.Metric;
import dev.headroom.model.Series;
import dev.headroom.model.SeriesKey;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * AMD's exporter gives the activity and the power of a whole partitioned GPU under its partition 0. While another job has
 * one of the other partitions, those values measure no single job.
 */
final class AmdPartitions {
    private static final String FIRST = "0";

    private AmdPartitions() {}

    /** Drops those values from one host's series of a day. */
    static List<Series> withoutSharedValues(List<Series> ofHost) {
        return ofHost.stream().anyMatch(AmdPartitions::holdsLaterPartition)
                ? ofHost.stream().map(series -> unshared(series, ofHost)).toList()
                : ofHost;
    }

    private static boolean holdsLaterPartition(Series series) {
        SeriesKey key = series.key();
        return key.metric() == Metric.HELD && key.slice() != null && !FIRST.equals(key.slice());
    }

    private static Series unshared(Series series, List<Series> ofHost) {
        SeriesKey key = series.key();
        if (!FIRST.equals(key.slice()) || !(key.metric().isUtilization() || key.metric() == Metric.POWER_WATTS)) {
            return series;
        }
        List<Series> ofGpu = ofHost.stream()
                .filter(other -> other.key().gpu().equals(key.gpu()))
                .toList();
        List<String> onFirst = ofGpu.stream()
                .filter(other -> FIRST.equals(other.key().slice()))
                .map(other -> other.key().job())
                .filter(Objects::nonNull)
                .map(JobTag::id)
                .toList();
        byte[] values = series.values().clone();
        DeviceSeries samples = new DeviceSeries(series, List.of());
        for (Series other : ofGpu) {
            JobTag job = other.key().job();
            if (holdsLaterPartition(other) && job != null && !onFirst.contains(job.id())) {
                for (DeviceSeries.Segment held : new DeviceSeries(other, List.of()).runs()) {
                    Arrays.fill(
                            values,
                            3 * samples.indexAt(held.span().from()),
                            3 * samples.indexAt(held.span().to()),
                            (byte) 0xFF);
                }
            }
        }
        return new Series(series.date(), key, series.times(), values);
    }
}
