package dev.headroom.store;

import dev.headroom.distributed.NamedKey;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.model.Attempt;
import dev.headroom.model.Capacity;
import dev.headroom.model.Ingestion;
import dev.headroom.model.JobTag;
import dev.headroom.model.Reject;
import dev.headroom.model.Series;
import dev.headroom.model.SeriesKey;
import dev.headroom.result.InputPath;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** The records and samples as the readers parsed them, before repeats are merged and telemetry is joined. */
public record RawTables(
        Records<Attempt> attempts,
        Set<String> clusters,
        Records<Series> samples,
        Set<String> sampleDates,
        List<Capacity> capacity,
        Records<Reject> rejects,
        List<Ingestion> ingestions,
        List<Path> files) {
    /** The join's keys. Readers sort by them, which spares the join a pass over all that they read. */
    public static final NamedKey<Attempt> BY_JOB =
            new NamedKey<>("job", attempt -> RowKey.of(attempt.cluster(), attempt.jobId()));

    public static final NamedKey<Series> BY_DAY_AND_HOST = new NamedKey<>(
            "day and host",
            series -> ShuffleKeys.within(series.date(), "@" + series.key().host()));

    /**
     * This and what an earlier trace was made from.
     *
     * @param storedSamples those of the earlier samples that are to be joined again
     */
    public RawTables after(Store earlier, Records<Series> storedSamples) {
        return new RawTables(
                reported(earlier.attempts()).union(attempts),
                Set.copyOf(concat(earlier.clusters(), clusters)),
                storedSamples.union(samples),
                Set.copyOf(concat(earlier.sampleDates(), sampleDates)),
                concat(earlier.capacity(), capacity),
                earlier.rejects().union(rejects),
                concat(earlier.provenance().ingestions(), ingestions),
                files);
    }

    /** Takes the labels of exporters' own pods off the samples. The series of an idle node do not show that they are. */
    public RawTables withoutExporters(List<String> daemonSets) {
        Set<String> exporters = Set.copyOf(daemonSets);
        Records<Series> unlabelled = samples.map(Series.class, series -> {
            SeriesKey key = series.key();
            JobTag job = key.job();
            if (job == null || !job.pod() || !exporters.contains(JobTag.daemonSetOf(job.id()))) {
                return series;
            }
            InputPath path = key.inputPath() == InputPath.K8S_METRICS ? InputPath.DCGM : key.inputPath();
            return new Series(series.date(), key.withJob(path, null), series.times(), series.values());
        });
        return exporters.isEmpty()
                ? this
                : new RawTables(attempts, clusters, unlabelled, sampleDates, capacity, rejects, ingestions, files);
    }

    public RawTables withAttempts(Records<Attempt> replaced) {
        return new RawTables(replaced, clusters, samples, sampleDates, capacity, rejects, ingestions, files);
    }

    /** Returns the attempts as their records state them, without the values that the join added. */
    public static Records<Attempt> reported(Records<Attempt> attempts) {
        return attempts.filter(attempt -> !attempt.inferred()).map(Attempt.class, Attempt::asReported);
    }

    private static <T> List<T> concat(Collection<T> first, Collection<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
