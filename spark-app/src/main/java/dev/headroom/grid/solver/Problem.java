package dev.headroom.grid.solver;

import dev.headroom.grid.solver.Instance.Job;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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

    /** Every value of the objective lies on this. */
    final Lattice values;

    /** The most load that the movable jobs can put on each step. Where power is size, it includes the calls' rule. */
    final double[] room;

    /** The movable jobs' power in the baseline, less any floor: the most that they may draw in a step of a call. */
    final double[] powerCap;

    final int[][] groups;
    final int[][] groupsAt;
    final int groupSteps;
    final boolean[] called;

    /** The first step of a call at or after each step; {@link #steps} if there is none. */
    final int[] nextCalled;

    /** The size of the job that an average unit of work belongs to. */
    final double typicalSize;

    final double powerPerSize;

    /** What a unit of power shed in an average step of a call adds to the objective. */
    final double typicalWeight;

    /** The jobs whose window holds each step, largest first. */
    final int[][] jobsAt;

    /** The sum of the windows' lengths: the work of one pass over the jobs. */
    final long jobSteps;

    private Problem(Instance instance, int[][] groups, double floor) {
        this.groups = groups;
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
        powerCap = Arrays.stream(baseline(power))
                .map(total -> Math.max(0, total - floor))
                .toArray();
        values = Lattice.of(movable.stream().mapToDouble(Job::power).toArray());
        called = new boolean[steps];
        instance.calls().forEach(call -> Arrays.fill(called, call.start(), call.end(), true));
        groupSteps = Arrays.stream(groups).mapToInt(group -> group.length).sum();
        groupsAt = groupsByStep(steps, groups);
        nextCalled = new int[steps + 1];
        for (int step = steps; step >= 0; step--) {
            nextCalled[step] = step == steps || called[step] ? step : nextCalled[step + 1];
        }
        jobsAt = jobsByStep(steps, release, deadline);
        room = roomLeft(
                instance, Lattice.of(movable.stream().mapToDouble(Job::size).toArray()));
        typicalSize = ratio(overDurations(job -> size[job] * size[job]), overDurations(job -> size[job]));
        typicalWeight = ratio(groups.length, (double)
                IntStream.range(0, steps).filter(step -> called[step]).count());
        powerPerSize = ratio(overDurations(job -> power[job]), overDurations(job -> size[job]));
        jobSteps =
                movable.stream().mapToLong(job -> job.slack() + job.duration()).sum();
    }

    static Problem of(Instance instance, Objective objective) {
        Stream<int[]> calls = instance.calls().stream()
                .map(call -> IntStream.range(call.start(), call.end()).toArray());
        if (objective == Objective.FIRM && !instance.calls().isEmpty()) {
            calls = Stream.of(
                    calls.flatMapToInt(Arrays::stream).distinct().sorted().toArray());
        }
        return new Problem(instance, calls.toArray(int[][]::new), 0);
    }

    /** Has no objective, and asks only that every call shed {@code floor}. Its baseline is not feasible. */
    static Problem shedding(Instance instance, double floor) {
        return new Problem(instance, new int[0][], floor);
    }

    /** A price of capacity at which it matters to the objective. */
    double typicalPrice() {
        return typicalWeight * powerPerSize;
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

    /** For each job, over the steps of its window: an amount where its baseline runs, and else 0. */
    double[][] baselineByJob(IntToDoubleFunction amount) {
        double[][] windows = new double[jobs][];
        for (int job = 0; job < jobs; job++) {
            int start = baselineStart[job] - release[job];
            windows[job] = new double[window(job)];
            Arrays.fill(windows[job], start, start + duration[job], amount.applyAsDouble(job));
        }
        return windows;
    }

    /** Whether a job could run in a step even if all other movable jobs made way. */
    boolean allowed(int job, int step) {
        return size[job] <= room[step] + TOLERANCE && (!called[step] || power[job] <= powerCap[step] + TOLERANCE);
    }

    private double overDurations(IntToDoubleFunction amount) {
        return IntStream.range(0, jobs)
                .mapToDouble(job -> duration[job] * amount.applyAsDouble(job))
                .sum();
    }

    /** A scale for prices, which may be anything positive when the amounts are all zero. */
    private static double ratio(double numerator, double denominator) {
        return numerator > 0 && denominator > 0 ? numerator / denominator : 1;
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

    double[] baseline(double[] amount) {
        double[] total = new double[steps];
        for (int job = 0; job < jobs; job++) {
            RunIntervals.add(total, baselineRuns(job), amount[job]);
        }
        return total;
    }

    private double[] roomLeft(Instance instance, Lattice sizes) {
        double[] baselineLoad = baseline(size);
        double[] left = instance.capacity().clone();
        for (Job job : instance.jobs()) {
            if (!canMove(job)) {
                RunIntervals.add(left, job.baselineStart(), job.baselineEnd(), -job.size());
            }
        }
        double everything = Arrays.stream(size).sum();
        for (int step = 0; step < steps; step++) {
            boolean capped = called[step] && powerIsSize;
            double limit = capped ? powerCap[step] : Math.max(Math.min(left[step], everything), baselineLoad[step]);
            double packed = limit == baselineLoad[step] ? limit : sizes.fullest(limit, jobsAt[step], size);
            left[step] = Math.max(packed, Math.min(limit, baselineLoad[step]));
        }
        return left;
    }

    private static int[][] groupsByStep(int steps, int[][] groups) {
        int[] count = new int[steps];
        Arrays.stream(groups).flatMapToInt(Arrays::stream).forEach(step -> count[step]++);
        int[][] byStep = new int[steps][];
        Arrays.setAll(byStep, step -> new int[count[step]]);
        for (int group = 0; group < groups.length; group++) {
            for (int step : groups[group]) {
                byStep[step][--count[step]] = group;
            }
        }
        return byStep;
    }

    static int[][] jobsByStep(int steps, int[] release, int[] deadline) {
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
