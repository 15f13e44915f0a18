package dev.headroom.flex;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.flex.solver.Instance;
import dev.headroom.flex.solver.Instance.Job;
import dev.headroom.flex.solver.Solution;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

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
                        new Job(0, 4, 0, 3, 4),
                        new Job(3, 6, 3, 2, 4),
                        new Job(12, 20, 12, 2, 4),
                        new Job(10, 20, 10, 2, 4)));
        int[][] moved = {{0, 1, 2, 4}, {4, 6}, {14, 15, 17, 18}, {11, 13}};
        Solution restored = Restoration.of(instance, new Solution(4, 4, moved, new double[] {4}, 2, 0));
        // The first makes way for the call and the second for the first; the third waits for the fourth to go back.
        assertThat(restored.schedule()).isDeepEqualTo(new int[][] {{0, 1, 2, 4}, {4, 6}, {12, 14}, {10, 12}});
        assertThat(restored.preemptions()).isEqualTo(1);
    }
}
