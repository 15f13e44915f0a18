package dev.headroom.grid.workload;

import dev.headroom.core.Sums;
import dev.headroom.distributed.Summary;
import dev.headroom.model.Job;
import dev.headroom.model.Run;
import dev.headroom.model.Span;
import dev.headroom.result.FlexStudy.Unit;
import dev.headroom.store.CoveredPeriod;
import java.io.Serializable;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A first look at the runs, from which the workloads are made. */
final class RunStatistics implements Summary<Job, RunStatistics> {
    private static final long serialVersionUID = 1L;

    private final Map<ClusterWorkload.Key, Group> groups = new HashMap<>();
    private final transient CoveredPeriod period;

    RunStatistics(CoveredPeriod period) {
        this.period = period;
    }

    private enum Figure {
        SECONDS,
        STARTED_SECONDS,
        MEASURED_HOURS,
        USED_HOURS
    }

    /** The GPU runs, or the CPU-only runs, of one cluster. */
    static final class Group implements Serializable {
        private static final long serialVersionUID = 1L;

        final ClusterWorkload.Key key;
        final Set<Unit> units = EnumSet.noneOf(Unit.class);
        long runs;
        boolean measured;
        long firstSubmitMillis = Long.MAX_VALUE;
        long lastSubmitMillis = Long.MIN_VALUE;
        private final Sums<Figure> sums = new Sums<>(Figure.class);

        private Group(ClusterWorkload.Key key) {
            this.key = key;
        }

        private void add(Run run, @Nullable RunTiming timing, Span arrivals) {
            runs++;
            measured |= run.mean() != null || run.peak() != null;
            sums.add(Figure.SECONDS, run.seconds());
            for (Unit unit : Unit.values()) {
                if (size(run, unit) > 0) {
                    units.add(unit);
                }
            }
            if (timing != null) {
                long submit = Math.max(timing.submitMillis(), arrivals.from());
                firstSubmitMillis = Math.min(firstSubmitMillis, submit);
                lastSubmitMillis = submit > arrivals.to() ? lastSubmitMillis : Math.max(lastSubmitMillis, submit);
                sums.add(Figure.STARTED_SECONDS, timing.startMillis() == null ? 0 : run.seconds());
            }
            if (run.mean() != null) {
                sums.add(Figure.MEASURED_HOURS, run.gpuHours());
                sums.add(Figure.USED_HOURS, run.gpuHours() * run.mean().utilization());
            }
        }

        private void merge(Group other) {
            runs += other.runs;
            measured |= other.measured;
            units.addAll(other.units);
            firstSubmitMillis = Math.min(firstSubmitMillis, other.firstSubmitMillis);
            lastSubmitMillis = Math.max(lastSubmitMillis, other.lastSubmitMillis);
            sums.merge(other.sums);
        }

        boolean timed() {
            return firstSubmitMillis <= lastSubmitMillis;
        }

        /** The share of the run time that has a recorded start. */
        double startedShare() {
            return sums.of(Figure.STARTED_SECONDS) / sums.of(Figure.SECONDS);
        }

        @Nullable
        Double utilization() {
            return sums.ratio(Figure.USED_HOURS, Figure.MEASURED_HOURS);
        }
    }

    /** 0 where it is not known. */
    static double size(Run run, Unit unit) {
        Double size = switch (unit) {
            case GPUS -> Double.valueOf(run.gpus());
            case NODES -> run.nodes();
            case CPUS -> run.cpus();
            case KILOWATTS -> null;
        };
        return size == null ? 0 : size;
    }

    @Override
    public void add(Job job) {
        Span arrivals = period.arrivals(job.cluster(), job.gpuJob());
        for (int index = 0; index < job.runs().size(); index++) {
            groups.computeIfAbsent(ClusterWorkload.Key.of(job), Group::new)
                    .add(job.runs().get(index), RunTiming.of(job, index), arrivals);
        }
    }

    @Override
    public void merge(RunStatistics other) {
        other.groups.forEach(
                (key, group) -> groups.computeIfAbsent(key, Group::new).merge(group));
    }

    /** GPU before CPU, then by name. */
    List<Group> groups() {
        return groups.values().stream()
                .sorted(Comparator.<Group, Boolean>comparing(group -> !group.key.gpu())
                        .thenComparing(group -> group.key.cluster()))
                .toList();
    }

    boolean hasGpuJobs(String cluster) {
        return groups.containsKey(new ClusterWorkload.Key(cluster, true));
    }
}
