package dev.headroom.grid.solver;

import java.util.Arrays;

/**
 * The upper bound that given prices prove. Any feasible schedule pays no more than the prices' worth less its own
 * value, and each job pays at least its cheapest schedule alone. Nothing here relies on how the prices were found.
 */
final class PriceBound {
    /** The finest division of a step in which preemptions are counted; a finer cost is rounded down. */
    private static final int MAX_PARTS = 30;

    private final Problem problem;
    private final double[] cost;
    private final double[] scratch;

    /** One step is {@code parts}, and one preemption {@code preemptionParts}. */
    private final int parts;

    private final int preemptionParts;

    PriceBound(Problem problem) {
        this.problem = problem;
        cost = new double[problem.steps];
        scratch = new double[problem.steps];
        double stepsEach = problem.preemptionCost.stepsEach();
        int best = 1;
        for (int candidate = 2; candidate <= MAX_PARTS; candidate++) {
            if ((long) partsOf(stepsEach, candidate) * best > (long) partsOf(stepsEach, best) * candidate) {
                best = candidate;
            }
        }
        parts = best;
        preemptionParts = partsOf(stepsEach, best);
    }

    /** Every movable job pauses in every call; no prices are needed. */
    static double ceiling(Problem problem) {
        return Arrays.stream(problem.groups)
                .mapToDouble(group -> Arrays.stream(group)
                        .mapToDouble(step -> problem.powerCap[step])
                        .min()
                        .orElse(0))
                .sum();
    }

    /** The bound if pausing were free: each job takes its cheapest steps. */
    double withFreePauses(Prices prices) {
        return withPreemptions(prices, 0);
    }

    /** @param cells how many cells of dynamic programmes to spend; jobs beyond that count as pausing for free */
    double withPreemptions(Prices prices, long cells) {
        double[] powerPrice = prices.power();
        double bound = prices.worth();
        long left = preemptionParts == 0 ? 0 : cells;
        for (int job = 0; job < problem.jobs; job++) {
            for (int step = problem.release[job]; step < problem.deadline[job]; step++) {
                cost[step] = problem.allowed(job, step)
                        ? problem.size[job] * prices.capacity[step] + problem.power[job] * powerPrice[step]
                        : Double.POSITIVE_INFINITY;
            }
            prices.cuts.charge(job, cost);
            long needed = cellsFor(job);
            if (needed <= left && mayOweSteps(job)) {
                left -= needed;
                bound -= cheapestSchedule(job);
            } else {
                bound -= cheapestSteps(job);
            }
        }
        return bound;
    }

    private static int partsOf(double steps, int parts) {
        return (int) (steps * parts + 1e-12);
    }

    private long cellsFor(int job) {
        int band = preemptionParts > parts ? problem.slack(job) : Math.min(problem.slack(job), problem.duration[job]);
        return (long) problem.window(job) * parts * (band + 2);
    }

    /** Some cheapest choice of steps pauses no more often than the cost rises or than the job has steps to spare. */
    private boolean mayOweSteps(int job) {
        int rises = 0;
        for (int step = problem.release[job] + 1; step < problem.deadline[job]; step++) {
            rises += cost[step] > cost[step - 1] ? 1 : 0;
        }
        int pauses = Math.min(rises, Math.min(problem.slack(job), problem.duration[job] - 1));
        return problem.preemptionCost.extraSteps(pauses) > 0;
    }

    private double cheapestSteps(int job) {
        int window = problem.window(job);
        int duration = problem.duration[job];
        System.arraycopy(cost, problem.release[job], scratch, 0, window);
        QuickSelect.select(scratch, window, duration - 1);
        double total = 0;
        for (int i = 0; i < duration; i++) {
            total += scratch[i];
        }
        return total;
    }

    /**
     * A job is feasible when its idle steps plus the cost of its preemptions are within its slack plus half a step.
     * The state is how much of that allowance is spent, and whether the job ran in the step before.
     */
    private double cheapestSchedule(int job) {
        int allowance = parts * problem.slack(job) + parts / 2;
        double[] running = new double[allowance + 1];
        Arrays.fill(running, Double.POSITIVE_INFINITY);
        double[] paused = running.clone();
        double cheapest = Double.POSITIVE_INFINITY;
        int window = problem.window(job);
        int low = 0;
        for (int done = 0; done < window; done++) {
            double price = cost[problem.release[job] + done];
            int high = (int) Math.min(allowance, (long) Math.max(parts, preemptionParts) * (done + 1));
            for (int spent = high; spent >= low; spent--) {
                double resumed = spent - preemptionParts >= low ? paused[spent - preemptionParts] : running[spent];
                running[spent] = lesser(running[spent], resumed) + price;
                paused[spent] = spent - parts >= low
                        ? lesser(running[spent - parts], paused[spent - parts])
                        : Double.POSITIVE_INFINITY;
            }
            if (done <= problem.slack(job)) {
                running[parts * done] = lesser(running[parts * done], price);
            }
            // A state that can afford to idle through the rest of the window is finished.
            for (; low <= allowance - parts * (window - done - 1); low++) {
                cheapest = lesser(cheapest, lesser(running[low], paused[low]));
            }
        }
        return cheapest;
    }

    private static double lesser(double a, double b) {
        return a < b ? a : b;
    }
}
