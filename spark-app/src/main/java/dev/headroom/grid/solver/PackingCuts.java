package dev.headroom.grid.solver;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Priced inequalities that whole jobs obey and fractions need not: room for 3,000 nodes holds two jobs of 1,024, not
 * 2.9. Each is a mixed-integer rounding of one step's capacity (Marchand and Wolsey). They matter where jobs are large
 * against the cluster.
 */
final class PackingCuts {
    private static final int MAX_PER_STEP = 6;
    private static final int MAX_DIVISORS = 8;
    private static final double LEAST_FRACTION = 0.01;
    private static final double LEAST_VIOLATION = 0.01;

    /** The jobs that run more than this share of a step are rounded as what they would free by stopping. */
    private static final double[] COMPLEMENT_ABOVE = {2, 0.95, 0.5};

    private static final Cut[] NONE = {};

    private final Problem problem;
    private final Cut[][] cutsAt;
    private long work;

    /** The jobs' weights, in the order of {@link Problem#jobsAt}, sum to at most the limit. Units are those of size. */
    private static final class Cut {
        final double[] weight;
        final double limit;
        double used;
        double price;

        Cut(double[] weight, double limit, double used, double price) {
            this.weight = weight;
            this.limit = limit;
            this.used = used;
            this.price = price;
        }
    }

    PackingCuts(Problem problem) {
        this.problem = problem;
        cutsAt = new Cut[problem.steps][];
        Arrays.fill(cutsAt, NONE);
    }

    PackingCuts copy() {
        PackingCuts copy = new PackingCuts(problem);
        for (int step = 0; step < problem.steps; step++) {
            if (cutsAt[step].length > 0) {
                copy.cutsAt[step] = Arrays.stream(cutsAt[step])
                        .map(cut -> new Cut(cut.weight, cut.limit, cut.used, cut.price))
                        .toArray(Cut[]::new);
            }
        }
        return copy;
    }

    long work() {
        return work;
    }

    double worth() {
        return Arrays.stream(cutsAt)
                .flatMap(Arrays::stream)
                .mapToDouble(cut -> cut.price * cut.limit)
                .sum();
    }

    /** Adds what a job pays the cuts in each step of its window. */
    void charge(int job, double[] cost) {
        for (int step = problem.release[job]; step < problem.deadline[job]; step++) {
            if (cutsAt[step].length > 0) {
                int slot = slot(job, step);
                for (Cut cut : cutsAt[step]) {
                    cost[step] += cut.price * cut.weight[slot];
                }
            }
        }
    }

    /** Writes what a job would pay at prices that rise with use; returns the largest sum of its squared weights. */
    double quote(int job, double stiffness, double[] cost) {
        double steepest = 0;
        for (int step = problem.release[job]; step < problem.deadline[job]; step++) {
            cost[step] = 0;
            if (cutsAt[step].length > 0) {
                int slot = slot(job, step);
                double squares = 0;
                for (Cut cut : cutsAt[step]) {
                    double price = cut.price + stiffness * (cut.used - cut.limit);
                    cost[step] += price > 0 ? price * cut.weight[slot] : 0;
                    squares += cut.weight[slot] * cut.weight[slot];
                }
                steepest = squares > steepest ? squares : steepest;
                work++;
            }
        }
        return steepest;
    }

    void use(int job, int step, double fraction) {
        if (cutsAt[step].length > 0) {
            int slot = slot(job, step);
            for (Cut cut : cutsAt[step]) {
                cut.used += fraction * cut.weight[slot];
            }
        }
    }

    void adjust(double rate) {
        for (Cut[] cuts : cutsAt) {
            for (Cut cut : cuts) {
                cut.price = Math.max(0, cut.price + rate * (cut.used - cut.limit));
            }
        }
    }

    /** In each step, drops the cuts that have no price and adds the one that a fractional schedule breaks most. */
    void renew(double[][] fractionByJob) {
        for (int step = 0; step < problem.steps; step++) {
            List<Cut> kept = new ArrayList<>(List.of(cutsAt[step]));
            kept.removeIf(cut -> cut.price == 0);
            if (kept.size() < MAX_PER_STEP) {
                int[] jobs = problem.jobsAt[step];
                double[] fraction = new double[jobs.length];
                for (int slot = 0; slot < jobs.length; slot++) {
                    fraction[slot] = fractionByJob[jobs[slot]][step - problem.release[jobs[slot]]];
                }
                addMostBroken(step, fraction, kept);
            }
            cutsAt[step] = kept.toArray(NONE);
        }
    }

    private int slot(int job, int step) {
        return Arrays.binarySearch(problem.jobsAt[step], job);
    }

    private void addMostBroken(int step, double[] fraction, List<Cut> cuts) {
        int[] jobs = problem.jobsAt[step];
        // A new cut must be broken by more than those that the prices are still working off.
        double worst =
                cuts.stream().mapToDouble(cut -> 2 * violation(cut, fraction)).reduce(LEAST_VIOLATION, Math::max);
        Cut chosen = null;
        double previous = 0;
        int divisors = 0;
        for (int slot = 0; slot < jobs.length && divisors < MAX_DIVISORS; slot++) {
            double size = problem.size[jobs[slot]];
            if (size == previous || size == 0 || Math.min(fraction[slot], 1 - fraction[slot]) < LEAST_FRACTION) {
                continue;
            }
            previous = size;
            divisors++;
            for (double complementAbove : COMPLEMENT_ABOVE) {
                Cut cut = rounding(step, fraction, size, complementAbove);
                double violation = violation(cut, fraction);
                if (violation > worst) {
                    worst = violation;
                    chosen = cut;
                }
                work += jobs.length;
            }
        }
        if (chosen != null) {
            cuts.add(chosen);
        }
    }

    /** The distance from the fractions to the cut, counting only the jobs that run at all. */
    private static double violation(Cut cut, double[] fraction) {
        double squares = 0;
        for (int slot = 0; slot < fraction.length; slot++) {
            squares += fraction[slot] > 0 ? cut.weight[slot] * cut.weight[slot] : 0;
        }
        return squares > 0 ? (cut.used - cut.limit) / Math.sqrt(squares) : 0;
    }

    private Cut rounding(int step, double[] fraction, double divisor, double complementAbove) {
        int[] jobs = problem.jobsAt[step];
        double room = problem.room[step] + 10 * Problem.TOLERANCE;
        for (int slot = 0; slot < jobs.length; slot++) {
            room -= fraction[slot] > complementAbove ? problem.size[jobs[slot]] : 0;
        }
        // Pretending to a larger remainder is safe, but one near 1 would magnify rounding errors.
        double whole = Math.floor(room / divisor + 1e-4);
        double remainder = Math.max(0, room / divisor - whole);
        double[] weight = new double[jobs.length];
        double limit = whole * divisor;
        double used = 0;
        for (int slot = 0; slot < jobs.length; slot++) {
            int sign = fraction[slot] > complementAbove ? -1 : 1;
            double units = sign * problem.size[jobs[slot]] / divisor;
            double floor = Math.floor(units);
            weight[slot] = sign * divisor * (floor + Math.max(0, units - floor - remainder) / (1 - remainder));
            limit += sign < 0 ? weight[slot] : 0;
            used += weight[slot] * fraction[slot];
        }
        return new Cut(weight, limit, used, 0);
    }
}
