package dev.headroom.distributed;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function0;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Passes over one RDD. Each serves all the summaries that wait for one, whatever maps and filters lie between, since
 * reading the records costs more than most summaries do.
 */
final class Scan {
    private final SparkScope scope;
    private final JavaRDD<?> origin;

    /** By thread, since a pass is not to depend on the files and failures of another question. */
    private final Map<Thread, List<Request>> waiting = new ConcurrentHashMap<>();

    /** Hands on what it makes of an item. */
    interface Step extends BiConsumer<Object, Consumer<Object>>, Serializable {}

    /** How records come from the origin's, whose own route is null. Equal routes are computed once. */
    record Route(@Nullable Route from, Step step) implements Serializable {}

    /** A task that is run again reports again, so each names its partition. */
    private record Report(int partition, byte[] summary) implements Serializable {}

    private record Request(
            @Nullable Route route, Function0<? extends Summary<?, ?>> empty, CollectionAccumulator<Report> reports)
            implements Serializable {}

    Scan(SparkScope scope, JavaRDD<?> origin) {
        this.scope = scope;
        this.origin = origin;
    }

    /** Asking for the result starts a pass, unless one has served it by then. */
    <S extends Summary<?, S>> Supplier<S> request(@Nullable Route route, Function0<S> empty) {
        Request request = new Request(route, empty, scope.context().sc().collectionAccumulator());
        waiting.computeIfAbsent(Thread.currentThread(), any -> new ArrayList<>())
                .add(request);
        return () -> {
            S total = Records.call(empty);
            if (reported(request).size() < origin.getNumPartitions()) {
                List<Request> served = new ArrayList<>(takeWaiting());
                served.remove(request);
                served.add(request);
                pass(served, null, false).count();
            }
            reported(request).values().forEach(part -> total.merge(JavaSerialization.<S>open(part)));
            return total;
        };
    }

    private static Map<Integer, byte[]> reported(Request request) {
        Map<Integer, byte[]> parts = new TreeMap<>();
        request.reports.value().forEach(report -> parts.putIfAbsent(report.partition, report.summary));
        return parts;
    }

    private List<Request> takeWaiting() {
        return requireNonNullElse(waiting.remove(Thread.currentThread()), List.of());
    }

    /** The records at the end of a route, whose computing serves the summaries that wait now. */
    @SuppressWarnings("unchecked")
    <T> JavaRDD<T> serving(@Nullable Route route) {
        return (JavaRDD<T>) pass(takeWaiting(), route, true);
    }

    private JavaRDD<Object> pass(List<Request> requests, @Nullable Route route, boolean giveRecords) {
        return origin.mapPartitionsWithIndex(
                (partition, items) -> {
                    Task task = new Task(requests, partition, items);
                    if (giveRecords) {
                        task.forkAt(route).add(task.given::add);
                    }
                    return new FlatIterator<>(task, some -> some);
                },
                false);
    }

    /** Gives each item to several consumers. */
    private static final class Fork implements Consumer<Object> {
        private Consumer<?>[] branches = {};

        void add(Consumer<?> branch) {
            branches = Arrays.copyOf(branches, branches.length + 1);
            branches[branches.length - 1] = branch;
        }

        @Override
        @SuppressWarnings("unchecked")
        public void accept(Object item) {
            for (Consumer<?> branch : branches) {
                ((Consumer<Object>) branch).accept(item);
            }
        }
    }

    /** One partition's pass. It stops whenever it has records to give, and reports at the end. */
    private static final class Task implements Iterator<List<Object>> {
        private final Iterator<?> items;
        private final Fork start = new Fork();
        private final Map<Route, Fork> forks = new HashMap<>();
        private final List<Runnable> endings = new ArrayList<>();
        private final List<Object> given = new ArrayList<>();
        private boolean ended;

        Task(List<Request> requests, int partition, Iterator<?> items) {
            this.items = items;
            for (Request request : requests) {
                Summary<?, ?> summary = Records.call(request.empty);
                forkAt(request.route).add(adding(summary));
                endings.add(() -> {
                    summary.endPartition();
                    request.reports.add(new Report(partition, JavaSerialization.wrap(summary)));
                });
            }
        }

        private static <T> Consumer<T> adding(Summary<T, ?> summary) {
            return summary::add;
        }

        private Fork forkAt(@Nullable Route route) {
            Fork known = route == null ? start : forks.get(route);
            if (known != null) {
                return known;
            }
            Fork fork = new Fork();
            Step step = requireNonNull(route).step;
            forks.put(route, fork);
            forkAt(route.from).add(item -> step.accept(item, fork));
            return fork;
        }

        @Override
        public boolean hasNext() {
            return !ended;
        }

        @Override
        public List<Object> next() {
            given.clear();
            while (given.isEmpty() && items.hasNext()) {
                start.accept(items.next());
            }
            ended = given.isEmpty();
            if (ended) {
                endings.forEach(Runnable::run);
            }
            return given;
        }
    }
}
