package dev.headroom.grid.study;

import dev.headroom.grid.solver.Instance;
import dev.headroom.grid.solver.Solution;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A solved trial, without its schedule: nothing here grows with the number of jobs.
 *
 * @param callSizes what each call got
 * @param baselines the baseline's mean power during each call
 * @param jobs those that run in the horizon before its tail
 * @param jobsByDelay how many of them end so many steps late, from one step up
 * @param scheduledPower in each step; only for the example day
 */
public record TrialOutcome(
        Horizon horizon,
        Trial trial,
        double flexibility,
        double upperBound,
        double gap,
        double[] callSizes,
        double[] baselines,
        int jobs,
        long preemptions,
        double extraHours,
        SortedMap<Integer, Long> jobsByDelay,
        double largestRelativeDelay,
        double[] scheduledPower)
        implements Serializable {

    /** The jobs are those of the instance, in its order. */
    static TrialOutcome of(Horizon horizon, Trial trial, List<PlacedRun> jobs, Instance instance, Solution solution) {
        SortedMap<Integer, Long> jobsByDelay = new TreeMap<>();
        int counted = 0;
        double extraSteps = 0;
        double largestRelativeDelay = 0;
        for (int index = 0; index < jobs.size(); index++) {
            Instance.Job job = instance.jobs().get(index);
            int delay = solution.end(index) - job.baselineEnd();
            counted += job.baselineStart() < horizon.steps() ? 1 : 0;
            extraSteps += job.size() * solution.extraSteps(instance, index);
            if (delay > 0) {
                jobsByDelay.merge(delay, 1L, Long::sum);
                largestRelativeDelay = Math.max(
                        largestRelativeDelay,
                        delay * instance.stepMinutes() / jobs.get(index).turnaroundMinutes());
            }
        }
        double[] power = instance.baselinePower();
        double[] baselines = trial.calls().stream()
                .mapToDouble(
                        call -> Arrays.stream(power, call.start(), call.end()).sum() / call.steps())
                .toArray();
        boolean shown = trial.experiment() == Trial.Experiment.EXAMPLE_DAY;
        return new TrialOutcome(
                horizon,
                trial,
                /* flexibility= */ solution.flexibility(),
                /* upperBound= */ solution.upperBound(),
                /* gap= */ solution.gap(),
                /* callSizes= */ solution.callSizes(),
                baselines,
                /* jobs= */ counted,
                /* preemptions= */ solution.preemptions(),
                /* extraHours= */ extraSteps * instance.stepMinutes() / 60,
                jobsByDelay,
                largestRelativeDelay,
                /* scheduledPower= */ shown ? solution.power(instance) : new double[0]);
    }

    int calls() {
        return callSizes.length;
    }

    double meanSize() {
        return Arrays.stream(callSizes).sum() / calls();
    }

    double meanBaseline() {
        return Arrays.stream(baselines).sum() / calls();
    }

    /** The subject's step in which a call starts. */
    long callStart(int call) {
        return horizon.start() + trial.calls().get(call).start();
    }

    long delayedJobs() {
        return jobsByDelay.values().stream().mapToLong(Long::longValue).sum();
    }
}
