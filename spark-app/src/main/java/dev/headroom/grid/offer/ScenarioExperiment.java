package dev.headroom.grid.offer;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.fleet.Load;
import dev.headroom.fleet.StepCurve;
import dev.headroom.grid.replay.Promise;
import dev.headroom.grid.replay.Replay;
import dev.headroom.grid.replay.ReplayListener;
import dev.headroom.grid.replay.policy.Responder;
import dev.headroom.grid.replay.policy.SignalFollower;
import dev.headroom.model.Span;
import dev.headroom.result.Bill;
import dev.headroom.result.Simulation;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The replay of one scenario, or of the baseline, without calls. */
record ScenarioExperiment(ReplayTerms terms, EnergyTerms energy, List<String> poolNames, Scenario scenario)
        implements RunQueue.Experiment<ScenarioExperiment.Outcome> {
    private static final int MOST_PERIODS = 400;
    private static final long SHORTEST_PERIOD_MILLIS = 60_000;

    /**
     * @param ran the runs in and before the window
     * @param freed what the changed jobs no longer hold
     * @param killed the runs that an idle timeout would have ended before their work, {@code workKilled}, was done
     * @param active from the first submission to the last end
     * @param timeline in the unit of the commitment
     */
    record Outcome(
            Simulation.Outcome figures,
            long ran,
            long changed,
            PricedHours freed,
            long killed,
            double workKilled,
            Span active,
            Simulation.@Nullable Waits recorded,
            List<Simulation.Load> timeline) {}

    @Override
    public RunQueue.Feed<Outcome> start() {
        Tally tally = new Tally();
        Responder follower = new SignalFollower(scenario.capWatts());
        Replay<SimulatedJob> replay =
                new Replay<>(terms.pools(tally.sizes), energy.dearTimes(scenario), follower, Promise.NONE, tally);
        return new RunQueue.Feed<>(replay, this::job, tally::outcome);
    }

    private SimulatedJob job(QueuedRun.Placed placed) {
        SimulatedJob job = terms.job(placed, placed.run().power(), true);
        RunSlack slack = placed.run().slack();
        if (scenario.rightsize() != null) {
            job = job.resized(scenario.rightsize() == Scenario.Rightsize.FIRM ? slack.firmSize() : slack.advisedSize());
        }
        if (scenario.endIdleMinutes() != null) {
            job = job.endedWhenIdleFor(Math.round(60_000 * scenario.endIdleMinutes()));
        }
        return scenario.capWatts() == null || scenario.followsSignal() ? job : job.cappedAt(scenario.capWatts());
    }

    private final class Tally implements ReplayListener<SimulatedJob> {
        private final List<StepCurve> sizes = IntStream.range(0, poolNames.size())
                .mapToObj(pool -> terms.sizes()
                        .get(pool)
                        .plus(poolNames.get(pool).equals(scenario.pool()) ? scenario.addedDevices() : 0))
                .toList();
        private final Span period = energy.period();
        private final double idleKilowatts = requireNonNullElse(energy.idleKilowatts(), 0.0);
        private final EnergyTerms.Bill bill = energy.new Bill();
        private final WaitFigures waits = new WaitFigures(JobClasses.SIZES.names());
        private final WaitFigures waitsByPool = new WaitFigures(poolNames);
        private final WaitFigures recorded = new WaitFigures(poolNames);
        private final long width = Math.max(SHORTEST_PERIOD_MILLIS, 1000 * (1 + period.millis() / 1000 / MOST_PERIODS));
        private final Load timeline = new Load(period, width);
        private final boolean baseline = scenario.equals(Scenario.BASELINE);
        private PricedHours freed = PricedHours.NONE;
        private double heldMillis;
        private long ran;
        private long changed;
        private long killed;
        private double workKilled;
        private long setAside;
        private long firstSubmit = period.from();
        private long lastEnd = period.from();

        @Override
        public void ended(SimulatedJob job, long start, long end) {
            QueuedRun run = job.run();
            ran++;
            firstSubmit = Math.min(firstSubmit, run.submitMillis());
            lastEnd = Math.max(lastEnd, end);
            if (run.submitMillis() < terms.window().from()) {
                return;
            }
            changed += job.size() != run.size() || job.workMillis() != run.workMillis() ? 1 : 0;
            freed = freed.plus(
                    (run.size() * run.workMillis() - job.size() * job.workMillis()) / 3.6e6, run.perGpuHour());
            Double lost = scenario.endIdleMinutes() == null
                    ? null
                    : run.slack().workKilledBy(Math.round(60_000 * scenario.endIdleMinutes()));
            if (lost != null) {
                killed++;
                workKilled += lost;
            }
            long work = Math.min(run.workMillis(), job.workMillis());
            // Jobs stay in their recorded size class, so that each class compares like with like.
            waits.add(JobClasses.SIZES.of(run.size()), start - run.submitMillis(), end - run.submitMillis(), work);
            waitsByPool.add(run.pool(), start - run.submitMillis(), end - run.submitMillis(), work);
            Long wait = run.recordedWaitMillis();
            if (wait != null && baseline) {
                recorded.add(run.pool(), wait, wait + run.workMillis(), run.workMillis());
            }
        }

        @Override
        public void setAside(SimulatedJob job) {
            setAside++;
        }

        /** Work that is pushed past the period's end still counts, or a delay would look like a saving. */
        @Override
        public void stood(long from, long to, double held, double load) {
            long start = Math.max(from, period.from());
            bill.add(start, to, load);
            bill.add(Math.max(from, period.to()), to, held * idleKilowatts);
            heldMillis += held * Math.max(0, Math.min(to, period.to()) - start);
            if (baseline) {
                timeline.add(new Span(from, to), terms.kilowatts() ? load : held);
            }
        }

        Outcome outcome() {
            bill.addIdle(energy.spare(), idleKilowatts);
            for (int pool = 0; pool < sizes.size(); pool++) {
                bill.addIdle(sizes.get(pool), energy.idleKilowattsByPool().get(pool));
            }
            double installed =
                    sizes.stream().reduce(energy.spare(), StepCurve::plus).mean(period);
            StepCurve load = timeline.curve();
            List<Simulation.Waits> groups = waits.finish();
            return new Outcome(
                    new Simulation.Outcome(
                            Numbers.tidy(installed),
                            Numbers.ratio(heldMillis, installed * period.millis()),
                            setAside,
                            groups.stream().findFirst().orElse(null),
                            groups.stream().skip(1).toList(),
                            waitsByPool.finish().stream().skip(1).toList(),
                            bill.kwh(),
                            bill.money(),
                            bill.kilograms()),
                    ran,
                    changed,
                    freed,
                    killed,
                    Numbers.tidy(workKilled),
                    new Span(firstSubmit, lastEnd),
                    recorded.finish().stream().findFirst().orElse(null),
                    LongStream.iterate(period.from(), start -> baseline && start < period.to(), start -> start + width)
                            .mapToObj(start -> new Simulation.Load(Instant.ofEpochMilli(start), load.at(start)))
                            .toList());
        }
    }

    static Simulation.Ratios ratios(Simulation.Outcome changed, Simulation.Outcome baseline) {
        Simulation.Waits after = changed.waits();
        Simulation.Waits before = baseline.waits();
        Function<Function<Simulation.Waits, Double>, @Nullable Double> ofWaits =
                figure -> after == null || before == null ? null : ratio(figure.apply(after), figure.apply(before));
        return new Simulation.Ratios(
                ratio(changed.occupancy(), baseline.occupancy()),
                ofWaits.apply(Simulation.Waits::meanSeconds),
                ofWaits.apply(Simulation.Waits::medianSeconds),
                ofWaits.apply(Simulation.Waits::p95Seconds),
                ofWaits.apply(Simulation.Waits::boundedSlowdown),
                ratio(changed.energyKwh(), baseline.energyKwh()),
                ratio(changed.cost(), baseline.cost()),
                ratio(changed.carbonKg(), baseline.carbonKg()));
    }

    private static @Nullable Double ratio(@Nullable Double changed, @Nullable Double baseline) {
        return changed == null || baseline == null ? null : Numbers.ratio(changed, baseline);
    }
}
