package dev.headroom.distributed;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/** Runs one partition of a {@link Pass}. It pushes the source's records to the sinks, and yields what they emit. */
final class PassTask implements Iterator<List<Object>> {
    private final Iterator<?> source;
    private final Fork root = new Fork();
    private final Map<Lineage, Fork> forks = new HashMap<>();
    private final List<Sink<?>> sinks = new ArrayList<>();
    private final List<Object> emitted = new ArrayList<>();
    private boolean ended;

    /** Consumes the records of one partition. */
    interface Sink<T> extends Consumer<T> {
        default void endPartition() {}
    }

    /** Creates a partition's sink, which may emit elements of the task's output. */
    interface SinkFactory extends Serializable {
        Sink<?> open(int partition, Consumer<Object> output);
    }

    /** A sink, and the steps that derive its records from the source. */
    record Branch(@Nullable Lineage lineage, SinkFactory sink) implements Serializable {}

    /** Gives each record to several consumers. */
    private static final class Fork implements Consumer<Object> {
        private Consumer<?>[] consumers = {};

        void add(Consumer<?> consumer) {
            consumers = Arrays.copyOf(consumers, consumers.length + 1);
            consumers[consumers.length - 1] = consumer;
        }

        @Override
        @SuppressWarnings("unchecked")
        public void accept(Object item) {
            for (Consumer<?> consumer : consumers) {
                ((Consumer<Object>) consumer).accept(item);
            }
        }
    }

    private PassTask(List<Branch> branches, int partition, Iterator<?> source) {
        this.source = source;
        for (Branch branch : branches) {
            Sink<?> sink = branch.sink.open(partition, emitted::add);
            sinks.add(sink);
            forkAfter(branch.lineage).add(sink);
        }
    }

    /** Returns the RDD of all that the sinks emit. */
    @SuppressWarnings("unchecked")
    static <T> JavaRDD<T> over(JavaRDD<?> source, List<Branch> branches) {
        return (JavaRDD<T>) source.mapPartitionsWithIndex(
                (partition, items) -> new FlatIterator<>(new PassTask(branches, partition, items), some -> some),
                false);
    }

    private Fork forkAfter(@Nullable Lineage lineage) {
        Fork known = lineage == null ? root : forks.get(lineage);
        if (known != null) {
            return known;
        }
        Fork fork = new Fork();
        Lineage.Step step = requireNonNull(lineage).step();
        forks.put(lineage, fork);
        forkAfter(lineage.parent()).add(item -> step.accept(item, fork));
        return fork;
    }

    @Override
    public boolean hasNext() {
        return !ended;
    }

    @Override
    public List<Object> next() {
        emitted.clear();
        while (emitted.isEmpty() && source.hasNext()) {
            root.accept(source.next());
        }
        ended = emitted.isEmpty();
        if (ended) {
            sinks.forEach(Sink::endPartition);
        }
        return emitted;
    }
}
