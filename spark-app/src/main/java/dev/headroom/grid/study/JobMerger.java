package dev.headroom.grid.study;

import dev.headroom.distributed.Records;
import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.distributed.TaskFunction;
import java.util.Collection;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.apache.commons.math3.ml.clustering.Clusterable;
import org.apache.commons.math3.ml.clustering.KMeansPlusPlusClusterer;
import org.apache.commons.math3.ml.distance.EuclideanDistance;
import org.apache.commons.math3.random.MersenneTwister;

/** The paper's way to a model that a MILP solver can hold: each day's jobs become a few, by K-means. */
final class JobMerger {
    private static final int MOST_ITERATIONS = 100;

    private JobMerger() {}

    private record Point(PlacedRun job) implements Clusterable {
        @Override
        public double[] getPoint() {
            return new double[] {(double) job.submit(), (double) job.end()};
        }
    }

    /** Jobs that may not be paused are merged only with each other. */
    static Records<PlacedRun> merge(Records<PlacedRun> jobs, List<StudySubject> subjects, int jobsADay, int seed) {
        TaskFunction<PlacedRun, String> key = job -> {
            StepClock clock = subjects.get(job.subject()).clock();
            String day = clock.localTime(job.submit()).toLocalDate().toString();
            return ShuffleKeys.of(Integer.toString(job.subject()), day, Boolean.toString(job.pausable()));
        };
        return jobs.filter(PlacedRun::studied).group(key, PlacedRun.class, day -> merge(day, jobsADay, seed));
    }

    static List<PlacedRun> merge(List<PlacedRun> day, int count, int seed) {
        Collection<List<PlacedRun>> alike = day.stream()
                .collect(Collectors.groupingBy(job -> List.of(job.submit(), job.end())))
                .values();
        if (alike.size() <= count) {
            return alike.stream().map(JobMerger::asOne).toList();
        }
        return new KMeansPlusPlusClusterer<Point>(
                        count, MOST_ITERATIONS, new EuclideanDistance(), new MersenneTwister(seed))
                .cluster(day.stream().map(Point::new).toList()).stream()
                        .map(cluster ->
                                cluster.getPoints().stream().map(Point::job).toList())
                        .filter(members -> !members.isEmpty())
                        .map(JobMerger::asOne)
                        .toList();
    }

    /** It runs from the earliest submission to the latest end, and keeps the members' hours and energy. */
    private static PlacedRun asOne(List<PlacedRun> members) {
        long submit = members.stream().mapToLong(PlacedRun::submit).min().orElseThrow();
        long end = members.stream().mapToLong(PlacedRun::end).max().orElseThrow();
        PlacedRun first = members.get(0);
        return new PlacedRun(
                first.subject(),
                false,
                submit,
                submit,
                end,
                members.stream().mapToDouble(PlacedRun::turnaroundMinutes).max().orElseThrow(),
                total(members, PlacedRun::size) / (end - submit),
                total(members, PlacedRun::power) / (end - submit),
                first.origin(),
                first.pausable());
    }

    private static double total(List<PlacedRun> members, ToDoubleFunction<PlacedRun> amount) {
        return members.stream()
                .mapToDouble(job -> amount.applyAsDouble(job) * job.duration())
                .sum();
    }
}
