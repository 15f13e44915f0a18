package dev.headroom.grid.solver;

import dev.headroom.grid.solver.ScheduleEditor.Terms;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * The order in which bounds and searches run, and the work that each gets. A thorough solve starts as a fast one, so
 * it is never worse. Every stage is skipped once the schedule is close enough to the bound.
 */
final class Search {
    private static final long SEED = 1;

    /** The work of a fast solve, in job-steps: about 0.3 s. Tiny problems get less, and very large ones more. */
    private static final long FAST_WORK = 20_000_000;

    private static final long MIN_PASSES = 20;
    private static final int THOROUGH_FACTOR = 25;

    /** With fewer steps of calls than this, a fast solve gets work in proportion. */
    private static final int FEW_CALLED_STEPS = 4;

    /** A search has settled after this many passes' work, and a fresh start gains more than going on. */
    private static final long PASSES_PER_START = 2000;

    private static final int MAX_STARTS = 24;

    /** Each different weight takes a flow; past this many, flows are not worth it as a mere start. */
    private static final int MAX_FLOW_WEIGHTS = 16;

    private static final double FAST_GAP = 1e-3;
    private static final double THOROUGH_GAP = 1e-7;
    private static final double COOL = 0.1;
    private static final double HOT = 0.4;

    private final Problem problem;
    private final Objective objective;
    private final Incumbent incumbent;
    private final ScheduleEditor editor;
    private final PriceBound bounds;
    private final FirmSearch firm;
    private final long fastWork;

    /** The objective is the least of several steps: it is the firm one, or there is only one long call. */
    private final boolean oneFloor;

    /** The prices that have proved the lowest bound with free pauses and no cuts. */
    private Prices prices;

    /** The prices that the latest negotiation settled on. */
    private Prices guide;

    Search(Instance instance, Problem problem, Objective objective) {
        this.problem = problem;
        this.objective = objective;
        incumbent = new Incumbent(problem);
        editor = new ScheduleEditor(problem, new SplittableRandom(SEED));
        bounds = new PriceBound(problem);
        firm = new FirmSearch(instance, problem, incumbent, editor.random);
        oneFloor = problem.groups.length == 1 && problem.groupSteps > 1;
        long whenTiny = 100 * problem.jobSteps * problem.jobSteps;
        fastWork = Math.max(MIN_PASSES * problem.jobSteps, Math.min(FAST_WORK, whenTiny));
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

    private void relax() {
        boolean isFlow = problem.powerIsSize && Arrays.stream(problem.groups).allMatch(group -> group.length == 1);
        boolean fewWeights = Arrays.stream(prices.power()).distinct().count() <= MAX_FLOW_WEIGHTS;
        if (isFlow || (problem.powerIsSize && fewWeights)) {
            prices = FlowRelaxation.prices(problem);
        }
        if (!isFlow) {
            FractionalRelaxation relaxation = new FractionalRelaxation(problem, prices);
            relaxation.converge(0.005, fastWork / 4);
            if (objective == Objective.SUM) {
                // Rarely needed: keeps a sum's bound near the relaxation's even where that converges slowly.
                relaxation.converge(0.03, 10 * fastWork);
            }
            prices = relaxation.best();
        }
        incumbent.limit(bounds.withFreePauses(prices));
        guide = prices;
    }

    private void fast() {
        long work = fastWork * Math.min(problem.groupSteps, FEW_CALLED_STEPS) / FEW_CALLED_STEPS;
        descend(0.5);
        negotiate(oneFloor ? work / 8 : work / 2);
        if (incumbent.goodEnough()) {
            return;
        }
        incumbent.limit(bounds.withPreemptions(prices, work / 2));
        if (oneFloor) {
            firm.refuteFloors(prices);
            firm.raiseFloor(6, work);
        }
        explore(oneFloor ? work / 8 : work / 3, 0);
    }

    private void tightenBound() {
        long cells = 10 * fastWork;
        incumbent.limit(bounds.withPreemptions(prices, cells));
        if (incumbent.goodEnough()) {
            return;
        }
        Negotiation market = new Negotiation(editor, prices);
        market.discoverPrices(2 * fastWork);
        incumbent.limit(bounds.withPreemptions(market.meanPrices(), cells));
        FractionalRelaxation relaxation = new FractionalRelaxation(problem, prices);
        relaxation.converge(1e-4, fastWork);
        prices = relaxation.best();
        relaxation.tighten(incumbent.value(), 3 * fastWork);
        incumbent.limit(bounds.withPreemptions(relaxation.best(), cells));
        if (oneFloor) {
            firm.refuteFloors(prices);
        }
    }

    private void thorough() {
        long work = THOROUGH_FACTOR * fastWork;
        if (oneFloor) {
            firm.raiseFloor(16, work * 2 / 3);
            work /= 3;
        }
        explore(work, 2);
    }

    /** Makes as many fresh starts as the work allows, and then goes on from the best schedule. */
    private void explore(long work, int leastStarts) {
        long end = editor.work() + work;
        long starts = Math.min(MAX_STARTS, Math.max(leastStarts, work / problem.jobSteps / PASSES_PER_START));
        for (int start = 0; start < starts && !incumbent.goodEnough(); start++) {
            long share = work * 3 / 10 / starts;
            negotiate(share);
            new Annealing(editor, guide).run(incumbent, start % 2 == 0 ? COOL : HOT, share);
        }
        editor.schedule.restore(incumbent.runs());
        new Annealing(editor, guide).run(incumbent, COOL, end - editor.work());
    }

    /** Leaves a feasible schedule in the editor, unless there was nothing to gain. */
    private void negotiate(long budget) {
        if (incumbent.goodEnough()) {
            return;
        }
        Negotiation negotiation = new Negotiation(editor, prices);
        negotiation.run(incumbent.bound() / problem.typicalWeight, budget, () -> {
            incumbent.offer(editor.schedule);
            return incumbent.goodEnough();
        });
        guide = negotiation.meanPrices();
        new Repair(editor, guide, budget / 2).force(incumbent.runs());
        incumbent.offer(editor.schedule);
        descend(0);
    }

    /** Replans each job, largest first, in the room that the others leave. */
    private void descend(double guidance) {
        Terms terms = new Terms(guide, guidance, ScheduleEditor.PROHIBITIVE, 0);
        long end = editor.work() + fastWork;
        for (int job = 0; job < problem.jobs && editor.work() < end && !incumbent.goodEnough(); job++) {
            editor.schedule.lift(job);
            editor.placeWithPenalty(job, terms);
        }
        if (editor.schedule.excess() > 0) {
            editor.schedule.restore(incumbent.runs());
        }
        incumbent.offer(editor.schedule);
    }
}
