package dev.headroom.flex.solver;

import dev.headroom.flex.solver.Workbench.Terms;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * The order in which bounds and searches run, and the work that each gets. A thorough solve starts as a fast one, so
 * it is never worse. Every stage is skipped once the schedule is close enough to the bound.
 */
final class Search {
    private static final long SEED = 1;

    /** The work of a fast solve, in job-steps: about 0.3 s. Small problems get less, and very large ones more. */
    private static final long FAST_WORK = 20_000_000;

    private static final long MIN_PASSES = 20;
    private static final long MAX_PASSES = 3000;
    private static final int THOROUGH_FACTOR = 25;
    private static final int MAX_STARTS = 12;

    /** With fewer steps of calls than this, a fast solve gets work in proportion. */
    private static final int FEW_CALLED_STEPS = 4;

    /** Each different weight takes a flow; past this many, flows are not worth it as a mere start. */
    private static final int MAX_FLOW_WEIGHTS = 16;

    private static final double FAST_GAP = 1e-3;
    private static final double THOROUGH_GAP = 1e-7;
    private static final double HEAT = 0.1;

    private final Problem problem;
    private final Objective objective;
    private final Incumbent incumbent;
    private final Workbench bench;
    private final PriceBound bounds;
    private final FirmSearch firm;
    private final long fastWork;

    /** The prices that have proved the lowest bound with free pauses and no cuts. */
    private Prices prices;

    /** The prices that the latest negotiation settled on. */
    private Prices guide;

    Search(Instance instance, Problem problem, Objective objective) {
        this.problem = problem;
        this.objective = objective;
        incumbent = new Incumbent(problem);
        bench = new Workbench(problem, new SplittableRandom(SEED));
        bounds = new PriceBound(problem);
        firm = new FirmSearch(instance, problem, incumbent, bench.random);
        fastWork = Math.max(MIN_PASSES * problem.jobSteps, Math.min(FAST_WORK, MAX_PASSES * problem.jobSteps));
        prices = new Prices(problem);
        guide = prices;
    }

    Incumbent run(Effort effort) {
        incumbent.acceptGap(FAST_GAP);
        if (!incumbent.goodEnough()) {
            relax();
            fast();
        }
        incumbent.acceptGap(THOROUGH_GAP);
        if (effort == Effort.THOROUGH && !incumbent.goodEnough()) {
            tightenBound();
            thorough();
        }
        return incumbent;
    }

    private boolean isFlow() {
        return problem.powerIsSize && Arrays.stream(problem.groups).allMatch(group -> group.length == 1);
    }

    private void relax() {
        boolean fewWeights = Arrays.stream(prices.power()).distinct().count() <= MAX_FLOW_WEIGHTS;
        if (isFlow() || (problem.powerIsSize && fewWeights)) {
            prices = FlowRelaxation.prices(problem);
        }
        if (!isFlow()) {
            FractionalRelaxation relaxation = new FractionalRelaxation(problem, prices);
            relaxation.converge(0.005, fastWork / 4);
            if (objective == Objective.SUM) {
                // Rarely needed: a sum's bound is promised to be within 5% of the relaxation's.
                relaxation.converge(0.03, 10 * fastWork);
            }
            prices = relaxation.best();
        }
        incumbent.limit(bounds.withFreePauses(prices));
        guide = prices;
    }

    private void fast() {
        long calledSteps =
                Arrays.stream(problem.groups).mapToLong(group -> group.length).sum();
        long work = fastWork * Math.min(calledSteps, FEW_CALLED_STEPS) / FEW_CALLED_STEPS;
        descend(0.5);
        negotiate(work / 2);
        if (!incumbent.goodEnough()) {
            incumbent.limit(bounds.withPreemptions(prices, work / 2));
        }
        if (objective == Objective.FIRM) {
            firm.refuteFloors(prices);
            firm.raiseFloor(6, work);
        }
        annealBest(work / 3);
    }

    private void tightenBound() {
        long cells = 10 * fastWork;
        incumbent.limit(bounds.withPreemptions(prices, cells));
        if (incumbent.goodEnough()) {
            return;
        }
        Negotiation market = new Negotiation(bench, prices);
        market.discoverPrices(2 * fastWork);
        incumbent.limit(bounds.withPreemptions(market.meanPrices(), cells));
        FractionalRelaxation relaxation = new FractionalRelaxation(problem, prices);
        relaxation.converge(1e-4, fastWork);
        prices = relaxation.best();
        relaxation.tighten(incumbent.value(), 3 * fastWork);
        incumbent.limit(bounds.withPreemptions(relaxation.best(), cells));
        if (objective == Objective.FIRM) {
            firm.refuteFloors(prices);
        }
    }

    private void thorough() {
        long work = THOROUGH_FACTOR * fastWork;
        if (objective == Objective.FIRM) {
            firm.raiseFloor(16, work * 2 / 3);
            work /= 3;
        }
        // A small problem converges early, and gains more from fresh starts than from one long one.
        long starts = Math.min(MAX_STARTS, Math.max(2, work / problem.jobSteps / 4000));
        for (int start = 0; start < starts && !incumbent.goodEnough(); start++) {
            negotiate(work * 3 / 10 / starts);
            new Annealing(bench, guide).run(incumbent, HEAT * (start % 2 == 0 ? 1 : 4), work * 3 / 10 / starts);
        }
        annealBest(work * 4 / 10);
    }

    /** Leaves a feasible schedule on the bench. */
    private void negotiate(long budget) {
        if (incumbent.goodEnough()) {
            return;
        }
        Negotiation negotiation = new Negotiation(bench, prices);
        negotiation.run(incumbent.bound() / problem.typicalWeight, budget, () -> {
            incumbent.offer(bench.schedule);
            return incumbent.goodEnough();
        });
        guide = negotiation.meanPrices();
        new Repair(bench, guide, budget / 2).force(incumbent.runs());
        incumbent.offer(bench.schedule);
        descend(0);
    }

    /** Replans each job, largest first, in the room that the others leave. */
    private void descend(double guidance) {
        Terms terms = new Terms(guide, guidance, Workbench.PROHIBITIVE, 0);
        long end = bench.work() + fastWork;
        for (int job = 0; job < problem.jobs && bench.work() < end && !incumbent.goodEnough(); job++) {
            bench.schedule.lift(job);
            bench.placeWithPenalty(job, terms);
        }
        if (bench.schedule.excess() > 0) {
            bench.schedule.restore(incumbent.runs());
        }
        incumbent.offer(bench.schedule);
    }

    private void annealBest(long budget) {
        bench.schedule.restore(incumbent.runs());
        new Annealing(bench, guide).run(incumbent, HEAT, budget);
    }
}
