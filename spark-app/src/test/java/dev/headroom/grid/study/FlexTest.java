package dev.headroom.grid.study;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.Headroom;
import dev.headroom.RealData;
import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.core.InputException;
import dev.headroom.result.FlexResult;
import dev.headroom.result.FlexSingleCall;
import dev.headroom.result.FlexStudy;
import java.util.List;
import org.junit.jupiter.api.Test;

class FlexTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    /** Four H100s at half their utilization, above 67 W idle and rated 700 W. */
    private static final double JOB_KILOWATTS = 4 * 0.5 * (700 - 67) / 1000;

    private Headroom small() {
        return headroom().config(write("small.conf", SteadyJobs.SETTINGS));
    }

    private Trace read(Headroom headroom, SteadyJobs jobs) {
        return headroom.read(write("jobs.csv", jobs.toString()));
    }

    private FlexResult flex(Headroom headroom, SteadyJobs jobs) {
        try (Trace trace = read(headroom, jobs)) {
            return trace.flex();
        }
    }

    private static double relativeOnDay(FlexSingleCall single, int day) {
        return single.byDay().get(day - 1).relative().median();
    }

    @Test
    void aRoomyClusterShedsAllThatItDrawsAboveIdle() {
        FlexResult result = flex(
                small().set("flex.firm.price", 100).set("flex.firm.calls", 1).set("flex.power.pue", 1.5),
                new SteadyJobs().every("a", 12, 24));
        FlexStudy study = result.studies().get(0);
        assertThat(study.baseline()).isEqualTo(FlexStudy.Baseline.OBSERVED);
        assertThat(study.horizons()).isEqualTo(2);
        assertThat(study.watts()).isEqualTo(new FlexStudy.Watts(0, 1, 0, 1.5));
        assertThat(study.singleCall().medianSize()).isCloseTo(1.5 * 2 * JOB_KILOWATTS, within(1e-6));
        assertThat(study.singleCall().medianRelative()).isCloseTo(1, within(1e-9));
        assertThat(study.singleCall().queueShare()).isZero();
        assertThat(study.firm().draws()).isEqualTo(4);
        assertThat(study.firm().kilowatts()).isCloseTo(1.5 * 2 * JOB_KILOWATTS, within(1e-6));
        assertThat(study.firm().yearlyRevenue()).isCloseTo(100 * 1.5 * 2 * JOB_KILOWATTS, within(1e-4));
        assertThat(result.warnings()).singleElement().asString().contains("4 draws, too few");
        assertThat(study.day().stream().filter(FlexStudy.Step::called))
                .hasSize(6)
                .allMatch(step -> step.scheduled() < step.baseline());
    }

    @Test
    void theLastDayOfAHorizonLosesItsSlackOnlyUnderThePapersEdge() {
        try (Trace trace = read(small().set("flex.capacity", 64), new SteadyJobs().every("a", 12, 36))) {
            FlexSingleCall paper = trace.preset("paper").flex().singleCall();
            assertThat(relativeOnDay(paper, 1)).isEqualTo(1);
            assertThat(relativeOnDay(paper, 3)).isLessThan(0.5);
            assertThat(relativeOnDay(trace.flex().singleCall(), 3)).isCloseTo(1, within(1e-9));
        }
    }

    @Test
    void whatComesFromReorderingAQueueIsReportedApart() {
        try (Trace trace = read(small(), new SteadyJobs().waiting(6).every("a", 12, 24))) {
            FlexResult observed = trace.flex();
            assertThat(observed.singleCall().queueShare()).isGreaterThan(0.75);
            assertThat(observed.studies().get(0).jobs().meanWaitHours()).isEqualTo(6);
            assertThat(observed.warnings()).anyMatch(warning -> warning.contains("needs no delay"));
            assertThat(trace.set("flex.baseline", "fifo").flex().singleCall().queueShare())
                    .isZero();
        }
    }

    @Test
    void onlyPausableJobsGiveWay() {
        SteadyJobs jobs = new SteadyJobs().every("a", 12, 24).named("serve").every("a", 12, 24);
        FlexStudy study = flex(small().set("flex.capacity", 64).set("flex.pausable.job-name", "^train"), jobs)
                .studies()
                .get(0);
        assertThat(study.jobs().pausableShare()).isEqualTo(0.5);
        assertThat(study.singleCall().medianRelative()).isCloseTo(0.5, within(1e-9));
    }

    @Test
    void aClusterThatOftenStandsIdleCanPromiseNothing() {
        FlexResult result = flex(small(), new SteadyJobs().every("a", 24, 6));
        assertThat(result.studies().get(0).firm().size()).isZero();
        assertThat(result.warnings()).anyMatch(warning -> warning.contains("Nothing can be promised"));
    }

    @Test
    void oversizeJobsAndLiftedCapacityAreReported() {
        SteadyJobs jobs = new SteadyJobs().every("a", 12, 24).sized(32).every("a", 120, 1);
        FlexResult result = flex(small().set("flex.capacity", 6), jobs);
        FlexStudy study = result.studies().get(0);
        assertThat(study.jobs().oversize()).isEqualTo(3);
        assertThat(study.capacity()).isEqualTo(new FlexStudy.Capacity(6, 8, 912, 0.95, 2));
        assertThat(String.join("\n", result.warnings())).contains("Set aside 3 jobs", "by up to 2 GPUs");
    }

    @Test
    void eachClusterIsStudiedOnItsOwnAndAlikeOnAnyPartitioning() {
        SteadyJobs jobs = new SteadyJobs()
                .every("a", 3, 7)
                .every("a", 5, 11)
                .every("b", 12, 24)
                .every("unsized", 12, 24)
                .sized(0)
                .every("cpu", 12, 24);
        Headroom headroom = small().preset("paper")
                .set("flex.capacity", write("sizes.csv", "cluster,gpus,cpus\na,20,\nb,16,\ncpu,,64\n"));
        FlexResult all = flex(headroom, jobs);
        assertThat(all.studies())
                .extracting(FlexStudy::title)
                .containsExactly("a (GPU jobs)", "b (GPU jobs)", "cpu (CPU jobs)");
        assertThat(all.studies().get(2).singleCall().medianSize()).isEqualTo(32);
        assertThat(all.warnings())
                .anyMatch(warning -> warning.contains("'unsized'") && warning.contains("flex.capacity"));
        assertThat(flex(headroom.set("select.cluster", "a").set("input.split-size", "1KiB"), jobs)
                        .studies())
                .containsExactly(all.studies().get(0));
    }

    @Test
    void aCapacityThatMayNotBeTheJobsOwnIsWarnedOf() {
        SteadyJobs jobs = new SteadyJobs().every("a", 12, 24);
        String sizes = write("sizes.csv", "date,cluster,gpus\n2026-01-01,a,16\n2026-01-05,a.,8\n");
        Headroom headroom = small().preset("paper").set("flex.capacity", sizes).set("select.states", "completed");
        assertThat(String.join("\n", flex(headroom, jobs).warnings())).contains("not studied: 'a.'", "select.states");
    }

    @Test
    void sweepsAndCallsFromAFileAreAnswered() {
        String calls = write(
                "calls.csv",
                "start,minutes\n2026-01-04T06:00,30\n2026-01-05T23:45,30\n2026-01-07T06:00,240\n2026-02-01,15\n");
        FlexStudy study = flex(
                        small().preset("paper")
                                .set("flex.horizon.edge", "tail")
                                .set("flex.calls.file", calls)
                                .set("flex.sweep.over", "delay,call-length,preemption")
                                .set("flex.sweep.calls", 8)
                                .set("flex.sweep.delay", "0,0.2")
                                .set("flex.sweep.call-length", "15,240")
                                .set("flex.sweep.preemption", "0,120"),
                        new SteadyJobs().every("a", 12, 24))
                .studies()
                .get(0);
        // Four hours is more than any job's slack, and that call gets what its worst step does.
        assertThat(study.fileCalls()).extracting(FlexStudy.FileCall::size).containsExactly(8.0, 4.0, 0.0, null);
        List<Double> sizes =
                study.sweeps().stream().map(point -> point.result().meanSize()).toList();
        assertThat(sizes.get(0)).isZero();
        assertThat(sizes.get(1)).isGreaterThan(7);
        assertThat(sizes.get(3)).isLessThan(sizes.get(2));
        assertThat(sizes.get(5)).isLessThan(sizes.get(4));
    }

    @Test
    void whatCannotBeStudiedIsRefusedWithItsRemedy() {
        try (Trace trace = read(headroom(), new SteadyJobs().every("a", 12, 24).every("b", 12, 24))) {
            assertRefused(trace, "cluster 'a'", "cluster 'b'", "shorter than one horizon", "flex.horizon.days");
            Trace brief = trace.set("flex.horizon.days", 1).set("select.cluster", "a");
            assertThat(brief.flex().warnings()).anyMatch(text -> text.contains("inferred from the most GPUs"));
            assertRefused(trace.set("flex.capacity", 16), "flex.capacity could mean", "select.cluster");
            assertRefused(trace.set("flex.jobs", "cpu"), "no CPU-only job");
            assertRefused(brief.set("flex.capacity", "lots"), "'lots' is neither a number nor a file");
            assertRefused(brief.set("flex.capacity", 2), "larger than the cluster");
            Trace sized = brief.set("flex.capacity", 16);
            assertRefused(sized.set("select.to", "2026-01-07"), "window is shorter than one horizon");
            assertRefused(sized.set("flex.power.cpu-busy-watts", 300), "flex.power.cpu-idle-watts");
            assertRefused(sized.set("flex.pausable.users", "nobody"), "flex.pausable");
            assertRefused(sized.preset("paper").set("flex.firm.price", 5), "flex.firm.price needs firm kilowatts");
            assertRefused(sized.set("flex.calls.file", write("late.csv", "start\n2030-01-01\n")), "no call in");
        }
        try (Trace trace = headroom()
                .read(write(
                        "plain.csv", "job_id,requested_gpus,used_gpus,duration_minutes,state\n1,4,2,60,COMPLETED\n"))) {
            assertRefused(trace, "no submit, start or end times");
        }
    }

    private static void assertRefused(Trace trace, String... words) {
        assertThatThrownBy(trace::flex).isInstanceOf(InputException.class).hasMessageContainingAll(words);
    }

    @Test
    void venusComesNearThePaper() {
        Headroom paper = headroom()
                .preset("paper")
                .set("flex.calls.single", 10)
                .set("flex.calls.counts", "320")
                .set("flex.calls.draws", 1);
        try (Trace trace = paper.read(RealData.folder("helios-venus").toString())) {
            assertRefused(trace.set("flex.capacity", write("nodes.csv", "nodes\n135\n")), "gives no gpus");
            FlexResult result = trace.flex();
            assertThat(result.studies().get(0).peakPower()).isEqualTo(1080);
            assertThat(result.studies().get(0).horizons()).isEqualTo(3);
            assertThat(result.singleCall().medianRelative()).isBetween(0.7, 0.95);
            assertThat(result.multiCall().get(0).meanNormalized()).isBetween(0.055, 0.075);
        }
    }
}
