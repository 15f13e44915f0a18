package dev.headroom.grid.offer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Message;
import dev.headroom.core.Text;
import dev.headroom.core.Warning;
import dev.headroom.core.Wording;
import dev.headroom.grid.offer.QueueTotals.Figure;
import dev.headroom.grid.replay.Promise;
import dev.headroom.grid.workload.CallSource;
import dev.headroom.grid.workload.ClusterWorkload;
import dev.headroom.grid.workload.WorkloadWarning;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Provenance;
import dev.headroom.model.Span;
import dev.headroom.model.TraceWarning;
import dev.headroom.model.TraceWarnings;
import dev.headroom.result.FlexStudy;
import dev.headroom.result.Offer;
import dev.headroom.result.Simulation;
import dev.headroom.store.OutsideTotals;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What must be said beside a simulation's figures, gathered as they are worked out. */
final class SimulationCaveats {
    private static final double NOTABLE_WAIT_RATIO = 1.5;
    private static final double NOTABLE_WAIT_SECONDS = 60;
    private static final double NEARLY_ALL = 0.99;

    private final SimulationSettings rules;
    private final ClusterWorkload cluster;
    private final ReplayTerms terms;
    private final QueueTotals totals;
    private final Set<String> assumptions = new LinkedHashSet<>();
    private final Set<Warning> warnings = new LinkedHashSet<>();
    private final Wording wording;

    SimulationCaveats(
            SimulationSettings rules, ClusterWorkload cluster, ReplayTerms terms, QueueTotals totals, Wording wording) {
        this.wording = wording;
        this.rules = rules;
        this.cluster = cluster;
        this.terms = terms;
        this.totals = totals;
        assumptions.add("A replay is not the real scheduler: it sees no priorities, reservations or node shapes, and"
                + " users submit what they did whatever their waits.");
    }

    List<String> assumptions(GivenFiles given) {
        return Stream.concat(assumptions.stream(), given.assumptions().stream().map(wording::of))
                .toList();
    }

    List<Warning> warnings(
            Provenance provenance, JobSelection selection, OutsideTotals outside, List<Warning> aboutPools) {
        List<Warning> all = new ArrayList<>();
        if (provenance.relativeTimes()) {
            all.add(TraceWarning.RELATIVE_TIMES.of());
        }
        if (!selection.states().isEmpty()) {
            all.add(WorkloadWarning.STATES_COUNT_AS_FREE.of("shortens waits"));
        }
        all.addAll(outside.warnings(provenance, "That work is replayed, but no offer rests on it."));
        all.addAll(aboutPools);
        all.addAll(warnings);
        return TraceWarnings.chosen(provenance, selection, all);
    }

    /** Warns of each pool whose replay is far from its records, and says what was assumed where it has none. */
    void fits(List<Simulation.PoolFit> fits) {
        for (Simulation.PoolFit fit : fits) {
            if (Boolean.FALSE.equals(fit.fits()) && fits.size() > 1) {
                warnings.add(SimulationWarning.SIMULATE_POOL_UNFIT.of(
                        Message.quoted(fit.name()),
                        Text.duration(requireNonNull(fit.replayedMeanSeconds())),
                        Text.duration(requireNonNull(fit.recordedMeanSeconds()))));
            }
            if (fit.fitted()) {
                assumptions.add(
                        "Each pool has the scheduler that fits its recorded waits best. It is chosen on those same waits, so the fit is a best case.");
            }
        }
    }

    void baseline(ScenarioExperiment.Outcome baseline) {
        totals.unpooled().ifPresent(warnings::add);
        long runs = totals.count(Figure.RUNS);
        long unlimited = runs - totals.count(Figure.LIMITED);
        if (terms.schedulers().contains(Simulation.Scheduler.EASY) && unlimited > 0) {
            warnings.add(SimulationWarning.SIMULATE_ASSUMED_LIMIT
                    .of(Text.duration(terms.assumedLimitMillis() / 1e3))
                    .times(unlimited));
        }
        if (terms.schedulers().contains(Simulation.Scheduler.EASY) && totals.count(Figure.OUTRAN_LIMIT) > 0) {
            assumptions.add("Backfill knows the run time of " + Text.count(totals.count(Figure.OUTRAN_LIMIT), "job")
                    + " that outran the limit.");
        }
        long incomplete = cluster.runs() - runs - totals.count(Figure.UNPOOLED_RUNS);
        if (terms.window().to() == Long.MAX_VALUE && incomplete > 0) {
            warnings.add(SimulationWarning.SIMULATE_INCOMPLETE_JOBS.of().times(incomplete));
        }
        if (baseline.figures().setAside() > 0) {
            warnings.add(SimulationWarning.SIMULATE_OVERSIZE_JOBS
                    .of()
                    .times(baseline.figures().setAside()));
        }
        Simulation.Waits recorded = baseline.recorded();
        double replayed = requireNonNull(baseline.figures().waits()).meanSeconds();
        if (recorded == null) {
            warnings.add(SimulationWarning.SIMULATE_NO_WAITS.of());
        } else if (Math.max(replayed, recorded.meanSeconds())
                > NOTABLE_WAIT_RATIO * Math.min(replayed, recorded.meanSeconds()) + NOTABLE_WAIT_SECONDS) {
            warnings.add(SimulationWarning.SIMULATE_WAITS_DIFFER.of(
                    Text.duration(replayed), Text.duration(recorded.meanSeconds())));
        }
        if (cluster.watts() != null) {
            assumptions.add("A job draws its mean power throughout, and every installed device at least idle power.");
        }
        if (cluster.watts() != null && totals.perHour(Figure.ASSUMED_HOURS) > 1 - NEARLY_ALL) {
            warnings.add(
                    SimulationWarning.SIMULATE_ASSUMED_POWER.of(Text.percent(totals.perHour(Figure.ASSUMED_HOURS))));
        }
    }

    void calls() {
        Promise promise = terms.promise();
        assumptions.add("The scheduler learns of a call when it starts. No job loses more than "
                + Text.percent(promise.maxDelay()) + " of the work it has done, a pause costs it "
                + Math.round(promise.pauseCostMillis() / 1e3) + " s more, and queues still pass delays on.");
        assumptions.add("Load falls the moment a call starts, and a call that can no longer be met is given up.");
        if (rules.calls().move()
                && (rules.calls().file() != null || rules.calls().signal() != null)) {
            assumptions.add("The calls were moved onto the trace's dates by whole weeks.");
        }
        if (rules.product().note() != null) {
            assumptions.add(requireNonNullElse(rules.product().name(), "The product") + ": "
                    + rules.product().note());
        }
        if (terms.mayPause() && cluster.unit() == FlexStudy.Unit.GPUS) {
            assumptions.add(
                    "A pause has not been tried on real GPUs, and may break a job that spans nodes. A job that does not record its nodes is taken to span them if it has more than "
                            + Text.number(rules.offer().nodeGpus()) + " GPUs (simulate.offer.node-gpus).");
        }
        if (terms.mayCap() && cluster.unit() == FlexStudy.Unit.GPUS) {
            caps();
        }
        if (totals.perHour(Figure.PAUSABLE_HOURS) == 0) {
            warnings.add(SimulationWarning.SIMULATE_NONE_PAUSABLE.of());
        }
    }

    private void caps() {
        double cappable = totals.perHour(Figure.CAPPABLE_HOURS);
        if (cappable > 0) {
            assumptions.add("What power caps save and cost is modelled from published medians (simulate.caps.curves),"
                    + " which make caps look cheap for heavy jobs; measure your own before relying on them.");
        }
        if (cappable < NEARLY_ALL) {
            warnings.add(SimulationWarning.SIMULATE_NO_CAP_CURVE.of(Text.percent(1 - cappable)));
        }
    }

    void recordedCalls(CallSource.Recorded source, List<Span> answered, Span period) {
        if (!source.move() && answered.size() < source.calls().size()) {
            warnings.add(SimulationWarning.SIMULATE_CALLS_OUTSIDE
                    .of()
                    .times(source.calls().size() - answered.size()));
        }
        long outside = answered.stream()
                .filter(call -> call.from() < period.from() || call.from() > period.to())
                .count();
        if (outside > 0) {
            warnings.add(SimulationWarning.SIMULATE_CALLS_AT_EDGES.of().times(outside));
        }
        longCalls(answered);
    }

    private void longCalls(List<Span> calls) {
        long longer = calls.stream()
                .filter(call -> call.millis() > terms.longestCallMillis())
                .count();
        if (longer > 0) {
            warnings.add(SimulationWarning.SIMULATE_LONG_CALLS.of(
                    Text.percent((double) longer / calls.size()), Text.duration(terms.longestCallMillis() / 1e3)));
        }
    }

    void offer(Offer offer, CallSource source, Span period) {
        if (source instanceof CallSource.Recorded recorded) {
            longCalls(recorded.calls());
            if (recorded.covered().millis() < period.millis() / 2) {
                warnings.add(SimulationWarning.SIMULATE_SHORT_RECORD.of(
                        Text.duration(recorded.covered().millis() / 1e3)));
            }
        }
        Double least = rules.product().leastKilowatts();
        if (least != null && terms.kilowatts() && offer.commitment() < least) {
            warnings.add(SimulationWarning.OFFER_BELOW_MINIMUM.of(least));
        }
        if (source instanceof CallSource.Rate rate
                && rules.product().name() != null
                && !rules.product().rateKnown()) {
            warnings.add(SimulationWarning.OFFER_RATE_ASSUMED.of(rate.perYear()));
        }
        if (offer.money() != null && rules.offer().penalty() == null) {
            assumptions.add(
                    wording.of(
                            Message.of(
                                    "A missed call forfeits its share of the year's price; {simulate.offer.penalty} gives the real one.")));
        }
    }

    void series(Message flag, long shiftMillis, double coverage) {
        if (shiftMillis != 0) {
            assumptions.add("The series of " + wording.of(flag) + " was moved " + (shiftMillis < 0 ? "back" : "on")
                    + " by " + Text.count(Math.abs(shiftMillis) / CallSource.WEEK_MILLIS, "week") + ".");
        }
        if (coverage < NEARLY_ALL) {
            warnings.add(SimulationWarning.SIMULATE_SHORT_SERIES.of(flag, Text.percent(coverage)));
        }
    }

    void whatIf(Scenario scenario, ScenarioExperiment.Outcome outcome, Simulation.Outcome baseline) {
        Message name = Message.of("Scenario {}", Message.quoted(scenario.name()));
        long setAside = outcome.figures().setAside() - baseline.setAside();
        if (setAside != 0) {
            warnings.add(SimulationWarning.WHAT_IF_OTHER_JOBS
                    .of(name, (setAside > 0 ? " fewer" : " more"))
                    .times(Math.abs(setAside)));
        }
        if (scenario.rightsize() == Scenario.Rightsize.ALL) {
            warnings.add(SimulationWarning.WHAT_IF_UPPER_BOUND.of());
        }
        if (scenario.rightsize() != null && outcome.changed() == 0) {
            warnings.add(SimulationWarning.WHAT_IF_NO_ADVICE.of(
                    name,
                    (scenario.rightsize() == Scenario.Rightsize.FIRM
                            ? "firm advice, which needs a figure for each GPU; right-size=all follows the rest."
                            : "advice, which needs measured utilization.")));
        }
        if (scenario.endIdleMinutes() != null) {
            long unknown = totals.count(Figure.RUNS) - totals.count(Figure.IDLENESS_KNOWN);
            assumptions.add(
                    "Ending idle jobs is an upper bound: of the pauses within a job's work, only the longest is known.");
            if (outcome.killed() > 0) {
                warnings.add(SimulationWarning.WHAT_IF_KILLS_WORK
                        .of(name, Text.number(outcome.workKilled()))
                        .times(outcome.killed()));
            }
            if (unknown > 0) {
                warnings.add(SimulationWarning.WHAT_IF_IDLE_UNKNOWN.of().times(unknown));
            }
        }
        if (scenario.capWatts() != null) {
            caps();
        }
    }
}
