package dev.headroom.grid.solver;

import java.util.Arrays;

/**
 * Prices for the cases that are no flow: calls of several steps, the firm objective, and power that is not size. Jobs
 * may run in part and pause for free. Each in turn shifts its work towards cheaper steps, at prices that rise with the
 * load, and after each pass the prices follow the excess: the method of multipliers.
 */
final class FractionalRelaxation {
    private static final double STIFFNESS = 1;
    private static final double LEAST_GAIN = 1e-3;
    private static final int PASSES_PER_CHECK = 8;
    private static final int MAX_LEVEL_STEPS = 30;

    private final Problem problem;
    private final Prices prices;
    private final CallPrices callPrices;
    private final double[][] fraction;
    private final double[] level;
    private final double[] load;
    private final double[] power;
    private final double[] wish;
    private final double[] cutCost;
    private final double stiffness;
    private final PriceBound bounds;
    private Prices best;
    private double bound;
    private double estimate;
    private long work;

    /** Starts from the baseline, and from prices that are thought to be good. */
    FractionalRelaxation(Problem problem, Prices start) {
        this.problem = problem;
        prices = start.copy();
        callPrices = new CallPrices(problem);
        fraction = problem.baselineByJob(job -> 1);
        level = new double[problem.jobs];
        load = problem.baseline(problem.size);
        power = problem.baseline(problem.power);
        wish = new double[problem.steps];
        cutCost = new double[problem.steps];
        stiffness = STIFFNESS * problem.typicalPrice() / problem.typicalSize;
        bounds = new PriceBound(problem);
        best = prices.copy();
        bound = bounds.withFreePauses(best);
    }

    /** The prices that proved the lowest bound so far. */
    Prices best() {
        return best;
    }

    /** Goes on until the bound seems to be within a share of the relaxation's optimum, or the work is spent. */
    void converge(double tolerance, long budget) {
        long end = spent() + budget;
        double ceiling = PriceBound.ceiling(problem);
        while (problem.values.floor(Math.min(bound, ceiling)) > estimate * (1 + tolerance) + Problem.TOLERANCE
                && spent() < end) {
            advance(end);
            estimate = Math.max(0, cautiousValue());
        }
    }

    /** Keeps adding cuts that the fractional schedule breaks, which lowers the relaxation's optimum itself. */
    void tighten(double reached, long budget) {
        long end = spent() + budget;
        long trialEnd = spent() + budget / 4;
        double hopedFor = bound * (1 - LEAST_GAIN);
        // Cuts gain nothing where jobs are small against the cluster, which a quarter of the work shows.
        while (problem.values.floor(bound) > reached && spent() < (bound < hopedFor ? end : trialEnd)) {
            advance(end);
            advance(end);
            prices.cuts.renew(fraction);
        }
    }

    private void advance(long end) {
        for (int pass = 0; pass < PASSES_PER_CHECK; pass++) {
            for (int job = 0; job < problem.jobs && spent() < end; job++) {
                shift(job);
            }
            prices.adjust(load, power, stiffness, powerStiffness());
            prices.cuts.adjust(stiffness);
            work += problem.steps;
        }
        double candidate = bounds.withFreePauses(prices);
        if (candidate < bound) {
            bound = candidate;
            best = prices.copy();
        }
    }

    private double powerStiffness() {
        return stiffness / (problem.powerPerSize * problem.powerPerSize);
    }

    private long spent() {
        return work + callPrices.work() + prices.cuts.work();
    }

    /** The fractional schedule's value, less a generous charge for what it still has over the limits. */
    private double cautiousValue() {
        double value = 0;
        for (int[] group : problem.groups) {
            value += Arrays.stream(group)
                    .mapToDouble(step -> problem.powerCap[step] - power[step])
                    .min()
                    .orElse(0);
        }
        for (int step = 0; step < problem.steps; step++) {
            value -= 2 * prices.capacity[step] * Math.max(0, load[step] - problem.room[step]);
            value -= 2 * prices.rebound[step] * Math.max(0, power[step] - problem.powerCap[step]);
        }
        return value;
    }

    /** One projected gradient step on a job's fractions, of the length that the prices' stiffness allows. */
    private void shift(int job) {
        double size = problem.size[job];
        double watts = problem.power[job];
        double powerStiffness = powerStiffness();
        double sizeCurvature = stiffness * (size * size + prices.cuts.quote(job, stiffness, cutCost));
        double powerCurvature = powerStiffness * watts * watts;
        double reach = 1 / (problem.powerIsSize ? sizeCurvature : sizeCurvature + powerCurvature);
        callPrices.refresh(job, prices, power, powerStiffness);
        double[] fractions = fraction[job];
        int from = problem.release[job];
        for (int i = 0; i < fractions.length; i++) {
            int step = from + i;
            double capacityPrice = prices.capacity[step] + stiffness * (load[step] - problem.room[step]);
            double cost = cutCost[step] + (capacityPrice > 0 ? size * capacityPrice : 0);
            if (problem.called[step]) {
                double rebound = prices.rebound[step] + powerStiffness * (power[step] - problem.powerCap[step]);
                cost += watts * (callPrices.price[step] + (rebound > 0 && !problem.powerIsSize ? rebound : 0));
            }
            wish[i] = problem.allowed(job, step) ? fractions[i] - reach * cost : Double.NEGATIVE_INFINITY;
        }
        level[job] = fillLevel(job);
        for (int i = 0; i < fractions.length; i++) {
            double wished = wish[i] + level[job];
            double change = (wished < 0 ? 0 : wished > 1 ? 1 : wished) - fractions[i];
            fractions[i] += change;
            load[from + i] += size * change;
            power[from + i] += watts * change;
            if (change != 0) {
                prices.cuts.use(job, from + i, change);
            }
        }
        work += fractions.length + 10;
    }

    /** What to add to the wishes so that, cut to between 0 and 1, they sum to the duration: Newton, in a bracket. */
    private double fillLevel(int job) {
        int window = problem.window(job);
        double low = Double.NEGATIVE_INFINITY;
        double high = Double.POSITIVE_INFINITY;
        double guess = level[job];
        for (int round = 0; round < MAX_LEVEL_STEPS; round++) {
            double missing = problem.duration[job];
            int partial = 0;
            for (int i = 0; i < window; i++) {
                double wished = wish[i] + guess;
                if (wished >= 1) {
                    missing -= 1;
                } else if (wished > 0) {
                    missing -= wished;
                    partial++;
                }
            }
            if (Math.abs(missing) < 1e-6) {
                break;
            }
            low = missing > 0 ? guess : low;
            high = missing > 0 ? high : guess;
            guess = partial > 0 ? guess + missing / partial : pastPlateau(window, guess, missing > 0);
            if (!(guess > low && guess < high)) {
                guess = (low + high) / 2;
            }
        }
        return guess;
    }

    /** The level at which the nearest empty step, or the nearest full one, is half filled. */
    private double pastPlateau(int window, double guess, boolean upwards) {
        double nearest = upwards ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        for (int i = 0; i < window; i++) {
            boolean full = wish[i] + guess >= 1;
            if (upwards ? !full && wish[i] > nearest : full && wish[i] < nearest) {
                nearest = wish[i];
            }
        }
        return 0.5 - nearest;
    }
}
