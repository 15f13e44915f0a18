package dev.headroom.flex.solver;

import dev.headroom.flex.solver.Instance.Call;
import dev.headroom.flex.solver.Instance.Job;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The solver's entry point. A solve uses one thread, shares nothing, and gives the same result every time. */
public final class Solver {
    private Solver() {}

    public static Solution solve(Instance instance, Objective objective, Effort effort) {
        Problem problem = new Problem(instance, objective);
        Schedule schedule = new Schedule(problem);
        RunPlanner planner = new RunPlanner(problem);
        for (int pass = 0; pass < (effort == Effort.FAST ? 4 : 40); pass++) {
            for (int job = 0; job < problem.jobs; job++) {
                schedule.lift(job);
                for (int step = problem.release[job]; step < problem.deadline[job]; step++) {
                    planner.cost[step] = !schedule.fits(job, step) ? 1e6 : problem.called[step] ? 1 : 0;
                }
                int[] runs = planner.plan(job, schedule.extraSteps(job), pass % 2 == 0);
                boolean better = planner.plannedCost() <= planner.costOf(schedule.runs(job));
                schedule.place(job, better ? runs : schedule.runs(job));
            }
        }
        double bound = Arrays.stream(problem.groups)
                .mapToDouble(group -> Arrays.stream(group)
                        .mapToDouble(step -> problem.baselinePower[step])
                        .min()
                        .orElse(0))
                .sum();
        return solution(instance, objective, allRuns(instance, problem, schedule), bound);
    }

    private static int[][] allRuns(Instance instance, Problem problem, Schedule schedule) {
        int[][] runs = instance.jobs().stream()
                .map(job -> new int[] {job.baselineStart(), job.baselineEnd()})
                .toArray(int[][]::new);
        for (int job = 0; job < problem.jobs; job++) {
            runs[problem.origin[job]] = schedule.runs(job);
        }
        return runs;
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
        List<Job> jobs = instance.jobs();
        long preemptions = Arrays.stream(runs).mapToLong(Runs::preemptions).sum();
        long extraSteps = IntStream.range(0, runs.length)
                .mapToLong(job -> Runs.steps(runs[job]) - jobs.get(job).duration())
                .sum();
        return new Solution(flexibility, Math.max(bound, flexibility), runs, callSizes, preemptions, extraSteps);
    }

    private static double sizeOf(Call call, double[] baseline, double[] power) {
        double least = IntStream.range(call.start(), call.end())
                .mapToDouble(step -> baseline[step] - power[step])
                .min()
                .orElse(0);
        return Math.max(0, least);
    }
}
