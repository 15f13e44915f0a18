package dev.headroom.grid.solver;

import java.util.Arrays;

/**
 * Puts back the jobs that a schedule moves for nothing. The solver cares only for the calls, so its schedules would
 * overstate what they cost the jobs. No call gets less than before.
 */
final class Restoration {
    private static final int MOST_PASSES = 8;
    private static final double TOLERANCE = 1e-9;

    private final Instance instance;
    private final int[][] schedule;
    private final double[] spareCapacity;
    /** How much more could be drawn in each step before a call shrinks; infinite outside calls. */
    private final double[] sparePower;

    private Restoration(Instance instance, Solution solution) {
        this.instance = instance;
        schedule = solution.schedule().clone();
        spareCapacity = instance.capacity().clone();
        sparePower = new double[instance.steps()];
        Arrays.fill(sparePower, Double.POSITIVE_INFINITY);
        double[] baseline = instance.baselinePower();
        for (int index = 0; index < instance.calls().size(); index++) {
            Instance.Call call = instance.calls().get(index);
            for (int step = call.start(); step < call.end(); step++) {
                sparePower[step] = Math.min(sparePower[step], baseline[step] - solution.callSizes()[index]);
            }
        }
        for (int job = 0; job < schedule.length; job++) {
            occupy(job, 1);
        }
    }

    static int[][] schedule(Instance instance, Solution solution) {
        Restoration restoration = new Restoration(instance, solution);
        int passes = 0;
        while (passes < MOST_PASSES && restoration.pass()) {
            passes++;
        }
        return restoration.schedule;
    }

    /** Whether any job went back; each that does may free the place of another. */
    private boolean pass() {
        boolean restored = false;
        for (int index = 0; index < schedule.length; index++) {
            Instance.Job job = instance.jobs().get(index);
            int[] baseline = job.baselineRuns();
            if (!Arrays.equals(schedule[index], baseline)) {
                occupy(index, -1);
                if (fitsItsBaseline(job)) {
                    schedule[index] = baseline;
                    restored = true;
                }
                occupy(index, 1);
            }
        }
        return restored;
    }

    private boolean fitsItsBaseline(Instance.Job job) {
        for (int step = job.baselineStart(); step < job.baselineEnd(); step++) {
            if (job.size() > spareCapacity[step] + TOLERANCE || job.power() > sparePower[step] + TOLERANCE) {
                return false;
            }
        }
        return true;
    }

    private void occupy(int index, int sign) {
        Instance.Job job = instance.jobs().get(index);
        RunIntervals.add(spareCapacity, schedule[index], -sign * job.size());
        RunIntervals.add(sparePower, schedule[index], -sign * job.power());
    }
}
