package dev.headroom.grid.solver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.grid.solver.Instance.Call;
import dev.headroom.grid.solver.Instance.Job;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Cases whose answers can be worked out by hand. */
class SolverTest {
    private static Instance instance(int steps, double minutes, double capacity, List<Call> calls, Job... jobs) {
        double[] capacities = new double[steps];
        Arrays.fill(capacities, capacity);
        return new Instance(steps, 15, minutes, capacities, calls, List.of(jobs));
    }

    private static List<Call> callsAt(int... steps) {
        return IntStream.of(steps).mapToObj(step -> new Call(step, 1)).toList();
    }

    private static Solution assertProven(Instance instance, Objective objective, double optimum) {
        Solution solution = Solver.solve(instance, objective, Effort.THOROUGH);
        Referee.assertFeasible(instance, objective, solution);
        assertThat(solution.flexibility()).isEqualTo(optimum);
        assertThat(solution.upperBound()).isEqualTo(optimum);
        assertThat(solution.gap()).isZero();
        return solution;
    }

    @Test
    void aJobPausesForACall() {
        Instance instance = instance(21, 1.5, 8, callsAt(17), new Job(0, 21, 0, 20, 8, 8));
        Solution solution = assertProven(instance, Objective.SUM, 8);
        assertThat(solution.schedule()[0]).containsExactly(0, 17, 18, 21);
        assertThat(solution.end(0)).isEqualTo(21);
        assertThat(solution.extraSteps(instance, 0)).isZero();
        assertThat(solution.power(instance)).endsWith(8, 0, 8, 8, 8);
    }

    @Test
    void aPinnedJobShedsNothing() {
        assertProven(instance(21, 1.5, 8, callsAt(17), new Job(0, 21, 0, 20, 8, 8).pinned()), Objective.SUM, 0);
    }

    @Test
    void fivePausesAreFreeAndTheSixthCostsAStep() {
        List<Call> calls = callsAt(2, 5, 8, 11, 14, 17, 20);
        assertProven(instance(40, 1.5, 1, calls, new Job(0, 35, 0, 30, 1, 1)), Objective.SUM, 5);
        assertProven(instance(40, 1.5, 1, calls, new Job(0, 36, 0, 30, 1, 1)), Objective.SUM, 5);
        Instance paying = instance(40, 1.5, 1, calls, new Job(0, 37, 0, 30, 1, 1));
        assertThat(assertProven(paying, Objective.SUM, 6).extraSteps(paying)).isEqualTo(1);
    }

    @Test
    void theFirmObjectiveSharesWhatTheSumMayHoard() {
        Instance instance = instance(6, 0, 20, callsAt(1, 3), new Job(0, 6, 0, 5, 8, 8), new Job(0, 6, 0, 5, 3, 3));
        assertProven(instance, Objective.SUM, 11);
        assertThat(assertProven(instance, Objective.FIRM, 3).callSizes()).containsExactlyInAnyOrder(3, 8);
    }

    @Test
    void capacityIsInSizesAndCallsAreInPower() {
        Job hungry = new Job(0, 2, 0, 1, 2, 900);
        Job idle = new Job(0, 2, 1, 1, 8, 100);
        assertProven(instance(2, 0, 8, callsAt(0), hungry, idle), Objective.SUM, 800);
    }

    @Test
    void aCallCountsOnlyItsWorstStep() {
        assertProven(instance(6, 0, 8, List.of(new Call(1, 2)), new Job(0, 6, 0, 5, 8, 8)), Objective.SUM, 0);
        assertProven(instance(6, 0, 8, List.of(new Call(1, 2)), new Job(0, 6, 0, 4, 8, 8)), Objective.SUM, 8);
    }

    @Test
    void aChainOfJobsMakesWayOnAFullCluster() {
        Job[] queue = IntStream.range(0, 12)
                .mapToObj(i -> new Job(i, i + 2, i, 1, 64, 64))
                .toArray(Job[]::new);
        assertProven(instance(13, 0.5, 64, callsAt(0), queue), Objective.SUM, 64);
    }
}
