package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.efficiency.ScoredJob;
import dev.headroom.core.ExactSum;
import dev.headroom.core.Numbers;
import dev.headroom.core.Sums;
import dev.headroom.core.TopList;
import dev.headroom.fleet.Load;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Run;
import dev.headroom.model.Span;
import dev.headroom.result.Basis;
import dev.headroom.result.FleetUse;
import dev.headroom.result.JobScore;
import dev.headroom.store.CoveredPeriod;
import java.io.Serializable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sums over one pool's jobs. */
final class PoolTotals implements Serializable {
    private static final long serialVersionUID = 1L;

    static final int JOBS_NAMED = 10;

    enum Figure {
        JOBS,
        JOBS_WITH_HOURS,
        ALLOCATED,
        MEASURED,
        USED,
        PRICED,
        ALLOCATED_COST,
        PRICED_AND_MEASURED,
        UNUSED_COST,
        RUNS_WITHOUT_START
    }

    /** The jobs of one size that might move to another pool. */
    static final class Movable implements Serializable {
        private static final long serialVersionUID = 1L;

        private static final Comparator<FleetUse.MovableJob> BEST_FIRST = Comparator.comparing(
                        (FleetUse.MovableJob job) -> job.memoryShare() == null)
                .thenComparingDouble(job -> -job.gpuHours())
                .thenComparing(FleetUse.MovableJob::toString);

        final TopList<FleetUse.MovableJob> best =
                new TopList<>(JOBS_NAMED, (first, second) -> BEST_FIRST.compare(first, second));
        final ExactSum gpuHours = new ExactSum();
        long jobs;

        Movable merge(Movable other) {
            best.merge(other.best);
            gpuHours.add(other.gpuHours);
            jobs += other.jobs;
            return this;
        }
    }

    final Sums<Figure> sums = new Sums<>(Figure.class);
    final DurationPercentiles waits = new DurationPercentiles();
    final Load held = Load.hourly();
    final Load waiting = Load.hourly();
    private final Map<Long, Movable> movableByGpus = new HashMap<>();

    void add(ScoredJob scored, @Nullable Double perGpuHour, JobSelection selection, CoveredPeriod period) {
        Job job = scored.job();
        JobScore score = scored.score();
        boolean measured = score.gpuHoursUsed() != null && score.basis() != Basis.ASSUMED;
        double requested = measured ? score.gpuHoursRequested() : 0;
        double used = measured ? requireNonNull(score.gpuHoursUsed()) : 0;
        sums.add(Figure.JOBS, score.counted() ? 1 : 0);
        sums.add(Figure.JOBS_WITH_HOURS, score.gpuHoursAllocated() > 0 ? 1 : 0);
        sums.add(Figure.ALLOCATED, score.gpuHoursAllocated());
        sums.add(Figure.MEASURED, requested);
        sums.add(Figure.USED, used);
        if (perGpuHour != null) {
            sums.add(Figure.PRICED, score.gpuHoursAllocated());
            sums.add(Figure.ALLOCATED_COST, perGpuHour * score.gpuHoursAllocated());
            sums.add(Figure.PRICED_AND_MEASURED, requested);
            sums.add(Figure.UNUSED_COST, perGpuHour * (requested - used));
        }
        for (Run run : job.runs()) {
            sums.add(Figure.RUNS_WITHOUT_START, run.startTime() == null ? 1 : 0);
            selection.inside(run).ifPresent(span -> {
                // The hours of a suspended run are spread over the time between its ends.
                double gpus = run.gpuHours() * selection.share(run) / span.hours();
                period.partsOf(job, span).forEach(part -> held.add(part, gpus));
            });
        }
        Double wait = job.waitSeconds();
        if (wait != null && job.ran()) {
            if (score.counted()) {
                waits.add(wait);
            }
            if (wait > 0) {
                long start = requireNonNull(job.startTime()).toEpochMilli();
                period.partsOf(job, new Span(start - Math.round(1000 * wait), start))
                        .forEach(part -> waiting.add(part, job.gpus()));
            }
        }
    }

    /** Keeps the job if its working GPUs use little of their time and their memory. One that does no work should end instead. */
    void considerMoving(JobScore score, ImbalanceSettings rules) {
        if (score.utilization() == null
                || score.basis() == Basis.ASSUMED
                || score.nearZero()
                || score.gpuHoursAllocated() == 0) {
            return;
        }
        int seen = requireNonNullElse(score.measuredGpus(), 0);
        int working = seen - requireNonNullElse(score.idleGpus(), 0);
        double factor = working > 0 ? (double) seen / working : 1;
        double utilization = factor * score.utilization();
        Double memory = Numbers.product(score.memoryShare(), factor);
        if (!Numbers.below(rules.mostUtilization(), utilization)
                && (memory == null || !Numbers.below(rules.mostMemory(), memory))) {
            Movable movable = movable((long) Numbers.ceil(score.requestedGpus()));
            movable.jobs++;
            movable.gpuHours.add(score.gpuHoursAllocated());
            movable.best.add(new FleetUse.MovableJob(
                    score.jobId(),
                    score.jobName(),
                    score.user(),
                    score.requestedGpus(),
                    score.gpuHoursAllocated(),
                    utilization,
                    memory));
        }
    }

    private Movable movable(long gpus) {
        return movableByGpus.computeIfAbsent(gpus, any -> new Movable());
    }

    /** Returns the jobs that might move to a pool of this size. */
    Movable movableTo(double gpus) {
        Movable fitting = new Movable();
        movableByGpus.forEach((size, some) -> {
            if (size <= gpus) {
                fitting.merge(some);
            }
        });
        return fitting;
    }

    PoolTotals merge(PoolTotals other) {
        sums.merge(other.sums);
        waits.merge(other.waits);
        held.merge(other.held);
        waiting.merge(other.waiting);
        other.movableByGpus.forEach((gpus, some) -> movable(gpus).merge(some));
        return this;
    }
}
