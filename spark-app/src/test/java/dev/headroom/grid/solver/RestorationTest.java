package dev.headroom.grid.solver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.grid.solver.Instance.Job;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RestorationTest {
    @Test
    void onlyJobsThatNoCallNeedsGoBack() {
        double[] capacity = new double[20];
        Arrays.fill(capacity, 4);
        Instance instance = new Instance(
                20,
                15,
                0,
                capacity,
                List.of(new Instance.Call(1, 1)),
                List.of(
                        new Job(0, 4, 0, 3, 4, 4),
                        new Job(3, 6, 3, 2, 4, 4),
                        new Job(12, 20, 12, 2, 4, 4),
                        new Job(10, 20, 10, 2, 4, 4)));
        int[][] moved = {{0, 1, 2, 4}, {4, 6}, {14, 15, 17, 18}, {11, 13}};
        int[][] restored = Restoration.schedule(instance, new Solution(4, 4, moved, new double[] {4}));
        // The first makes way for the call and the second for the first; the third waits for the fourth to go back.
        assertThat(restored).isDeepEqualTo(new int[][] {{0, 1, 2, 4}, {4, 6}, {12, 14}, {10, 12}});
    }

    @ParameterizedTest
    @EnumSource(Objective.class)
    void theScheduleStaysFeasibleAndNoCallShrinks(Objective objective) {
        int changed = 0;
        for (int seed = 0; seed < 200; seed++) {
            Instance instance = RandomInstances.tiny(seed);
            Solution found = Solver.solve(instance, objective, Effort.FAST);
            Solution restored = Solver.solveAndRestore(instance, objective, Effort.FAST);
            Referee.assertFeasible(instance, objective, restored);
            for (int call = 0; call < instance.calls().size(); call++) {
                assertThat(restored.callSizes()[call])
                        .isGreaterThanOrEqualTo(found.callSizes()[call] - Referee.TOLERANCE);
            }
            changed += Arrays.deepEquals(restored.schedule(), found.schedule()) ? 0 : 1;
        }
        assertThat(changed).isGreaterThan(5);
    }
}
