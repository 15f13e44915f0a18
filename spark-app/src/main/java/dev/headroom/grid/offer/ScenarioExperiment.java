package dev.headroom.grid.offer;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.grid.replay.Promise;
import dev.headroom.grid.replay.Replay;
import dev.headroom.grid.replay.ReplayListener;
import dev.headroom.grid.replay.policy.Responder;
import dev.headroom.grid.replay.policy.SignalFollower;
import dev.headroom.grid.study.CapacityCurve;
import dev.headroom.model.Span;
import dev.headroom.result.Simulation;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The replay of one scenario, or of the baseline, without calls. */
record ScenarioExperiment(ReplayTerms terms, EnergyTerms energy, Scenario scenario)
        implements RunQueue.Experiment<ScenarioExperiment.Outcome> {
    private static final int MOST_PERIODS = 400;
    private static final long SHORTEST_PERIOD_MILLIS = 60_000;

    /**
     * @param ran the runs in and before the window
     * @param active from the first submission to the last end
     * @param timeline in the unit of the commitment
     */
    record Outcome(
            Simulation.Outcome figures,
            long ran,
            long changed,
            Span active,
            Simulation.@Nullable Waits recorded,
            List<Simulation.Load> timeline) {}

    @Override
    public RunQueue.Feed<Outcome> start() {
        Tally tally = new Tally();
        Responder follower = new SignalFollower(scenario.capWatts());
        Replay<SimulatedJob> replay =
                new Replay<>(tally.capacity, terms.queue(), energy.dearTimes(scenario), follower, Promise.NONE, tally);
        return new RunQueue.Feed<>(replay, this::job, tally::outcome);
    }

    private SimulatedJob job(QueuedRun.Placed placed) {
        SimulatedJob job = terms.job(placed, placed.run().power(), true);
        QueuedRun.Slack slack = placed.run().slack();
        if (scenario.rightsize() != null) {
            job = job.resized(scenario.rightsize() == Scenario.Rightsize.FIRM ? slack.firmSize() : slack.advisedSize());
        }
        if (scenario.endIdleMinutes() != null) {
            job = job.endedWhenIdleFor(Math.round(60_000 * scenario.endIdleMinutes()));
        }
        return scenario.capWatts() == null || scenario.followsSignal() ? job : job.cappedAt(scenario.capWatts());
    }

    private final class Tally implements ReplayListener<SimulatedJob> {
        private final CapacityCurve capacity = terms.capacity().plus(scenario.addedDevices());
        private final Span period = energy.period();
        private final double idleKilowatts = requireNonNullElse(energy.idleKilowatts(), 0.0);
        private final EnergyTerms.Bill bill = energy.new Bill();
        private final WaitFigures waits = new WaitFigures();
        private final WaitFigures recorded = new WaitFigures();
        private final long width = Math.max(SHORTEST_PERIOD_MILLIS, 1000 * (1 + period.millis() / 1000 / MOST_PERIODS));
        private final double[] loadMillis = new double[(int) ((period.millis() - 1) / width) + 1];
        private double heldMillis;
        private long ran;
        private long changed;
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
            // Jobs stay in their recorded size class, so that each class compares like with like.
            waits.add(
                    run.size(),
                    start - run.submitMillis(),
                    end - run.submitMillis(),
                    Math.min(run.workMillis(), job.workMillis()));
            Long wait = run.recordedWaitMillis();
            if (wait != null && scenario.equals(Scenario.BASELINE)) {
                recorded.add(run.size(), wait, wait + run.workMillis(), run.workMillis());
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
            long end = Math.min(to, period.to());
            while (start < end) {
                int index = (int) ((start - period.from()) / width);
                long next = Math.min(end, period.from() + (index + 1) * width);
                loadMillis[index] += (terms.kilowatts() ? load : held) * (next - start);
                heldMillis += held * (next - start);
                start = next;
            }
        }

        Outcome outcome() {
            double installedMillis = 0;
            for (long from = period.from(); from < period.to(); from = capacity.nextChange(from)) {
                long to = Math.min(period.to(), capacity.nextChange(from));
                installedMillis += capacity.at(from) * (to - from);
                bill.add(from, to, capacity.at(from) * idleKilowatts);
            }
            List<Simulation.Waits> groups = waits.finish();
            return new Outcome(
                    new Simulation.Outcome(
                            Numbers.tidy(installedMillis / period.millis()),
                            Numbers.ratio(heldMillis, installedMillis),
                            setAside,
                            groups.stream().findFirst().orElse(null),
                            groups.stream().skip(1).toList(),
                            bill.kwh(),
                            bill.money(),
                            bill.kilograms()),
                    ran,
                    changed,
                    new Span(firstSubmit, lastEnd),
                    recorded.finish().stream().findFirst().orElse(null),
                    IntStream.range(0, loadMillis.length).mapToObj(this::load).toList());
        }

        private Simulation.Load load(int index) {
            long start = period.from() + index * width;
            return new Simulation.Load(
                    Instant.ofEpochMilli(start), loadMillis[index] / Math.min(width, period.to() - start));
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
