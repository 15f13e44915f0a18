package dev.headroom.grid.offer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.fleet.Pool;
import dev.headroom.grid.replay.Replay;
import dev.headroom.grid.replay.ReplayListener;
import dev.headroom.model.Span;
import dev.headroom.result.Simulation;
import dev.headroom.result.Simulation.Scheduler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Replays each pool under each scheduler, and takes the one whose mean wait is nearest to the recorded one. */
final class SchedulerFit {
    /** A real scheduler takes about this long to start a job that fits, so smaller differences mean nothing. */
    private static final double SLACK_SECONDS = 60;

    private static final double FITTING_FACTOR = 2;
    private static final double RECORDS_NEEDED = 0.5;
    private static final List<Scheduler> SCHEDULERS = List.of(Scheduler.values());

    /** One for each scheduler, or none where no wait is recorded. */
    private final List<Outcome> outcomes;

    private final @Nullable Scheduler given;
    private final Scheduler usual;

    /** The waits of one pool. Both sums are over the jobs that have a recorded wait. */
    record PoolWaits(long jobs, long recordedJobs, double recordedSeconds, double replayedSeconds) {
        boolean recorded() {
            return recordedJobs > 0 && recordedJobs >= RECORDS_NEEDED * jobs;
        }

        double recordedMean() {
            return recordedSeconds / recordedJobs;
        }

        double replayedMean() {
            return replayedSeconds / recordedJobs;
        }

        /** Returns how many times longer one mean is than the other. */
        double factor() {
            return (Math.max(recordedMean(), replayedMean()) + SLACK_SECONDS)
                    / (Math.min(recordedMean(), replayedMean()) + SLACK_SECONDS);
        }
    }

    record Outcome(List<PoolWaits> pools) {}

    private record Candidate(ReplayTerms terms) implements RunQueue.Experiment<Outcome> {
        @Override
        public RunQueue.Feed<Outcome> start() {
            List<PoolWaits> pools =
                    new ArrayList<>(Collections.nCopies(terms.sizes().size(), new PoolWaits(0, 0, 0, 0)));
            Replay<SimulatedJob> replay = new Replay<>(terms.pools(), new ReplayListener<>() {
                @Override
                public void started(SimulatedJob job, long millis) {
                    if (job.submitMillis() >= terms.window().from()) {
                        PoolWaits sum = pools.get(job.pool());
                        Long wait = job.run().recordedWaitMillis();
                        pools.set(
                                job.pool(),
                                wait == null
                                        ? new PoolWaits(
                                                sum.jobs + 1,
                                                sum.recordedJobs,
                                                sum.recordedSeconds,
                                                sum.replayedSeconds)
                                        : new PoolWaits(
                                                sum.jobs + 1,
                                                sum.recordedJobs + 1,
                                                sum.recordedSeconds + wait / 1e3,
                                                sum.replayedSeconds + (millis - job.submitMillis()) / 1e3));
                    }
                }
            });
            return new RunQueue.Feed<>(replay, terms::job, () -> new Outcome(pools));
        }
    }

    /**
     * @param given the user's scheduler, which holds however it fits
     * @param usual for a cluster without recorded waits
     */
    SchedulerFit(RunQueue queue, ReplayTerms terms, boolean anyRecorded, @Nullable Scheduler given, Scheduler usual) {
        this.given = given;
        this.usual = usual;
        outcomes = !anyRecorded
                ? List.of()
                : queue.run(
                        Outcome.class,
                        SCHEDULERS.stream()
                                .map(scheduler -> new Candidate(terms.under(
                                        Collections.nCopies(terms.sizes().size(), scheduler))))
                                .toList());
    }

    List<Simulation.PoolFit> of(List<Pool> pools, Span period) {
        return IntStream.range(0, pools.size())
                .mapToObj(index -> of(index, pools.get(index), period))
                .toList();
    }

    private Simulation.PoolFit of(int index, Pool pool, Span period) {
        double size = requireNonNull(pool.size()).mean(period);
        if (outcomes.isEmpty() || !waits(usual, index).recorded()) {
            return new Simulation.PoolFit(
                    pool.name(),
                    size,
                    pool.sizeOrigin(),
                    requireNonNullElse(given, usual),
                    false,
                    null,
                    null,
                    null,
                    List.of());
        }
        // A pool in which nobody waits fits every scheduler, and gets the one that fits the whole cluster best.
        Scheduler chosen = given != null
                ? given
                : Collections.min(
                        SCHEDULERS,
                        Comparator.<Scheduler>comparingDouble(
                                        scheduler -> waits(scheduler, index).factor())
                                .thenComparingDouble(this::clusterError)
                                .thenComparing(scheduler -> scheduler != usual));
        PoolWaits own = waits(chosen, index);
        return new Simulation.PoolFit(
                pool.name(),
                size,
                pool.sizeOrigin(),
                chosen,
                given == null,
                own.recordedMean(),
                own.replayedMean(),
                own.factor() <= FITTING_FACTOR,
                SCHEDULERS.stream()
                        .filter(scheduler -> waits(scheduler, index).recorded())
                        .map(scheduler -> new Simulation.SchedulerWait(
                                scheduler, waits(scheduler, index).replayedMean()))
                        .toList());
    }

    private PoolWaits waits(Scheduler scheduler, int pool) {
        return outcomes.get(SCHEDULERS.indexOf(scheduler)).pools.get(pool);
    }

    private double clusterError(Scheduler scheduler) {
        return outcomes.get(SCHEDULERS.indexOf(scheduler)).pools.stream()
                .mapToDouble(pool -> Math.abs(pool.replayedSeconds - pool.recordedSeconds))
                .sum();
    }
}
