package dev.headroom.grid.solver;

import dev.headroom.grid.solver.Instance.Call;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The solver's entry point. A solve uses one thread, shares nothing, and gives the same result every time. */
public final class Solver {
    private Solver() {}

    public static Solution solve(Instance instance, Objective objective, Effort effort) {
        Problem problem = Problem.of(instance, objective);
        Incumbent best = new Search(instance, problem, objective).run(effort);
        int[][] runs = instance.jobs().stream().map(Instance.Job::baselineRuns).toArray(int[][]::new);
        for (int job = 0; job < problem.jobs; job++) {
            runs[problem.origin[job]] = best.runs()[job];
        }
        return solution(instance, objective, runs, best.bound());
    }

    /** The same, with the jobs that it moved for nothing put back; for figures on what the calls cost the jobs. */
    public static Solution solveAndRestore(Instance instance, Objective objective, Effort effort) {
        Solution found = solve(instance, objective, effort);
        return solution(instance, objective, Restoration.schedule(instance, found), found.upperBound());
    }

    private static Solution solution(Instance instance, Objective objective, int[][] runs, double bound) {
        double[] baseline = instance.baselinePower();
        double[] power = Solution.power(instance, runs);
        double[] callSizes = instance.calls().stream()
                .mapToDouble(call -> sizeOf(call, baseline, power))
                .toArray();
        double flexibility = objective == Objective.SUM
                ? Arrays.stream(callSizes).sum()
                : Arrays.stream(callSizes).min().orElse(0);
        // The bound was summed in another order, and each call may use the tolerance on fractional sizes.
        double noise = 1e-9 * (bound + Arrays.stream(baseline).max().orElse(0)) + 1e-5 * callSizes.length;
        if (flexibility > bound + noise) {
            throw new IllegalStateException("a schedule worth " + flexibility + " beats the bound of " + bound);
        }
        double upperBound = bound - flexibility < 1e-12 * bound ? flexibility : Math.max(bound, flexibility);
        return new Solution(flexibility, upperBound, runs, callSizes);
    }

    private static double sizeOf(Call call, double[] baseline, double[] power) {
        double least = IntStream.range(call.start(), call.end())
                .mapToDouble(step -> baseline[step] - power[step])
                .min()
                .orElse(0);
        return Math.max(0, least);
    }
}
