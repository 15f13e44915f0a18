package dev.headroom.grid.solver;

import java.util.Arrays;

/**
 * What a unit of power costs the objective in each step of one window. A call counts only its worst step, so within a
 * call of several steps the price leans towards those that shed least at the moment.
 */
final class CallPrices {
    /** Valid in the window last refreshed. */
    final double[] price;

    private final Problem problem;
    private final double[] tilted;
    private final long[] refreshedAt;
    private final boolean constant;
    private long refreshes;
    private long work;

    CallPrices(Problem problem) {
        this.problem = problem;
        price = new double[problem.steps];
        tilted = new double[problem.steps];
        refreshedAt = new long[problem.groups.length];
        constant = Arrays.stream(problem.groups).allMatch(group -> group.length == 1);
        Arrays.setAll(price, step -> problem.groupsAt[step].length);
    }

    long work() {
        return work;
    }

    /** @param rate how much weight a step gains for each unit of power by which it sheds less */
    void refresh(int job, Prices prices, double[] power, double rate) {
        if (constant) {
            return;
        }
        int from = problem.release[job];
        int to = problem.deadline[job];
        refreshes++;
        Arrays.fill(price, from, to, 0);
        for (int step = problem.nextCalled[from]; step < to; step = problem.nextCalled[step + 1]) {
            for (int group : problem.groupsAt[step]) {
                if (refreshedAt[group] != refreshes) {
                    refreshedAt[group] = refreshes;
                    int[] steps = problem.groups[group];
                    prices.tilt(group, power, rate, tilted);
                    for (int i = 0; i < steps.length; i++) {
                        price[steps[i]] += tilted[i];
                    }
                    work += 2 + steps.length;
                }
            }
        }
    }
}
