package dev.headroom.grid.study;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.headroom.core.InputException;
import dev.headroom.distributed.JavaSerialization;
import dev.headroom.distributed.RecordBatches;
import dev.headroom.distributed.Records;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.LongAccumulator;
import scala.Tuple2;

/** Solves horizons on the executors. A Spark task gets some of one horizon's trials, and only that horizon's jobs. */
final class HorizonSolver {
    /** With several tasks for each core, none waits long for the last one, and progress shows. */
    private static final int TASKS_A_CORE = 12;

    private static final int POLL_MILLIS = 200;
    private static final Comparator<TrialOutcome> ORDER = Comparator.<TrialOutcome>comparingInt(
                    outcome -> outcome.horizon().subject())
            .thenComparing(outcome -> outcome.trial().experiment())
            .thenComparingLong(outcome -> outcome.horizon().start())
            .thenComparingInt(TrialOutcome::calls)
            .thenComparingDouble(outcome -> outcome.trial().terms().maxDelay())
            .thenComparingDouble(outcome -> outcome.trial().terms().preemptionMinutes())
            .thenComparingInt(outcome -> outcome.trial().calls().get(0).steps())
            .thenComparingInt(outcome -> outcome.trial().draw());

    private HorizonSolver() {}

    record Member(Horizon horizon, PlacedRun job) {}

    record Load(Horizon horizon, List<byte[]> jobs) {}

    /** The outcomes, in an order that does not depend on how the work was shared out. */
    static List<TrialOutcome> solve(Records<PlacedRun> jobs, List<HorizonTask> horizons, Progress progress) {
        JavaSparkContext context = jobs.scope().context();
        int parts = Math.max(2, (TASKS_A_CORE * context.defaultParallelism() + horizons.size() - 1) / horizons.size());
        List<byte[]> tasks = new ArrayList<>();
        Map<Horizon, List<Integer>> tasksByHorizon = new HashMap<>();
        for (HorizonTask whole : horizons) {
            for (HorizonTask task : whole.split(parts)) {
                tasksByHorizon
                        .computeIfAbsent(task.horizon(), horizon -> new ArrayList<>())
                        .add(tasks.size());
                tasks.add(JavaSerialization.wrap(task));
            }
        }
        LongAccumulator solved = context.sc().longAccumulator();
        JavaRDD<byte[]> outcomes = context.parallelize(tasks, tasks.size())
                .zipPartitions(jobsByTask(jobs, tasksByHorizon, tasks.size()), (packed, load) -> {
                    HorizonTask task = JavaSerialization.open(packed.next());
                    List<PlacedRun> members = new ArrayList<>();
                    load.forEachRemaining(batches -> JavaSerialization.<ArrayList<byte[]>>open(batches)
                            .forEach(batch -> members.addAll(RecordBatches.unpack(PlacedRun.class, batch))));
                    byte[] result = JavaSerialization.wrap(task.solve(members));
                    solved.add(task.trials().size());
                    return List.of(result).iterator();
                });
        long total = horizons.stream().mapToLong(task -> task.trials().size()).sum();
        return await(outcomes.collectAsync(), () -> progress.solved(Math.min(total, solved.sum()), total)).stream()
                .flatMap(packed -> JavaSerialization.<ArrayList<TrialOutcome>>open(packed).stream())
                .sorted(ORDER)
                .toList();
    }

    /** Partition n holds the packed jobs of task n. */
    private static JavaRDD<byte[]> jobsByTask(
            Records<PlacedRun> jobs, Map<Horizon, List<Integer>> tasksByHorizon, int tasks) {
        return members(jobs, tasksByHorizon.keySet())
                .group(member -> member.horizon().toString(), Load.class, members -> {
                    RecordBatches<PlacedRun> batches = new RecordBatches<>(PlacedRun.class);
                    members.forEach(member -> batches.add(member.job()));
                    return List.of(new Load(members.get(0).horizon(), batches.drain()));
                })
                .rdd()
                .flatMapToPair(load -> {
                    byte[] packed = JavaSerialization.wrap(new ArrayList<>(load.jobs()));
                    return requireNonNull(tasksByHorizon.get(load.horizon())).stream()
                            .map(task -> new Tuple2<>(task, packed))
                            .iterator();
                })
                .partitionBy(new HashPartitioner(tasks))
                .values();
    }

    /** Finds each job's horizons without looking at all of them. */
    private static Records<Member> members(Records<PlacedRun> jobs, Set<Horizon> horizons) {
        Map<Integer, TreeMap<Long, List<Horizon>>> bySubjectAndStart = horizons.stream()
                .collect(groupingBy(Horizon::subject, groupingBy(Horizon::start, TreeMap::new, toList())));
        long longest = horizons.stream()
                .mapToLong(horizon -> horizon.end() - horizon.start())
                .max()
                .orElse(0);
        return jobs.flatMap(Member.class, job -> {
            TreeMap<Long, List<Horizon>> byStart = bySubjectAndStart.get(job.subject());
            if (byStart == null || !job.studied()) {
                return List.of();
            }
            return byStart.subMap(job.start() - longest, job.end()).values().stream()
                    .flatMap(List::stream)
                    .filter(horizon -> horizon.holds(job))
                    .map(horizon -> new Member(horizon, job))
                    .toList();
        });
    }

    private static List<byte[]> await(JavaFutureAction<List<byte[]>> job, Runnable report) {
        try {
            while (true) {
                try {
                    List<byte[]> results = job.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
                    report.run();
                    return results;
                } catch (TimeoutException stillRunning) {
                    report.run();
                }
            }
        } catch (InterruptedException e) {
            job.cancel(true);
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the study was interrupted", e);
        } catch (ExecutionException e) {
            throw InputException.behind(e)
                    .map(RuntimeException.class::cast)
                    .orElseGet(() -> new IllegalStateException("a task of the study failed", e));
        }
    }
}
