package dev.headroom.grid.study;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.grid.solver.Instance;
import dev.headroom.grid.workload.SheddablePower;
import dev.headroom.result.FlexStudy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HorizonTest {
    private static final Horizon CLIPPED = new Horizon(0, 1000, 960, 0);
    private static final Horizon TAILED = new Horizon(0, 1000, 960, 192);

    private static PlacedRun job(long submit, long start, long end, double size, boolean pausable) {
        return new PlacedRun(
                0,
                false,
                submit,
                start,
                end,
                15.0 * (end - submit),
                size,
                size,
                SheddablePower.Origin.ASSUMED,
                pausable);
    }

    private static PlacedRun job(long submit, long start, long end) {
        return job(submit, start, end, 4, true);
    }

    private static Instance instance(Horizon horizon, PlacedRun... jobs) {
        double[] capacity = new double[horizon.steps() + horizon.tailSteps()];
        Arrays.fill(capacity, 6);
        return horizon.instance(List.of(jobs), capacity, 15, new Trial.Terms(0.05, 1.5));
    }

    private static Instance.Job window(Horizon horizon, PlacedRun job) {
        return instance(horizon, job).jobs().get(0);
    }

    @Test
    void theAllowanceIsAShareOfTheTimeFromSubmissionWithHalvesUp() {
        assertThat(window(CLIPPED, job(1000, 1000, 1009)).deadline()).isEqualTo(9);
        assertThat(window(CLIPPED, job(1000, 1000, 1010)).deadline()).isEqualTo(11);
        assertThat(window(CLIPPED, job(1010, 1090, 1110))).isEqualTo(new Instance.Job(10, 115, 90, 20, 4, 4));
    }

    @Test
    void clippingGivesAnEarlierJobAllItsSlackAndALateOneNone() {
        assertThat(window(CLIPPED, job(100, 100, 1100))).isEqualTo(new Instance.Job(0, 150, 0, 100, 4, 4));
        assertThat(window(CLIPPED, job(1860, 1860, 2860))).isEqualTo(new Instance.Job(860, 960, 860, 100, 4, 4));
    }

    @Test
    void withATailBothGetTheShareThatTheyRunInTheHorizon() {
        assertThat(window(TAILED, job(100, 100, 1100)).slack()).isEqualTo(5);
        assertThat(window(TAILED, job(1860, 1860, 2860)).slack()).isEqualTo(5);
        assertThat(window(TAILED, job(1860, 1860, 2060)).slack()).isEqualTo(5);
    }

    @Test
    void noSlackIsSpentTwiceInHorizonsThatFollowEachOther() {
        Random random = new Random(2);
        int spentWhole = 0;
        for (int round = 0; round < 300; round++) {
            long start = random.nextInt(1000);
            PlacedRun job = job(start, start, start + 1 + random.nextInt(3000));
            long slack = 0;
            for (int first = 0; first < job.end(); first += 960) {
                Horizon horizon = new Horizon(0, first, 960, 192);
                slack += job.start() < first + 960 ? window(horizon, job).slack() : 0;
            }
            assertThat(slack).isLessThanOrEqualTo(Horizon.allowance(job, 0.05));
            spentWhole += slack == Horizon.allowance(job, 0.05) ? 1 : 0;
        }
        // A job that ends just before a tail does loses some.
        assertThat(spentWhole).isGreaterThan(270);
    }

    @Test
    void aJobThatMayNotPauseKeepsItsBaseline() {
        assertThat(window(TAILED, job(1000, 1100, 1500, 4, false)))
                .isEqualTo(new Instance.Job(100, 500, 100, 400, 4, 4));
    }

    @Test
    void capacityIsLiftedOnlyWhereTheBaselineExceedsIt() {
        double[] capacity =
                instance(CLIPPED, job(1000, 1000, 1003), job(1002, 1002, 1005)).capacity();
        assertThat(capacity).startsWith(6, 6, 8, 6, 6, 6);
    }

    @Test
    void mergingKeepsHoursAndSpansItsMembers() {
        List<PlacedRun> merged = JobMerger.merge(List.of(job(0, 2, 10), job(1, 1, 12), job(50, 50, 400)), 2, 1);
        assertThat(merged)
                .extracting(job -> List.of(job.submit(), job.start(), job.end(), job.size()))
                .containsExactlyInAnyOrder(List.of(0L, 0L, 12L, 4 * 19 / 12.0), List.of(50L, 50L, 400L, 4.0));
    }

    @Test
    void aBusyDayMergesIntoTheNumberAskedFor() {
        Random random = new Random(3);
        List<PlacedRun> day = new ArrayList<>();
        for (int job = 0; job < 500; job++) {
            long submit = random.nextInt(96);
            day.add(job(submit, submit, submit + 1 + random.nextInt(50)));
        }
        List<PlacedRun> merged = JobMerger.merge(day, 100, 1);
        assertThat(merged).hasSize(100).isEqualTo(JobMerger.merge(day, 100, 1));
        assertThat(work(merged)).isCloseTo(work(day), within(1e-6));
    }

    private static double work(List<PlacedRun> jobs) {
        return jobs.stream().mapToDouble(job -> job.size() * job.duration()).sum();
    }

    @Test
    void theMergedBaselineIsJudgedAgainstTheRealOne() {
        assertThat(StudyFigures.merging(1, new double[] {0, 4, 8, 4}, new double[] {2, 4, 6, 4}))
                .isEqualTo(new FlexStudy.Merging(1, 0.75, 0.125));
    }
}
