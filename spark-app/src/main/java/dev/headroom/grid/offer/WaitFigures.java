package dev.headroom.grid.offer;

import dev.headroom.core.Numbers;
import dev.headroom.result.Simulation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Gathers jobs' waits in groups. It keeps eight bytes for each, so that its percentiles are exact. */
final class WaitFigures {
    /** The usual bound, below which a run time would let one short job outweigh all others. */
    private static final double SHORTEST_RUN_MILLIS = 10_000;

    private final List<String> names;
    private final List<DoubleStream.Builder> seconds;
    private final double[] slowdowns;

    WaitFigures(List<String> names) {
        this.names = names;
        seconds = Stream.generate(DoubleStream::builder).limit(names.size()).toList();
        slowdowns = new double[names.size()];
    }

    void add(int index, long waitMillis, long turnaroundMillis, long runMillis) {
        seconds.get(index).add(waitMillis / 1e3);
        slowdowns[index] += Math.max(1, turnaroundMillis / Math.max(SHORTEST_RUN_MILLIS, (double) runMillis));
    }

    /** Returns the figures of all jobs, and then of each group that has any; none without jobs. It can be asked once. */
    List<Simulation.Waits> finish() {
        List<double[]> byGroup =
                seconds.stream().map(waits -> waits.build().toArray()).toList();
        List<Simulation.Waits> groups = new ArrayList<>();
        double[] all = byGroup.stream().flatMapToDouble(Arrays::stream).toArray();
        add(groups, "all", all, Arrays.stream(slowdowns).sum());
        for (int index = 0; index < byGroup.size(); index++) {
            add(groups, names.get(index), byGroup.get(index), slowdowns[index]);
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
