package dev.headroom.grid.offer;

import dev.headroom.core.Numbers;
import dev.headroom.result.Simulation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Gathers jobs' waits by size. It keeps eight bytes for each, so that its percentiles are exact. */
final class WaitFigures {
    /** The usual bound, below which a run time would let one short job outweigh all others. */
    private static final double SHORTEST_RUN_MILLIS = 10_000;

    private final List<DoubleStream.Builder> seconds = Stream.generate(DoubleStream::builder)
            .limit(JobClasses.SIZES.count())
            .toList();
    private final double[] slowdowns = new double[JobClasses.SIZES.count()];

    void add(double size, long waitMillis, long turnaroundMillis, long runMillis) {
        int index = JobClasses.SIZES.of(size);
        seconds.get(index).add(waitMillis / 1e3);
        slowdowns[index] += Math.max(1, turnaroundMillis / Math.max(SHORTEST_RUN_MILLIS, (double) runMillis));
    }

    /** Of all jobs, and then of each size that has any; none without jobs. It can be asked once. */
    List<Simulation.Waits> finish() {
        List<double[]> bySize =
                seconds.stream().map(waits -> waits.build().toArray()).toList();
        List<Simulation.Waits> groups = new ArrayList<>();
        double[] all = bySize.stream().flatMapToDouble(Arrays::stream).toArray();
        add(groups, "all", all, Arrays.stream(slowdowns).sum());
        for (int index = 0; index < bySize.size(); index++) {
            add(groups, JobClasses.SIZES.names().get(index), bySize.get(index), slowdowns[index]);
        }
        return groups;
    }

    private static void add(List<Simulation.Waits> groups, String name, double[] waits, double slowdown) {
        if (waits.length > 0) {
            Arrays.sort(waits);
            groups.add(new Simulation.Waits(
                    name,
                    waits.length,
                    Arrays.stream(waits).average().orElseThrow(),
                    Numbers.percentile(waits, 0.5),
                    Numbers.percentile(waits, 0.95),
                    slowdown / waits.length));
        }
    }
}
