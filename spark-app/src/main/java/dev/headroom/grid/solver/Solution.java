package dev.headroom.grid.solver;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A feasible schedule, and proof of how much better any other could be.
 *
 * @param flexibility the objective's value: the sum of the calls' sizes, or the smallest of them; 0 without calls
 * @param upperBound no schedule has a larger value of that objective
 * @param schedule for each job of the instance, its runs as {@code start, end, start, end, ...}, ends exclusive
 * @param callSizes for each call of the instance, the power shed in its worst step
 */
public record Solution(double flexibility, double upperBound, int[][] schedule, double[] callSizes) {
    /** The share of the bound that the schedule does not reach; 0 means proven optimal. */
    public double gap() {
        return upperBound > 0 ? 1 - flexibility / upperBound : 0;
    }

    /** The step after the last in which a job runs. */
    public int end(int job) {
        return schedule[job][schedule[job].length - 1];
    }

    /** The number of pauses, over all jobs. */
    public long preemptions() {
        return Arrays.stream(schedule).mapToLong(RunIntervals::preemptions).sum();
    }

    /** The steps that a job runs beyond its duration, to pay for its pauses. */
    public int extraSteps(Instance instance, int job) {
        return RunIntervals.steps(schedule[job]) - instance.jobs().get(job).duration();
    }

    long extraSteps(Instance instance) {
        return IntStream.range(0, schedule.length)
                .mapToLong(job -> extraSteps(instance, job))
                .sum();
    }

    /** The sum of the running jobs' power in each step. */
    public double[] power(Instance instance) {
        return power(instance, schedule);
    }

    static double[] power(Instance instance, int[][] schedule) {
        double[] power = new double[instance.steps()];
        for (int job = 0; job < schedule.length; job++) {
            RunIntervals.add(power, schedule[job], instance.jobs().get(job).power());
        }
        return power;
    }
}
