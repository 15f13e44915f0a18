package dev.headroom.grid.solver;

import java.util.SplittableRandom;

/**
 * The firm objective as a series of questions: can every call shed this much? The smallest of many calls gives a
 * search no slope to follow, but the excess over a floor does, and a floor also shows which jobs can never run in a
 * call.
 */
record FirmSearch(Instance instance, Problem problem, Incumbent incumbent, SplittableRandom random) {
    private static final int MAX_REFUTATIONS = 12;

    /** Bisects between the incumbent and its bound. A floor that is missed counts as too high, but proves nothing. */
    void raiseFloor(int trials, long budget) {
        Schedule result = new Schedule(problem);
        double highest = incumbent.bound();
        for (int trial = 0; trial < trials && !incumbent.goodEnough(); trial++) {
            if (highest <= incumbent.value() + Problem.TOLERANCE) {
                highest = incumbent.bound();
            }
            double floor = between(incumbent.value(), highest, trial == 0 ? 0.9 : 0.5);
            ScheduleEditor editor = new ScheduleEditor(Problem.shedding(instance, floor), random);
            editor.schedule.restore(incumbent.runs());
            Negotiation negotiation = new Negotiation(editor, new Prices(editor.problem));
            double hopedShed = floor * problem.groups[0].length;
            negotiation.run(hopedShed, budget / trials * 2 / 3, () -> editor.schedule.excess() == 0);
            if (!new Repair(editor, negotiation.meanPrices(), budget / trials / 3).attempt()) {
                highest = floor - problem.values.unit();
            }
            result.restore(editor.schedule.snapshot());
            incumbent.offer(result);
        }
    }

    /** Lowers the bound past every floor that these prices prove to be out of reach. */
    void refuteFloors(Prices prices) {
        double unrefuted = incumbent.value();
        for (int trial = 0; trial < MAX_REFUTATIONS && unrefuted < incumbent.bound() - Problem.TOLERANCE; trial++) {
            double floor = between(unrefuted, incumbent.bound(), trial == 0 ? 1 : 0.5);
            if (outOfReach(floor, prices)) {
                incumbent.limit(floor - problem.values.unit());
            } else {
                unrefuted = floor;
            }
        }
    }

    /** Whether the jobs must pay more than all that there is to buy. */
    private boolean outOfReach(double floor, Prices prices) {
        Problem shedding = Problem.shedding(instance, floor);
        Prices asked = new Prices(shedding);
        double[] powerPrice = prices.power();
        for (int step = 0; step < problem.steps; step++) {
            asked.capacity[step] = prices.capacity[step] + (problem.powerIsSize ? powerPrice[step] : 0);
            asked.rebound[step] = problem.powerIsSize ? 0 : powerPrice[step];
        }
        return new PriceBound(shedding).withFreePauses(asked) < -1e-5 - 1e-9 * asked.worth();
    }

    /** A value above {@code low} and at most {@code high} that a schedule could have. */
    private double between(double low, double high, double share) {
        return Math.max(problem.values.floor(low + share * (high - low)), low + problem.values.unit());
    }
}
