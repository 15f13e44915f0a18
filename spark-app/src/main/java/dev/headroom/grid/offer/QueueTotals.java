package dev.headroom.grid.offer;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Message;
import dev.headroom.core.Sums;
import dev.headroom.core.Text;
import dev.headroom.core.TopList;
import dev.headroom.core.Warning;
import dev.headroom.distributed.Summary;
import dev.headroom.grid.workload.WorkloadPools;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What the runs to replay have in common, and what their records lack. */
final class QueueTotals implements Summary<QueuedRun, QueueTotals> {
    private static final long serialVersionUID = 1L;

    enum Figure {
        RUNS,
        WAIT_RECORDED,
        LIMITED,
        OUTRAN_LIMIT,
        IDLENESS_KNOWN,
        HOURS,
        IDLE_KILOWATT_HOURS,
        PAUSABLE_HOURS,
        CAPPABLE_HOURS,
        SPANNING_HOURS,
        MEASURED_HOURS,
        MODELLED_HOURS,
        ASSUMED_HOURS,
        /** No other figure counts the runs that are in no pool. */
        UNPOOLED_RUNS,
        UNPOOLED_HOURS
    }

    private final Sums<Figure> sums = new Sums<>(Figure.class);

    private final Map<Integer, Sums<Figure>> byPool = new HashMap<>();
    private final TopList<String> unpooledIds = TopList.names(Warning.EXAMPLES_KEPT);

    @Override
    public void add(QueuedRun run) {
        double hours = run.size() * run.workMillis() / 3.6e6;
        if (run.pool() == WorkloadPools.NO_POOL) {
            sums.add(Figure.UNPOOLED_RUNS, 1);
            sums.add(Figure.UNPOOLED_HOURS, hours);
            unpooledIds.add(run.jobId());
            return;
        }
        of(run.pool()).add(Figure.HOURS, hours);
        of(run.pool()).add(Figure.IDLE_KILOWATT_HOURS, run.power().idle() * run.workMillis() / 3.6e6);
        sums.add(Figure.RUNS, 1);
        sums.add(Figure.WAIT_RECORDED, run.recordedWaitMillis() == null ? 0 : 1);
        sums.add(Figure.SPANNING_HOURS, run.spansNodes() ? hours : 0);
        sums.add(Figure.LIMITED, run.limitMillis() == null ? 0 : 1);
        sums.add(Figure.OUTRAN_LIMIT, run.limitMillis() != null && run.limitMillis() < run.workMillis() ? 1 : 0);
        sums.add(Figure.IDLENESS_KNOWN, run.slack().idle() == null ? 0 : 1);
        sums.add(Figure.HOURS, hours);
        sums.add(Figure.IDLE_KILOWATT_HOURS, run.power().idle() * run.workMillis() / 3.6e6);
        sums.add(Figure.PAUSABLE_HOURS, run.pausable() ? hours : 0);
        sums.add(Figure.CAPPABLE_HOURS, run.power().curve() == null ? 0 : hours);
        sums.add(
                switch (run.power().origin()) {
                    case MEASURED -> Figure.MEASURED_HOURS;
                    case MODELLED -> Figure.MODELLED_HOURS;
                    case ASSUMED -> Figure.ASSUMED_HOURS;
                },
                hours);
    }

    @Override
    public void merge(QueueTotals other) {
        sums.merge(other.sums);
        other.byPool.forEach((pool, theirs) -> of(pool).merge(theirs));
        unpooledIds.merge(other.unpooledIds);
    }

    private Sums<Figure> of(int pool) {
        return byPool.computeIfAbsent(pool, any -> new Sums<>(Figure.class));
    }

    /** Returns the warning about the runs that are in no pool, if there are any. */
    Optional<Warning> unpooled() {
        return unpooledIds.toList().stream()
                .map(id -> SimulationWarning.SIMULATE_JOBS_IN_NO_POOL
                        .of(Text.amount(sums.of(Figure.UNPOOLED_HOURS)))
                        .example(Message.job(id)))
                .reduce(Warning::plus)
                .map(warning -> warning.times(count(Figure.UNPOOLED_RUNS)));
    }

    /** Returns the idle draw of one device of a pool. A pool without jobs gets the cluster's mean. */
    double idleKilowatts(int pool) {
        return requireNonNullElse(
                of(pool).ratio(Figure.IDLE_KILOWATT_HOURS, Figure.HOURS), perHour(Figure.IDLE_KILOWATT_HOURS));
    }

    long count(Figure figure) {
        return sums.count(figure);
    }

    /** For each hour of a device. */
    double perHour(Figure figure) {
        return requireNonNullElse(sums.ratio(figure, Figure.HOURS), 0.0);
    }
}
