package dev.headroom.grid.solver;

import java.util.Arrays;
import java.util.SplittableRandom;

/** A schedule under change, with the means to replan one job at a time and the count of the work that took. */
final class ScheduleEditor {
    /** A penalty at which no job runs over a limit if it has any other way. */
    static final double PROHIBITIVE = 1e6;

    /** The share of a penalty that is due for any excess, however small. */
    private static final double FLAT_SHARE = 0.2;

    private static final double MAX_PRESSURE = 1e4;

    /** How far a call's price leans towards its worst step, for a difference of one job's power. */
    private static final double LEAN = 0.3;

    final Problem problem;
    final Schedule schedule;
    final SplittableRandom random;

    private final RunPlanner planner;
    private final CallPrices callPrices;

    /** Multiplies the penalty in each step, so that a conflict which persists is resolved some other way. */
    private final double[] pressure;

    private long work;

    ScheduleEditor(Problem problem, SplittableRandom random) {
        this.problem = problem;
        this.random = random;
        schedule = new Schedule(problem);
        planner = new RunPlanner(problem);
        callPrices = new CallPrices(problem);
        pressure = new double[problem.steps];
        Arrays.fill(pressure, 1);
    }

    long work() {
        return work + planner.work() + callPrices.work();
    }

    void countWork(long jobSteps) {
        work += jobSteps;
    }

    void raisePressure(int step, double factor) {
        pressure[step] = Math.min(MAX_PRESSURE, pressure[step] * factor);
    }

    void releasePressure(int step) {
        pressure[step] = 1;
    }

    /**
     * How a job weighs the steps of its window, beside what it costs the calls.
     *
     * @param guidance the share of the prices that it pays, which keeps it out of congested steps
     * @param penalty what a unit over a limit costs, in typical prices
     * @param noise how far the calls' prices vary at random
     */
    record Terms(Prices prices, double guidance, double penalty, double noise) {}

    /** Places a lifted job where it costs least, paying a penalty wherever it does not fit. */
    void placeWithPenalty(int job, Terms terms) {
        double size = problem.size[job];
        double power = problem.power[job];
        double[] cost = planner.cost;
        double[] capacityPrice = terms.prices.capacity;
        double guided = terms.guidance * size;
        double penalty = terms.penalty * problem.typicalPrice();
        int end = problem.deadline[job];
        for (int step = problem.release[job]; step < end; step++) {
            double over = schedule.load[step] + size - problem.room[step];
            cost[step] = guided * capacityPrice[step];
            if (over > Problem.TOLERANCE) {
                cost[step] += problem.allowed(job, step) ? penalty * pressure[step] * fined(over, size) : barred(job);
            }
        }
        callPrices.refresh(job, terms.prices, schedule.power, power > 0 ? LEAN / power : 0);
        double variation = 1;
        for (int step = problem.nextCalled[problem.release[job]]; step < end; step = problem.nextCalled[step + 1]) {
            if (terms.noise > 0 && startsCall(step)) {
                variation = 1 + terms.noise * (random.nextDouble() - 0.5);
            }
            cost[step] += power * (callPrices.price[step] * variation + terms.guidance * terms.prices.rebound[step]);
            double over = power + schedule.floor[step] - schedule.shed(step);
            if (over > Problem.TOLERANCE && (!problem.powerIsSize || schedule.floor[step] > 0)) {
                cost[step] += penalty / problem.powerPerSize * pressure[step] * fined(over, power);
            }
        }
        placeCheapest(job);
    }

    /**
     * Places a lifted job at prices that rise with the load, as in an augmented Lagrangian.
     *
     * @param stiffness the rise in the price of capacity for each unit of size
     * @param weightRate how much weight a step of a call gains for each unit of power by which it sheds less
     */
    void placeAtRisingPrices(int job, Prices prices, double stiffness, double weightRate) {
        double size = problem.size[job];
        double power = problem.power[job];
        double[] cost = planner.cost;
        int end = problem.deadline[job];
        for (int step = problem.release[job]; step < end; step++) {
            double price = prices.capacity[step] + stiffness * (schedule.load[step] - problem.room[step]);
            cost[step] = problem.allowed(job, step) ? climb(price, stiffness, size) : barred(job);
        }
        callPrices.refresh(job, prices, schedule.power, weightRate);
        double powerStiffness = stiffness / (problem.powerPerSize * problem.powerPerSize);
        for (int step = problem.nextCalled[problem.release[job]]; step < end; step = problem.nextCalled[step + 1]) {
            cost[step] += power * callPrices.price[step];
            if (!problem.powerIsSize) {
                cost[step] += climb(prices.rebound[step] - powerStiffness * schedule.shed(step), powerStiffness, power);
            }
        }
        if (RunIntervals.sum(cost, schedule.runs(job)) == 0) {
            schedule.place(job, schedule.runs(job));
            work += 5 + problem.window(job) / 2;
        } else {
            placeCheapest(job);
        }
    }

    private void placeCheapest(int job) {
        int[] old = schedule.runs(job);
        int[] planned = planner.plan(job, schedule.extraSteps(job), random.nextBoolean());
        schedule.place(job, planner.costOf(planned) <= planner.costOf(old) * (1 + 1e-12) ? planned : old);
    }

    /** The steps of one call vary together, so that a job tends to pause for all of it or none. */
    private boolean startsCall(int step) {
        return step == 0 || !problem.called[step - 1] || problem.groupsAt[step - 1][0] != problem.groupsAt[step][0];
    }

    private double barred(int job) {
        return PROHIBITIVE * (problem.size[job] * problem.powerPerSize + problem.power[job]);
    }

    private static double fined(double over, double amount) {
        return (1 - FLAT_SHARE) * (over < amount ? over : amount) + FLAT_SHARE * amount;
    }

    /** What an amount costs when the price starts at {@code price}, rises as it is bought, and counts only above 0. */
    private static double climb(double price, double stiffness, double amount) {
        double last = price + stiffness * amount;
        if (last <= 0) {
            return 0;
        }
        return price >= 0 ? amount * (price + last) / 2 : last * last / (2 * stiffness);
    }
}
