package dev.headroom.grid.solver;

import dev.headroom.core.InputException;
import java.io.Serializable;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * One horizon's jobs and calls. Capacity is in the unit of the jobs' sizes; calls are in the unit of their power.
 * Constructing an instance that is malformed, too large or infeasible at its baseline throws {@link InputException}.
 */
public record Instance(
        int steps, double stepMinutes, double preemptionMinutes, double[] capacity, List<Call> calls, List<Job> jobs) {

    public Instance {
        calls = List.copyOf(calls);
        jobs = List.copyOf(jobs);
        InstanceRules.checkHorizon(steps, stepMinutes, preemptionMinutes, capacity);
        InstanceRules.checkCalls(steps, calls);
        InstanceRules.checkJobs(steps, jobs);
        InstanceRules.checkBaseline(capacity, baseline(steps, jobs, Job::size));
    }

    /** A request to shed power in the steps {@code [start, start + steps)}. */
    public record Call(int start, int steps) implements Serializable {
        public int end() {
            return start + steps;
        }
    }

    /**
     * A job that must run {@code duration} steps inside {@code [release, deadline)}.
     *
     * @param size what it takes of the capacity while it runs
     * @param power what pausing it sheds
     */
    public record Job(int release, int deadline, int baselineStart, int duration, double size, double power) {
        /** This job, but never paused or moved: its window is its baseline. */
        public Job pinned() {
            return new Job(baselineStart, baselineEnd(), baselineStart, duration, size, power);
        }

        public int baselineEnd() {
            return baselineStart + duration;
        }

        int[] baselineRuns() {
            return new int[] {baselineStart, baselineEnd()};
        }

        /** The steps of its window in which it need not run. */
        public int slack() {
            return deadline - release - duration;
        }
    }

    public Instance withCalls(List<Call> otherCalls) {
        return new Instance(steps, stepMinutes, preemptionMinutes, capacity, otherCalls, jobs);
    }

    /** The sum of the running jobs' power in each step of the baseline. */
    public double[] baselinePower() {
        return baseline(steps, jobs, Job::power);
    }

    private static double[] baseline(int steps, List<Job> jobs, ToDoubleFunction<Job> amount) {
        double[] total = new double[steps];
        for (Job job : jobs) {
            RunIntervals.add(total, job.baselineStart(), job.baselineEnd(), amount.applyAsDouble(job));
        }
        return total;
    }
}
