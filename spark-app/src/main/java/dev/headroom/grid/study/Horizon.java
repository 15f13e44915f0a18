package dev.headroom.grid.study;

import dev.headroom.grid.solver.Instance;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A stretch of a subject's steps that is scheduled as one problem.
 *
 * @param steps those in which calls can come
 * @param tailSteps those that follow without calls; 0 where windows are clipped at the end instead
 */
record Horizon(int subject, long start, int steps, int tailSteps) implements Serializable {
    /** The step after the tail. */
    long end() {
        return start + steps + tailSteps;
    }

    /** Whether some of the job's baseline lies in the horizon or its tail. */
    boolean holds(PlacedRun job) {
        return job.start() < end() && job.end() > start;
    }

    /** The steps by which a job may end later than in the baseline. Halves round up. */
    static long allowance(PlacedRun job, double maxDelay) {
        return (long) Math.floor(maxDelay * (job.end() - job.submit()) + 0.5 + 1e-9);
    }

    /**
     * The problem without calls, with the jobs in the order given.
     *
     * @param capacity for each step up to the end; it is lifted where the baseline exceeds it
     */
    Instance instance(List<PlacedRun> jobs, double[] capacity, int stepMinutes, Trial.Terms terms) {
        List<Instance.Job> windows = new ArrayList<>();
        int length = capacity.length;
        for (PlacedRun job : jobs) {
            Instance.Job window = window(job, terms.maxDelay());
            windows.add(job.pausable() ? window : window.pinned());
            length = Math.max(length, job.pausable() ? window.deadline() : 0);
        }
        double[] lifted = new double[length];
        for (Instance.Job job : windows) {
            for (int step = job.baselineStart(); step < job.baselineEnd(); step++) {
                lifted[step] += job.size();
            }
        }
        for (int step = 0; step < capacity.length; step++) {
            lifted[step] = Math.max(lifted[step], capacity[step]);
        }
        Arrays.fill(lifted, capacity.length, length, lifted[capacity.length - 1]);
        return new Instance(length, stepMinutes, terms.preemptionMinutes(), lifted, List.of(), windows);
    }

    private Instance.Job window(PlacedRun job, double maxDelay) {
        int release = clip(job.submit());
        int first = clip(job.start());
        int last = clip(job.end());
        long allowance = allowance(job, maxDelay);
        int deadline;
        if (tailSteps == 0) {
            deadline = clip(job.end() + allowance);
        } else {
            long share = earned(job, allowance, start + steps) - earned(job, allowance, start);
            // A job that outlasts the tail makes up its delay in steps past the end, which only such jobs can use.
            deadline = job.end() >= end() ? last + (int) Math.min(share, steps) : clip(job.end() + share);
        }
        return new Instance.Job(release, deadline, first, last - first, job.size(), job.power());
    }

    /** The part of its allowance that belongs to a job's work before a step. Successive horizons' shares add up. */
    private static long earned(PlacedRun job, long allowance, long step) {
        long done = Math.max(0, Math.min(job.duration(), step - job.start()));
        return Math.round((double) allowance * done / job.duration());
    }

    private int clip(long step) {
        return (int) (Math.max(start, Math.min(end(), step)) - start);
    }
}
