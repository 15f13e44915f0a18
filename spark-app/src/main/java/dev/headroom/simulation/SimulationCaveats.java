package dev.headroom.simulation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Text;
import dev.headroom.flex.ReplayedCluster;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Provenance;
import dev.headroom.model.Span;
import dev.headroom.result.FlexStudy;
import dev.headroom.result.Offer;
import dev.headroom.result.Simulation;
import dev.headroom.simulation.QueueTotals.Figure;
import dev.headroom.simulation.engine.Promise;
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
    private final ReplayedCluster cluster;
    private final ReplayTerms terms;
    private final QueueTotals totals;
    private final Set<String> assumptions = new LinkedHashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    SimulationCaveats(SimulationSettings rules, ReplayedCluster cluster, ReplayTerms terms, QueueTotals totals) {
        this.rules = rules;
        this.cluster = cluster;
        this.terms = terms;
        this.totals = totals;
        assumptions.add("A replay is not the real scheduler: it sees no priorities, reservations or node shapes, and"
                + " users submit what they did whatever their waits.");
    }

    List<String> assumptions(GivenFiles given) {
        return Stream.concat(assumptions.stream(), given.assumptions().stream()).toList();
    }

    List<String> warnings(Provenance provenance, JobSelection selection, OutsideTotals outside) {
        List<String> all = new ArrayList<>(provenance.warnings());
        if (provenance.relativeTimes()) {
            all.add("The trace's times count from an arbitrary origin, so its dates and hours are not real ones.");
        }
        if (!selection.states().isEmpty()) {
            all.add("The devices of jobs that select.states leaves out count as free, which shortens waits.");
        }
        all.addAll(outside.warnings(provenance, "That work is replayed, but no offer rests on it."));
        all.addAll(cluster.warnings());
        all.addAll(warnings);
        return all;
    }

    void baseline(ScenarioExperiment.Outcome baseline) {
        long runs = totals.count(Figure.RUNS);
        long unlimited = runs - totals.count(Figure.LIMITED);
        if (terms.scheduler() == Simulation.Scheduler.EASY && unlimited > 0) {
            warnings.add("Backfill assumes a time limit of " + Text.duration(terms.assumedLimitMillis() / 1e3) + " for "
                    + Text.count(unlimited, "job") + " without one (simulate.assumed-limit-hours).");
        }
        if (terms.scheduler() == Simulation.Scheduler.EASY && totals.count(Figure.OUTRAN_LIMIT) > 0) {
            assumptions.add("Backfill knows the run time of " + Text.count(totals.count(Figure.OUTRAN_LIMIT), "job")
                    + " that outran the limit.");
        }
        if (terms.window().to() == Long.MAX_VALUE && cluster.runs() > runs) {
            warnings.add("Left out " + Text.count(cluster.runs() - runs, "job") + " without a size or a time.");
        }
        if (baseline.figures().setAside() > 0) {
            warnings.add("Left out " + Text.count(baseline.figures().setAside(), "job")
                    + " larger than the cluster (see --capacity).");
        }
        Simulation.Waits recorded = baseline.recorded();
        double replayed = requireNonNull(baseline.figures().waits()).meanSeconds();
        if (recorded == null) {
            warnings.add("The records hold no waits, so nothing shows how near the replay is to the real queue.");
        } else if (Math.max(replayed, recorded.meanSeconds())
                > NOTABLE_WAIT_RATIO * Math.min(replayed, recorded.meanSeconds()) + NOTABLE_WAIT_SECONDS) {
            warnings.add("The replay's mean wait is " + Text.duration(replayed) + " where "
                    + Text.duration(recorded.meanSeconds())
                    + " was recorded; go by ratios, not by the replay's hours.");
        }
        if (cluster.watts() != null) {
            assumptions.add("A job draws its mean power throughout, and every installed device at least idle power.");
        }
        if (cluster.watts() != null && totals.perHour(Figure.ASSUMED_HOURS) > 1 - NEARLY_ALL) {
            warnings.add("The power of " + Text.percent(totals.perHour(Figure.ASSUMED_HOURS))
                    + " of the hours is assumed, for want of a measured utilization or a known model; see flex.power and"
                    + " energy.default-model.");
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
        if (terms.mayCap() && cluster.unit() == FlexStudy.Unit.GPUS) {
            caps();
        }
        if (totals.perHour(Figure.PAUSABLE_HOURS) == 0) {
            warnings.add("No job passes the filters under flex.pausable.");
        }
    }

    private void caps() {
        double cappable = totals.perHour(Figure.CAPPABLE_HOURS);
        if (cappable > 0) {
            assumptions.add("What power caps save and cost is modelled from published medians (simulate.caps.curves),"
                    + " which make caps look cheap for heavy jobs; measure your own before relying on them.");
        }
        if (cappable < NEARLY_ALL) {
            warnings.add("No cap curve is known for the GPUs of " + Text.percent(1 - cappable)
                    + " of the hours, so they are not capped; simulate.caps.default-curve lends them one.");
        }
    }

    void recordedCalls(CallSource.Recorded source, List<Span> answered, Span period) {
        if (!source.move() && answered.size() < source.calls().size()) {
            warnings.add("Passed over " + Text.count(source.calls().size() - answered.size(), "call")
                    + " outside the time that the records cover.");
        }
        long outside = answered.stream()
                .filter(call -> call.from() < period.from() || call.from() > period.to())
                .count();
        if (outside > 0) {
            warnings.add("The cluster may look too empty at " + Text.count(outside, "call")
                    + " outside the time in which jobs were being submitted.");
        }
        longCalls(answered);
    }

    private void longCalls(List<Span> calls) {
        long longer = calls.stream()
                .filter(call -> call.millis() > terms.longestCallMillis())
                .count();
        if (longer > 0) {
            warnings.add("Of the calls, " + Text.percent((double) longer / calls.size()) + " outlast the "
                    + Text.duration(terms.longestCallMillis() / 1e3)
                    + " that the scheduler plans for (simulate.calls.minutes); each is judged over its whole length.");
        }
    }

    void offer(Offer offer, CallSource source, Span period) {
        if (source instanceof CallSource.Recorded recorded) {
            longCalls(recorded.calls());
            if (recorded.covered().millis() < period.millis() / 2) {
                warnings.add("The record of calls spans only "
                        + Text.duration(recorded.covered().millis() / 1e3)
                        + ", so it says little of how often calls come, or of their cost in a year.");
            }
        }
        Double least = rules.product().leastKilowatts();
        if (least != null && terms.kilowatts() && offer.commitment() < least) {
            warnings.add("The product takes " + Text.number(least)
                    + " kW at least, so this size would have to be pooled by an aggregator.");
        }
        if (offer.ceiling() != null && offer.ceiling() < offer.commitment()) {
            warnings.add("The size is above the study's ceiling. The study has no caps, works in steps of "
                    + rules.flex().stepMinutes() + " minutes, lets no queue pass a delay on, and counts a draw only if"
                    + " all its calls are met.");
        }
        if (offer.money() != null && rules.offer().penalty() == null) {
            assumptions.add("A missed call forfeits its share of the year's price; --penalty gives the real one.");
        }
    }

    void noCeiling(String reason) {
        warnings.add("There is no ceiling from the flexibility study: " + reason + ".");
    }

    void series(String flag, long shiftMillis, double coverage) {
        if (shiftMillis != 0) {
            assumptions.add("The series of " + flag + " was moved " + (shiftMillis < 0 ? "back" : "on") + " by "
                    + Text.count(Math.abs(shiftMillis) / CallSource.WEEK_MILLIS, "week") + ".");
        }
        if (coverage < NEARLY_ALL) {
            warnings.add("The series of " + flag + " covers " + Text.percent(coverage)
                    + " of the period; its mean stands in for the rest.");
        }
    }

    void whatIf(Scenario scenario, ScenarioExperiment.Outcome outcome, Simulation.Outcome baseline) {
        String name = "Scenario " + Text.quote(scenario.name());
        long setAside = outcome.figures().setAside() - baseline.setAside();
        if (setAside != 0) {
            warnings.add(name + " runs " + Text.count(Math.abs(setAside), "job") + (setAside > 0 ? " fewer" : " more")
                    + " than the baseline, by whether they fit the cluster, so its ratios are not of the same jobs.");
        }
        if (scenario.rightsize() == Scenario.Rightsize.ALL) {
            warnings.add("Right-sizing on all advice is an upper bound: the jobs are taken to run no longer.");
        }
        if (scenario.rightsize() != null && outcome.changed() == 0) {
            warnings.add(name + " resizes no job: there is no "
                    + (scenario.rightsize() == Scenario.Rightsize.FIRM
                            ? "firm advice, which needs a figure for each GPU; right-size=all follows the rest."
                            : "advice, which needs measured utilization."));
        }
        if (scenario.endIdleMinutes() != null) {
            long unknown = totals.count(Figure.RUNS) - totals.count(Figure.IDLENESS_KNOWN);
            assumptions.add("Ending idle jobs is an upper bound: a job's longest idle stretch is taken to come last.");
            if (unknown > 0) {
                warnings.add("Idle time is unknown for " + Text.count(unknown, "job") + ", which no scenario ends.");
            }
        }
        if (scenario.capWatts() != null) {
            caps();
        }
    }
}
