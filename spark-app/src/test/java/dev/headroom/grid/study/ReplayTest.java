package dev.headroom.grid.study;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.fleet.StepCurve;
import dev.headroom.grid.replay.FifoStarts;
import dev.headroom.grid.workload.RunTiming;
import dev.headroom.grid.workload.SheddablePower;
import dev.headroom.model.Capacity;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReplayTest {
    private static final long DAY = 86_400_000;

    /** From pairs of a time in milliseconds and a size. */
    private static StepCurve capacity(long... changes) {
        List<Capacity> entries = new ArrayList<>();
        for (int i = 0; i < changes.length; i += 2) {
            entries.add(new Capacity("c", Capacity.Unit.GPUS, Instant.ofEpochMilli(changes[i]), changes[i + 1]));
        }
        return StepCurve.of(entries);
    }

    @Test
    void aSmallJobDoesNotPassALargeOne() {
        FifoStarts replay = new FifoStarts(capacity(0, 8));
        assertThat(replay.start(0, 100, 4)).hasValue(0);
        assertThat(replay.start(10, 50, 8)).hasValue(100);
        assertThat(replay.start(20, 10, 1)).hasValue(150);
    }

    @Test
    void aJobLargerThanTheClusterBlocksNothing() {
        FifoStarts replay = new FifoStarts(capacity(0, 8, 100 * DAY, 64));
        assertThat(replay.start(0, 100, 4)).hasValue(0);
        assertThat(replay.start(10, 100, 16)).isEmpty();
        assertThat(replay.start(20, 100, 4)).hasValue(20);
    }

    @Test
    void aJobWaitsOutADayOfMaintenance() {
        assertThat(new FifoStarts(capacity(0, 8, DAY, 0, 2 * DAY, 8)).start(DAY + 5, 100, 8))
                .hasValue(2 * DAY);
    }

    @Test
    void aJobIsSetAsideIfTheClusterShrinksForGoodWhileItWaits() {
        FifoStarts replay = new FifoStarts(capacity(0, 8, 50, 4));
        replay.start(0, 100, 4);
        assertThat(replay.start(1, 100, 8)).isEmpty();
    }

    @Test
    void aChangeOfCapacityWhileNobodyWaitsStartsNoJobEarly() {
        FifoStarts replay = new FifoStarts(capacity(0, 8, 50, 16));
        replay.start(0, 10, 4);
        assertThat(replay.start(70, 10, 4)).hasValue(70);
    }

    @Test
    void fractionsFillAGpu() {
        FifoStarts replay = new FifoStarts(capacity(0, 1));
        for (int job = 0; job < 10; job++) {
            assertThat(replay.start(0, 100, 0.1)).hasValue(0);
        }
        assertThat(replay.start(0, 100, 0.1)).hasValue(100);
    }

    @Test
    void agreesWithAReplayThatTriesEveryMoment() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            StepCurve capacity = capacity(0, random.nextInt(12), 30, random.nextInt(12), 60, 8 + random.nextInt(4));
            FifoStarts replay = new FifoStarts(capacity);
            int[] load = new int[2000];
            int submit = 0;
            int start = 0;
            for (int job = 0; job < 40; job++) {
                submit += random.nextInt(5);
                int size = 1 + random.nextInt(8);
                int run = 1 + random.nextInt(20);
                start = Math.max(start, submit);
                while (load[start] + size > capacity.at(start)) {
                    start++;
                }
                for (int moment = start; moment < start + run; moment++) {
                    load[moment] += size;
                }
                assertThat(replay.start(submit, run, size)).hasValue(start);
            }
        }
    }

    @Test
    void timesRoundToTheNearestStepWithHalvesUp() {
        StepClock clock = StepClock.from(LocalDate.EPOCH, 15, ZoneOffset.UTC);
        assertThat(List.of(449_999L, 450_000L, -450_000L, -450_001L).stream().map(clock::nearestStep))
                .containsExactly(0L, 1L, 0L, -1L);
    }

    @Test
    void theQueueGoesByTimeAndThenByIdAsANumber() {
        assertThat(List.of(order(-5000, "99"), order(0, "9"), order(0, "10"), order(1, "1"), order(1L << 41, "1")))
                .isSorted();
    }

    private static String order(long submitMillis, String id) {
        return new Baselines.Demand(
                        0,
                        id,
                        new RunTiming(submitMillis, null, 1),
                        1,
                        new SheddablePower.Shed(1, SheddablePower.Origin.ASSUMED),
                        true)
                .queueOrder();
    }
}
