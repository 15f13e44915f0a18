package dev.headroom.grid.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.grid.solver.Instance.Call;
import dev.headroom.grid.solver.Instance.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The rules of the problem, written out plainly and sharing no code with the solver. */
final class Referee {
    static final double TOLERANCE = 1e-6;

    private final Instance instance;
    private final double[] load;
    private final double[] shed;

    private Referee(Instance instance) {
        this.instance = instance;
        load = new double[instance.steps()];
        shed = new double[instance.steps()];
        for (Job job : instance.jobs()) {
            IntStream.range(0, job.duration()).forEach(i -> shed[job.baselineStart() + i] += job.power());
        }
    }

    /** Asserts that the schedule breaks no rule, and that every figure of the solution is the schedule's. */
    static void assertFeasible(Instance instance, Objective objective, Solution solution) {
        Referee referee = new Referee(instance);
        assertThat(solution.schedule().length).isEqualTo(instance.jobs().size());
        long pauses = 0;
        long extra = 0;
        for (int index = 0; index < instance.jobs().size(); index++) {
            Job job = instance.jobs().get(index);
            int[] edges = solution.schedule()[index];
            assertThat(edges).isSorted().doesNotHaveDuplicates();
            assertThat(edges[0] >= job.release() && edges[edges.length - 1] <= job.deadline())
                    .isTrue();
            int[] steps = IntStream.range(0, edges.length / 2)
                    .flatMap(run -> IntStream.range(edges[2 * run], edges[2 * run + 1]))
                    .toArray();
            assertThat(doesItsWork(instance, job, steps))
                    .as("the work of job %d", index)
                    .isTrue();
            referee.add(job, steps, 1);
            pauses += edges.length / 2 - 1;
            extra += steps.length - job.duration();
        }
        assertThat(referee.withinLimits()).as("capacity and calls").isTrue();
        assertThat(solution.callSizes()).containsExactly(referee.callSizes(), within(TOLERANCE));
        assertThat(solution.flexibility()).isCloseTo(referee.value(objective), within(TOLERANCE));
        assertThat(solution.upperBound()).isFinite().isGreaterThanOrEqualTo(solution.flexibility());
        assertThat(solution.preemptions()).isEqualTo(pauses);
        assertThat(solution.extraSteps(instance)).isEqualTo(extra);
    }

    /** The best value over every combination of the jobs' schedules. */
    static double optimum(Instance instance, Objective objective) {
        List<List<int[]>> choices =
                instance.jobs().stream().map(job -> schedules(instance, job)).toList();
        return new Referee(instance).best(choices, 0, objective);
    }

    /** Every set of steps in which a job may run. */
    static List<int[]> schedules(Instance instance, Job job) {
        List<int[]> schedules = new ArrayList<>();
        int window = job.deadline() - job.release();
        for (int mask = 1; mask < 1 << window; mask++) {
            int chosen = mask;
            if (Integer.bitCount(mask) >= job.duration()) {
                int[] steps = IntStream.range(0, window)
                        .filter(bit -> (chosen >> bit & 1) == 1)
                        .map(bit -> job.release() + bit)
                        .toArray();
                if (doesItsWork(instance, job, steps)) {
                    schedules.add(steps);
                }
            }
        }
        return schedules;
    }

    private static boolean doesItsWork(Instance instance, Job job, int[] steps) {
        int pauses = 0;
        for (int i = 1; i < steps.length; i++) {
            pauses += steps[i] > steps[i - 1] + 1 ? 1 : 0;
        }
        int extra = steps.length - job.duration();
        double owed = pauses * instance.preemptionMinutes() / instance.stepMinutes();
        return extra >= 0 && Math.abs(extra - owed) <= 0.5 + 1e-9;
    }

    private double best(List<List<int[]>> choices, int index, Objective objective) {
        if (!withinLimits()) {
            return -1;
        }
        if (index == choices.size()) {
            return value(objective);
        }
        double best = -1;
        for (int[] steps : choices.get(index)) {
            add(instance.jobs().get(index), steps, 1);
            best = Math.max(best, best(choices, index + 1, objective));
            add(instance.jobs().get(index), steps, -1);
        }
        return best;
    }

    private void add(Job job, int[] steps, int sign) {
        for (int step : steps) {
            load[step] += sign * job.size();
            shed[step] -= sign * job.power();
        }
    }

    private boolean withinLimits() {
        for (int step = 0; step < load.length; step++) {
            if (load[step] > instance.capacity()[step] + TOLERANCE) {
                return false;
            }
        }
        for (double size : callSizes()) {
            if (size < -TOLERANCE) {
                return false;
            }
        }
        return true;
    }

    private double[] callSizes() {
        double[] sizes = new double[instance.calls().size()];
        for (int index = 0; index < sizes.length; index++) {
            Call call = instance.calls().get(index);
            sizes[index] = shed[call.start()];
            for (int step = call.start(); step < call.start() + call.steps(); step++) {
                sizes[index] = Math.min(sizes[index], shed[step]);
            }
        }
        return sizes;
    }

    private double value(Objective objective) {
        return objective == Objective.SUM
                ? Arrays.stream(callSizes()).sum()
                : Arrays.stream(callSizes()).min().orElse(0);
    }
}
