package dev.headroom.grid.offer;

import dev.headroom.fleet.StepCurve;
import dev.headroom.grid.replay.Promise;
import dev.headroom.grid.replay.Replay;
import dev.headroom.grid.replay.ReplayListener;
import dev.headroom.grid.replay.ReplayPool;
import dev.headroom.grid.replay.policy.ClusterView;
import dev.headroom.grid.replay.policy.CommitmentKeeper;
import dev.headroom.grid.replay.policy.EasyQueue;
import dev.headroom.grid.replay.policy.FifoQueue;
import dev.headroom.grid.replay.policy.FirstFitQueue;
import dev.headroom.grid.replay.policy.JobQueue;
import dev.headroom.grid.replay.policy.Responder;
import dev.headroom.grid.replay.policy.Throttle;
import dev.headroom.model.Span;
import dev.headroom.result.Simulation;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What all the replays of one simulation share.
 *
 * @param schedulers of each pool, and {@code sizes} in the same order
 * @param kilowatts whether calls count power, and not devices
 * @param window the figures about jobs are of those submitted in it
 */
record ReplayTerms(
        List<Simulation.Scheduler> schedulers,
        List<StepCurve> sizes,
        long assumedLimitMillis,
        Promise promise,
        long longestCallMillis,
        boolean kilowatts,
        boolean mayPause,
        boolean mayCap,
        CapCurves curves,
        Span window)
        implements Serializable {

    ReplayTerms under(List<Simulation.Scheduler> others) {
        return new ReplayTerms(
                others,
                sizes,
                assumedLimitMillis,
                promise,
                longestCallMillis,
                kilowatts,
                mayPause,
                mayCap,
                curves,
                window);
    }

    /** Returns empty pools for one replay. */
    List<ReplayPool<SimulatedJob>> pools() {
        return pools(sizes);
    }

    List<ReplayPool<SimulatedJob>> pools(List<StepCurve> changedSizes) {
        return IntStream.range(0, sizes.size())
                .mapToObj(pool -> new ReplayPool<>(changedSizes.get(pool), queue(schedulers.get(pool))))
                .toList();
    }

    private static JobQueue<SimulatedJob> queue(Simulation.Scheduler scheduler) {
        return switch (scheduler) {
            case FIFO -> new FifoQueue<>();
            case EASY -> new EasyQueue<>();
            case FIRST_FIT -> new FirstFitQueue<>();
        };
    }

    /** With its load in the unit of the commitment. */
    SimulatedJob job(QueuedRun.Placed placed) {
        QueuedRun run = placed.run();
        if (kilowatts) {
            return job(placed, run.power(), mayCap);
        }
        QueuedRun.Power devices =
                new QueuedRun.Power(run.size(), 0, run.size(), null, run.power().origin());
        return job(placed, devices, false);
    }

    /** A job that outran its limit is planned with its run time; one without a limit gives nothing away. */
    SimulatedJob job(QueuedRun.Placed placed, QueuedRun.Power power, boolean cappable) {
        QueuedRun run = placed.run();
        return new SimulatedJob(
                placed,
                run.size(),
                run.pausable(),
                run.workMillis(),
                run.limitMillis() == null ? assumedLimitMillis : Math.max(run.limitMillis(), run.workMillis()),
                power,
                cappable && power.curve() != null && power.leastAboveIdle() < power.aboveIdle()
                        ? curves.get(power.curve())
                        : null);
    }

    Replay<SimulatedJob> replay(List<Span> calls, double commitment, ReplayListener<SimulatedJob> listener) {
        Responder keeper = new CommitmentKeeper(commitment, longestCallMillis, mayPause);
        return new Replay<>(pools(), calls, keeper, promise, listener);
    }

    /** The time that a job loses by one pause or cap. */
    double lostMillis(Throttle throttle, Span span) {
        return span.millis() * (1 - throttle.speed()) + (throttle.pauses() ? promise.pauseCostMillis() : 0);
    }

    static boolean meets(double commitment, double loadBefore, double highestLoad) {
        return loadBefore - highestLoad >= commitment - 2 * ClusterView.TOLERANCE;
    }
}
