package dev.headroom.analysis.efficiency;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Numbers;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NameGroupsTest {
    @Test
    void mergedCountsJudgeANameAsThePercentileOfAllItsRunsDoes() {
        Random random = new Random(4);
        for (int trial = 0; trial < 5000; trial++) {
            double threshold = random.nextInt(11) / 10.0;
            double percentile = random.nextInt(21) / 20.0;
            double[] uses = random.ints(1 + random.nextInt(8), 0, 21)
                    .mapToDouble(step -> step / 20.0)
                    .toArray();
            NameGroups.Runs first = new NameGroups.Runs(threshold);
            NameGroups.Runs second = new NameGroups.Runs(threshold);
            for (double use : uses) {
                (random.nextBoolean() ? first : second).add(new NameGroups.Use("name", "workload", use));
            }
            first.merge(second);
            Arrays.sort(uses);

            assertThat(first.group("name", false, percentile))
                    .isEqualTo(new NameGroups.Group(
                            "name",
                            false,
                            uses.length > 1,
                            Numbers.below(Numbers.percentile(uses, percentile), threshold),
                            Numbers.below(uses[0], threshold)));
        }
    }
}
