package dev.headroom.grid.solver;

import java.util.Arrays;

/**
 * Lagrange multipliers for everything that ties jobs together. With them each job can be planned alone, and any such
 * prices prove a bound: their {@link #worth} less what the jobs must pay at the least.
 */
final class Prices {
    /** The price of a unit of size in each step; never negative. */
    final double[] capacity;

    /** The price, on a unit of power, of the rule that a call's step stays within the baseline; never negative. */
    final double[] rebound;

    /** How each group's worth is spread over its steps: never negative, and 1 in all. */
    final double[][] weights;

    /** Further limits on which jobs can share a step, with their prices. */
    final PackingCuts cuts;

    private final Problem problem;

    /** Capacity is free, and the steps of a call count alike. */
    Prices(Problem problem) {
        this(problem, new PackingCuts(problem));
    }

    private Prices(Problem problem, PackingCuts cuts) {
        this.problem = problem;
        this.cuts = cuts;
        capacity = new double[problem.steps];
        rebound = new double[problem.steps];
        weights = new double[problem.groups.length][];
        for (int group = 0; group < weights.length; group++) {
            weights[group] = new double[problem.groups[group].length];
            Arrays.fill(weights[group], 1.0 / weights[group].length);
        }
    }

    Prices copy() {
        Prices copy = new Prices(problem, cuts.copy());
        copy.moveTowards(this, 1);
        return copy;
    }

    /** Leaves the cuts as they are. */
    void moveTowards(Prices other, double share) {
        blend(capacity, other.capacity, share);
        blend(rebound, other.rebound, share);
        for (int group = 0; group < weights.length; group++) {
            blend(weights[group], other.weights[group], share);
        }
    }

    /** The price of a unit of power in each step. */
    double[] power() {
        double[] price = rebound.clone();
        for (int group = 0; group < weights.length; group++) {
            for (int i = 0; i < weights[group].length; i++) {
                price[problem.groups[group][i]] += weights[group][i];
            }
        }
        return price;
    }

    /** What all the room and the baseline's power would fetch. */
    double worth() {
        double[] power = power();
        double worth = cuts.worth();
        for (int step = 0; step < problem.steps; step++) {
            worth += capacity[step] * problem.room[step] + power[step] * problem.powerCap[step];
        }
        return worth;
    }

    /**
     * Raises each price in proportion to the excess over its limit, and lowers it likewise where there is slack.
     *
     * @param rate the rise in the price of capacity for each unit of size over the room
     * @param weightRate how much weight a step of a call gains for each unit of power by which it sheds less
     */
    void adjust(double[] load, double[] power, double rate, double weightRate) {
        double powerRate = rate / (problem.powerPerSize * problem.powerPerSize);
        for (int step = 0; step < problem.steps; step++) {
            capacity[step] = Math.max(0, capacity[step] + rate * (load[step] - problem.room[step]));
            if (problem.called[step] && !problem.powerIsSize) {
                rebound[step] = Math.max(0, rebound[step] + powerRate * (power[step] - problem.powerCap[step]));
            }
        }
        for (int group = 0; group < weights.length; group++) {
            tilt(group, power, weightRate, weights[group]);
        }
    }

    /** Writes a group's weights, shifted towards the steps that shed least, into {@code tilted}. */
    void tilt(int group, double[] power, double rate, double[] tilted) {
        int[] steps = problem.groups[group];
        double highest = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < steps.length; i++) {
            tilted[i] = weights[group][i] + rate * (power[steps[i]] - problem.powerCap[steps[i]]);
            highest = tilted[i] > highest ? tilted[i] : highest;
        }
        // Michelot's projection onto the simplex: raise the level until the steps above it stay the same.
        double level = -1;
        int above = steps.length + 1;
        while (true) {
            double sum = 0;
            int count = 0;
            for (int i = 0; i < steps.length; i++) {
                if (tilted[i] - highest > level) {
                    sum += tilted[i] - highest;
                    count++;
                }
            }
            if (count >= above) {
                break;
            }
            above = count;
            level = (sum - 1) / count;
        }
        for (int i = 0; i < steps.length; i++) {
            double weight = tilted[i] - highest - level;
            tilted[i] = weight > 0 ? weight : 0;
        }
    }

    private static void blend(double[] values, double[] others, double share) {
        for (int i = 0; i < values.length; i++) {
            values[i] = (1 - share) * values[i] + share * others[i];
        }
    }
}
