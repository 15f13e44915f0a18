package dev.headroom.grid.offer;

import dev.headroom.distributed.Records;
import dev.headroom.distributed.SparkScope;
import dev.headroom.distributed.TaskFunction;
import dev.headroom.grid.replay.Replay;
import dev.headroom.grid.replay.ReplayListener;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/** The runs in the order of the queue, kept on an executor's disk, from which every replay streams them. */
final class RunQueue {
    /** The replays of a task take turns at this many runs, so that the queue is decoded once for all of them. */
    private static final int BATCH = 4096;

    private static final int MOST_IN_TASK = 40;

    private final Records<QueuedRun.Placed> placed;

    /** One replay, as a task gets it. */
    interface Experiment<R extends Record> extends Serializable {
        Feed<R> start();

        /** Later submissions do not bear on its outcome. */
        default long untilMillis() {
            return Long.MAX_VALUE;
        }
    }

    /** A replay under way. */
    record Feed<R>(Replay<SimulatedJob> replay, Function<QueuedRun.Placed, SimulatedJob> job, Supplier<R> outcome) {}

    private RunQueue(Records<QueuedRun.Placed> placed) {
        this.placed = placed.cache();
    }

    /** Sorts the runs. Their starts without calls are unknown until {@link #withQuietStarts(ReplayTerms)}. */
    static RunQueue of(Records<QueuedRun> runs) {
        return new RunQueue(runs.sorted(QueuedRun::queueOrder, QueuedRun.class, queue -> queue)
                .map(QueuedRun.Placed.class, run -> new QueuedRun.Placed(run, null)));
    }

    RunQueue withQuietStarts(ReplayTerms terms) {
        return new RunQueue(new Records<>(
                scope(), QueuedRun.Placed.class, whole().mapPartitions(runs -> withQuietStarts(runs, terms))));
    }

    SparkScope scope() {
        return placed.scope();
    }

    /** Runs start out of their order, and are put back into it. */
    static Iterator<QueuedRun.Placed> withQuietStarts(Iterator<QueuedRun.Placed> runs, ReplayTerms terms) {
        Queue<SimulatedJob> unsettled = new ArrayDeque<>();
        IdentityHashMap<SimulatedJob, QueuedRun.Placed> settled = new IdentityHashMap<>();
        Queue<QueuedRun.Placed> ready = new ArrayDeque<>();
        Replay<SimulatedJob> replay = new Replay<>(terms.pools(), new ReplayListener<>() {
            @Override
            public void started(SimulatedJob job, long millis) {
                settle(job, millis);
            }

            @Override
            public void setAside(SimulatedJob job) {
                settle(job, null);
            }

            private void settle(SimulatedJob job, @Nullable Long start) {
                settled.put(job, new QueuedRun.Placed(job.run(), start));
                while (!unsettled.isEmpty() && settled.containsKey(unsettled.element())) {
                    ready.add(settled.remove(unsettled.remove()));
                }
            }
        });
        return pumped(runs, ready, replay, run -> {
            SimulatedJob job = terms.job(run);
            unsettled.add(job);
            return job;
        });
    }

    /** Feeds a replay only as fast as what it puts out is taken. */
    private static <I, O> Iterator<O> pumped(
            Iterator<I> input, Queue<O> output, Replay<SimulatedJob> replay, Function<I, SimulatedJob> job) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                while (output.isEmpty() && input.hasNext()) {
                    replay.submit(job.apply(input.next()));
                }
                if (output.isEmpty()) {
                    replay.finish();
                }
                return !output.isEmpty();
            }

            @Override
            public O next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return output.remove();
            }
        };
    }

    /** The rows that one replay puts out. */
    <R extends Record> Records<R> rows(
            Class<R> type, ReplayTerms terms, TaskFunction<Consumer<R>, Replay<SimulatedJob>> replay) {
        return new Records<>(placed.scope(), type, whole().mapPartitions(runs -> {
            Queue<R> rows = new ArrayDeque<>();
            return pumped(runs, rows, replay.apply(rows::add), terms::job);
        }));
    }

    /** Runs them side by side as Spark tasks. The outcomes are in their order. */
    <R extends Record> List<R> run(Class<R> type, List<? extends Experiment<R>> experiments) {
        JavaSparkContext context = placed.scope().context();
        int perTask = Math.min(MOST_IN_TASK, (experiments.size() - 1) / context.defaultParallelism() + 1);
        JavaRDD<R> outcomes = context.emptyRDD();
        for (int from = 0; from < experiments.size(); from += perTask) {
            List<Experiment<R>> share =
                    new ArrayList<>(experiments.subList(from, Math.min(experiments.size(), from + perTask)));
            outcomes = outcomes.union(
                    whole().mapPartitions(runs -> together(runs, share).iterator()));
        }
        return new Records<>(placed.scope(), type, outcomes).collect();
    }

    /** Only one partition holds runs. */
    private JavaRDD<QueuedRun.Placed> whole() {
        return placed.rdd().coalesce(1);
    }

    private static <R extends Record> List<R> together(
            Iterator<QueuedRun.Placed> runs, List<? extends Experiment<R>> share) {
        List<Feed<R>> feeds = share.stream().map(Experiment::start).toList();
        long until = share.stream().mapToLong(Experiment::untilMillis).max().orElseThrow();
        List<QueuedRun.Placed> batch = new ArrayList<>();
        boolean more = true;
        while (more) {
            QueuedRun.Placed run = runs.hasNext() ? runs.next() : null;
            more = run != null && run.run().submitMillis() <= until;
            if (more) {
                batch.add(run);
            }
            if (!more || batch.size() == BATCH) {
                feeds.forEach(feed -> batch.forEach(each -> feed.replay.submit(feed.job.apply(each))));
                batch.clear();
            }
        }
        feeds.forEach(feed -> feed.replay.finish());
        return feeds.stream().map(feed -> feed.outcome.get()).toList();
    }
}
