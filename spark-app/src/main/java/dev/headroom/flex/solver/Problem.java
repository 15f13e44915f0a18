package dev.headroom.flex.solver;

import dev.headroom.flex.solver.Instance.Call;
import dev.headroom.flex.solver.Instance.Job;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An instance as the search and the bounds see it: only the jobs that can move, largest first, and an objective that
 * is a sum over groups of steps of the least power shed in each. The firm objective is one group of all call steps.
 */
final class Problem {
    /** By how much a sum of fractional sizes may pass a limit. */
    static final double TOLERANCE = 2e-7;

    final int steps;
    final int jobs;
    final PreemptionCost preemptionCost;

    /** Each job's place in the instance. */
    final int[] origin;

    final int[] release;
    final int[] deadline;
    final int[] duration;
    final int[] baselineStart;
    final double[] size;
    final double[] power;
    final boolean powerIsSize;

    /** The capacity that the jobs which cannot move leave in each step. */
    final double[] room;

    final double[] baselinePower;
    final int[][] groups;
    final boolean[] called;

    /** The jobs whose window holds each step, largest first. */
    final int[][] jobsAt;

    /** The sum of the windows' lengths: the work of one pass over the jobs. */
    final long jobSteps;

    Problem(Instance instance, Objective objective) {
        List<Job> all = instance.jobs();
        steps = instance.steps();
        preemptionCost = PreemptionCost.of(instance);
        origin = IntStream.range(0, all.size())
                .filter(index -> canMove(all.get(index)))
                .boxed()
                .sorted(Comparator.comparingDouble(index -> -all.get(index).size()))
                .mapToInt(index -> index)
                .toArray();
        jobs = origin.length;
        List<Job> movable = Arrays.stream(origin).mapToObj(all::get).toList();
        release = movable.stream().mapToInt(Job::release).toArray();
        deadline = movable.stream().mapToInt(Job::deadline).toArray();
        duration = movable.stream().mapToInt(Job::duration).toArray();
        baselineStart = movable.stream().mapToInt(Job::baselineStart).toArray();
        size = onExactGrid(movable.stream().mapToDouble(Job::size).toArray());
        power = onExactGrid(movable.stream().mapToDouble(Job::power).toArray());
        powerIsSize = Arrays.equals(size, power);
        baselinePower = baseline(power);
        room = roomLeft(instance, baseline(size));
        called = new boolean[steps];
        instance.calls().forEach(call -> Arrays.fill(called, call.start(), call.end(), true));
        groups = groups(instance.calls(), objective, called);
        jobsAt = jobsByStep(steps, release, deadline);
        jobSteps =
                movable.stream().mapToLong(job -> job.slack() + job.duration()).sum();
    }

    int window(int job) {
        return deadline[job] - release[job];
    }

    int slack(int job) {
        return window(job) - duration[job];
    }

    int[] baselineRuns(int job) {
        return new int[] {baselineStart[job], baselineStart[job] + duration[job]};
    }

    private static boolean canMove(Job job) {
        return job.slack() > 0 && (job.size() > 0 || job.power() > 0);
    }

    /** Rounds off the last few bits, so that any sum of these amounts is exact and a long search cannot drift. */
    private static double[] onExactGrid(double[] amounts) {
        double grid = Math.ulp(2 * Arrays.stream(amounts).sum());
        return Arrays.stream(amounts)
                .map(amount -> Math.rint(amount / grid) * grid)
                .toArray();
    }

    private double[] baseline(double[] amount) {
        double[] total = new double[steps];
        for (int job = 0; job < jobs; job++) {
            Runs.add(total, baselineRuns(job), amount[job]);
        }
        return total;
    }

    private double[] roomLeft(Instance instance, double[] baselineLoad) {
        double[] left = instance.capacity().clone();
        for (Job job : instance.jobs()) {
            if (!canMove(job)) {
                Runs.add(left, job.baselineStart(), job.baselineEnd(), -job.size());
            }
        }
        double everything = Arrays.stream(size).sum();
        Arrays.setAll(left, step -> Math.max(Math.min(left[step], everything), baselineLoad[step]));
        return left;
    }

    private static int[][] groups(List<Call> calls, Objective objective, boolean[] called) {
        if (objective == Objective.FIRM && !calls.isEmpty()) {
            return new int[][] {
                IntStream.range(0, called.length).filter(step -> called[step]).toArray()
            };
        }
        return calls.stream()
                .map(call -> IntStream.range(call.start(), call.end()).toArray())
                .toArray(int[][]::new);
    }

    private static int[][] jobsByStep(int steps, int[] release, int[] deadline) {
        int[] count = new int[steps];
        for (int job = 0; job < release.length; job++) {
            for (int step = release[job]; step < deadline[job]; step++) {
                count[step]++;
            }
        }
        int[][] byStep = new int[steps][];
        Arrays.setAll(byStep, step -> new int[count[step]]);
        for (int job = release.length - 1; job >= 0; job--) {
            for (int step = release[job]; step < deadline[job]; step++) {
                byStep[step][--count[step]] = job;
            }
        }
        return byStep;
    }
}
