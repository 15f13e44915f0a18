package dev.headroom.distributed;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function0;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Computes several summaries and tables while reading their records once. Add all of them, call {@link #run}, and then
 * read their results. Collections that maps and filters derived from one source share one scan of that source.
 */
public final class Pass {
    private final SparkScope scope;
    private final Map<JavaRDD<?>, Scan> scanBySource = new LinkedHashMap<>();
    private final List<Runnable> afterRun = new ArrayList<>();
    private boolean started;

    /** All that is asked of one source. Its keyed summaries share one shuffle. */
    private static final class Scan {
        private final List<PassTask.Branch> branches = new ArrayList<>();
        private int keyedSummaries;
        private @Nullable CoGroups<KeyedSummaries.Bundle, KeyedSummaries.Bundle> shuffle;
    }

    /** A task's summary. It names its partition, so that a retried task counts once. */
    private record Report(int partition, byte[] summary) implements Serializable {}

    private record SummarySink<T>(Summary<T, ?> summary, int partition, CollectionAccumulator<Report> reports)
            implements PassTask.Sink<T> {
        @Override
        public void accept(T item) {
            summary.add(item);
        }

        @Override
        public void endPartition() {
            summary.endPartition();
            reports.add(new Report(partition, JavaSerialization.wrap(summary)));
        }
    }

    private static final class Count<T> implements Summary<T, Count<T>> {
        private static final long serialVersionUID = 1L;

        private long records;

        @Override
        public void add(T item) {
            records++;
        }

        @Override
        public void merge(Count<T> other) {
            records += other.records;
        }
    }

    public Pass(SparkScope scope) {
        this.scope = scope;
    }

    /** Adds a summary. Its result merges the partitions' summaries in their order, on the driver. */
    public <T extends Record, S extends Summary<T, S>> Supplier<S> summarize(Records<T> records, Function0<S> empty) {
        CollectionAccumulator<Report> reports = scope.context().sc().collectionAccumulator();
        add(records, (partition, output) -> new SummarySink<>(Records.call(empty), partition, reports));
        return () -> {
            Map<Integer, byte[]> parts = new TreeMap<>();
            reports.value().forEach(report -> parts.putIfAbsent(report.partition, report.summary));
            if (parts.size() < records.source().getNumPartitions()) {
                throw new IllegalStateException("the pass has not run over every partition");
            }
            S total = Records.call(empty);
            parts.values().forEach(part -> total.merge(JavaSerialization.<S>open(part)));
            return total;
        };
    }

    /**
     * Adds a summary for each key. Only summaries are shuffled, so a key may have any number of records.
     *
     * @param keyType String or a record
     */
    public <T extends Record, K, S extends Summary<T, S>> KeyedSummaries<K, S> summarizeBy(
            Records<T> records, Class<K> keyType, TaskFunction<T, K> key, Function0<S> empty) {
        Scan scan = scanOf(records);
        int id = scan.keyedSummaries++;
        int partitions = Math.max(1, records.source().getNumPartitions());
        add(
                records,
                (partition, output) -> new KeyedSummaries.Aggregator<>(id, keyType, key, empty, partitions, output));
        return new KeyedSummaries<>(id, keyType, () -> requireNonNull(scan.shuffle, "the pass has not run"));
    }

    /** Adds a count of the records. */
    public <T extends Record> LongSupplier count(Records<T> records) {
        Supplier<Count<T>> count = summarize(records, Count<T>::new);
        return () -> count.get().records;
    }

    private void add(Records<?> records, PassTask.SinkFactory sink) {
        scanOf(records).branches.add(new PassTask.Branch(records.lineage(), sink));
    }

    private Scan scanOf(Records<?> records) {
        requireNotStarted();
        return scanBySource.computeIfAbsent(records.source(), any -> new Scan());
    }

    /** Adds work for the driver, such as joining the parts of a file that the tasks wrote. */
    void afterRun(Runnable work) {
        afterRun.add(work);
    }

    /** Runs one Spark job for each source, under this name in the Spark UI. */
    public void run(String name) {
        requireNotStarted();
        started = true;
        scope.describing(name, () -> {
            scanBySource.forEach(this::run);
            return this;
        });
        afterRun.forEach(Runnable::run);
    }

    private void run(JavaRDD<?> source, Scan scan) {
        JavaRDD<KeyedSummaries.Bundle> bundles = PassTask.over(source, scan.branches);
        if (scan.keyedSummaries > 0) {
            scan.shuffle =
                    new Records<>(scope, KeyedSummaries.Bundle.class, bundles).shuffle(KeyedSummaries.Bundle::bucket);
            scan.shuffle.write();
        } else if (source.getNumPartitions() > 0) {
            bundles.count();
        }
    }

    /**
     * Takes the place of {@link #run} for a caller that scans the source itself. Returns the records as an RDD.
     * Computing all of it also fills the summaries, which must have the same source and no keys.
     */
    public <T extends Record> JavaRDD<T> runWithin(Records<T> records) {
        Scan scan = scanOf(records);
        if (scanBySource.size() > 1 || scan.keyedSummaries > 0 || !afterRun.isEmpty()) {
            throw new IllegalStateException("this pass needs a job of its own");
        }
        add(records, (partition, output) -> (PassTask.Sink<T>) output::accept);
        started = true;
        return PassTask.over(records.source(), scan.branches);
    }

    private void requireNotStarted() {
        if (started) {
            throw new IllegalStateException("the pass has already started");
        }
    }
}
