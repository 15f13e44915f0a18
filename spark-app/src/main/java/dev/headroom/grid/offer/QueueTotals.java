package dev.headroom.grid.offer;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Sums;
import dev.headroom.distributed.Summary;

/** What the runs to replay have in common, and what their records lack. */
final class QueueTotals implements Summary<QueuedRun, QueueTotals> {
    private static final long serialVersionUID = 1L;

    enum Figure {
        RUNS,
        LIMITED,
        OUTRAN_LIMIT,
        IDLENESS_KNOWN,
        HOURS,
        IDLE_KILOWATT_HOURS,
        PAUSABLE_HOURS,
        CAPPABLE_HOURS,
        MEASURED_HOURS,
        MODELLED_HOURS,
        ASSUMED_HOURS
    }

    private final Sums<Figure> sums = new Sums<>(Figure.class);

    @Override
    public void add(QueuedRun run) {
        double hours = run.size() * run.workMillis() / 3.6e6;
        sums.add(Figure.RUNS, 1);
        sums.add(Figure.LIMITED, run.limitMillis() == null ? 0 : 1);
        sums.add(Figure.OUTRAN_LIMIT, run.limitMillis() != null && run.limitMillis() < run.workMillis() ? 1 : 0);
        sums.add(Figure.IDLENESS_KNOWN, run.slack().idleMillis() == null ? 0 : 1);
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
    }

    long count(Figure figure) {
        return sums.count(figure);
    }

    /** For each hour of a device. */
    double perHour(Figure figure) {
        return requireNonNullElse(sums.ratio(figure, Figure.HOURS), 0.0);
    }
}
