package dev.headroom.ingest.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.model.GpuAccess;
import dev.headroom.model.GpuAccess.Kind;
import dev.headroom.model.JobState;
import dev.headroom.model.Metric;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimelineTest extends JoinTest {
    private static final long serialVersionUID = 1L;
    private static final String RESERVATION = "kai-resource-reservation/gpu-reservation-";

    private static GpuAccess fraction(String... groups) {
        return new GpuAccess(Kind.FRACTION, 1, List.of(groups), null);
    }

    @Test
    void anUnlabelledGpuIsTheJobsWhereTheRecordsLeaveNoOtherOwner() {
        attempt("1", 2, 0, 120, "a");
        attempt("2", 1, 0, 120, "a");
        gpu("a", 0).job("1").steady(0, 120, 0.8);
        gpu("a", 1).steady(0, 120, 0.2);
        gpu("a", 2).job("2").steady(0, 120, 0.5);
        attempt("3", 2, 0, 120, "b", "c");
        gpu("b", 0).job("3").steady(0, 120, 0.6);
        gpu("c", 0).steady(0, 120, 0);

        assertThat(joinedLocally()).containsExactly("1 2 x 120 at 0.5", "2 1 x 120 at 0.5", "3 2 x 120 at 0.3");
        assertThat(warnings).isEmpty();
    }

    @Test
    void aGpuStaysTheJobsWhileNoProcessLabelsIt() {
        attempt("1", 1, 60, 180);
        gpu("a", 0).steady(0, 120, 0).job("1").steady(120, 180, 0.8);
        gpu("a", 1).steady(0, 180, 0.3);

        assertThat(joinedLocally()).containsExactly("1 1 x 120 at 0.4");
    }

    @Test
    void aMissingGpuIsIdleIfAllThatCouldBeItAreAndElseUnknown() {
        attempt("1", 2, 60, 120, "a");
        attempt("2", 2, 60, 120, "b");
        for (String host : List.of("a", "b")) {
            gpu(host, 0).job(host.equals("a") ? "1" : "2").steady(60, 120, 0.8);
            gpu(host, 1).steady(60, 120, 0);
            gpu(host, 2).steady(60, 120, host.equals("a") ? 0 : 0.5);
        }

        assertThat(joinedLocally()).containsExactly("1 2 x 60 at 0.4", "2 2 x 60 at unknown");
        assertThat(measurement("1").idleGpus()).isOne();
        assertThat(warnings).contains("Left 1 job ('2') unmeasured", "on 1 host ('b')");
    }

    @Test
    void aJobThatRunsNothingBesideLabelledOnesIsIdleOnlyIfThatIsCertainThroughout() {
        for (String host : List.of("full", "spare", "working")) {
            attempt(host + " labelled", 2, 60, 120, host);
            attempt(host + " silent", 1, 60, 120, host);
            gpu(host, 0).job(host + " labelled").steady(60, 120, 0.8);
            gpu(host, 1).steady(60, 120, 0);
            gpu(host, 2).steady(60, 90, 0).steady(90, 120, host.equals("working") ? 1 : 0);
        }
        gpu("spare", 3).steady(60, 120, 0);

        assertThat(joinedLocally())
                .contains(
                        "full silent 1 x 60 at 0",
                        "spare silent 1 x 60 at unknown",
                        "working silent 1 x 60 at unknown");
    }

    @Test
    void aJobStaysIdleOnADayWithoutAnyLabel() {
        attempt("1", 1, 0, 120, "a");
        gpu("a", 0).job("1").steady(0, 60, 0.8);
        gpu("a", 0).steady(60, 120, 0);
        gpu("a", 1).steady(0, 120, 0);

        assertThat(joinedLocally()).containsExactly("1 1 x 120 at 0.4");
    }

    @Test
    void idleGpusDoNotMeasureAJobThatMayBearAnotherLabel() {
        attempt("7_1", 1, 60, 120, "a");
        gpu("a", 0).job("8").steady(60, 120, 0.9);
        gpu("a", 1).steady(60, 120, 0);

        assertThat(joinedLocally()).containsExactly("7_1 1 x 60 at unknown");
        assertThat(warnings).contains("under 1 label ('8')");
    }

    @Test
    void aNodeThatTwoExportersNameDifferentlyCountsOnce() {
        attempt("1", 1, 60, 120, "a");
        gpu("10.0.0.1", 0).job("1").steady(60, 120, 0.4);
        gpu("a", 0).steady(60, 120, 0.4);

        assertThat(joinedLocally()).containsExactly("1 1 x 60 at 0.4");
    }

    @Test
    void aMapGivesTheDevicesOwnSamplesToItsJobsByTheirParts() {
        gpu("a", 0).steady(60, 120, 0.9).steady(120, 180, 0.2).steady(180, 240, 0.5);
        gpu("a", 0).job("1").of(Metric.HELD).steady(61, 121, 1);
        gpu("a", 0).job("2").of(Metric.HELD).steady(121, 181, 1);
        gpu("a", 1).steady(60, 120, 0.8);
        gpu("a", 1).job("3").of(Metric.HELD).every(15, 60, 0.25, 0.25, 0.25, 0.25);
        gpu("a", 1).job("4").of(Metric.HELD).every(15, 60, 0.75, 0.75, 0.75, 0.75);
        gpu("a", 2).job("5").steady(60, 120, 0.7).of(Metric.HELD).steady(60, 120, 1);

        assertThat(joinedLocally())
                .containsExactly(
                        "1 1 x 60 at 0.9",
                        "2 1 x 60 at 0.2",
                        "3 0.25 x 60 at 0.8",
                        "4 0.75 x 60 at 0.8",
                        "5 1 x 60 at 0.7");
        assertThat(work.gpuHoursNotAttributed()).isCloseTo(0.5, within(1e-9));
    }

    @Test
    void aPodsOwnValueIsNotDividedAndACopyIs() {
        for (String pod : List.of("ml/a", "ml/b", "ml/c", "ml/d")) {
            attempt(pod, 1, 60, 120);
        }
        gpu("n", 0).steady(60, 120, 0.9).ownPart("ml/a").steady(60, 120, 0.4);
        gpu("n", 0).ownPart("ml/b").steady(60, 120, 0.4);
        gpu("n", 1).steady(0, 65, 0).ownPart("ml/c").steady(60, 120, 0.6);
        gpu("n", 1).ownPart("ml/d").steady(60, 120, 0.6);
        gpu("n", 2).ownPart("ml/e").steady(60, 120, 0.7).ownPart("ml/f").steady(60, 120, 0.1);

        assertThat(joinedLocally())
                .containsExactly(
                        "ml/a 1 x 60 at 0.4",
                        "ml/b 1 x 60 at 0.4",
                        "ml/c 1 x 60 at 0.3",
                        "ml/d 1 x 60 at 0.3",
                        "ml/e 0.8 x 60 at 0.875",
                        "ml/f 0.2 x 60 at 0.5");
        assertThat(work.gpuHoursNotAttributed()).isCloseTo(0.1, within(1e-9));
    }

    @Test
    void slicesGiveTheSizeOfWhatWasAskedForAsPlainGpus() {
        attempt("1", 2, 60, 120, "a");
        attempt("2", 1, 60, 120, "b").gpuModel("1g.10gb");
        gpu("a", 0).slice("1", 2).job("1").of(Metric.GR_ENGINE_ACTIVE).steady(60, 120, 0.7);
        gpu("a", 0).slice("2", 2).of(Metric.GR_ENGINE_ACTIVE).steady(60, 120, 0);
        gpu("a", 0).slice("3", 2).of(Metric.GR_ENGINE_ACTIVE).steady(60, 120, 0);
        gpu("b", 0).slice("1", 1).job("2").of(Metric.GR_ENGINE_ACTIVE).steady(60, 120, 0.5);
        attempt("3", 1, 60, 120, "c");
        gpu("c", 0).slice("1", 3).of(Metric.GR_ENGINE_ACTIVE).steady(60, 120, 0.9);
        gpu("c", 0).slice("2", 3).of(Metric.GR_ENGINE_ACTIVE).steady(60, 120, 0);

        assertThat(joinedLocally()).containsExactly("1 0.571 x 60 at 0.35", "2 1 x 60 at 0.5", "3 1 x 60 at unknown");
    }

    @Test
    void aSliceOfUnknownSizeTakesThatOfItsRecord() {
        attempt("1", 3 / 7.0, 60, 120).gpuModel("3g.40gb");
        gpu("a", 0).slice("x", 0).job("1").of(Metric.GR_ENGINE_ACTIVE).steady(60, 120, 0.5);

        assertThat(joinedLocally()).containsExactly("1 0.429 x 60 at 0.5");
        assertThat(warnings).contains("size of the MIG slices on 1 host ('a')");
    }

    @Test
    void aRecordWithoutGpusTakesThoseThatBearItsLabel() {
        attempt("1", 0, 0, 120);
        gpu("a", 0).job("1.pbs01.example").steady(0, 120, 0.8);
        gpu("a", 1).job("1.pbs01.example").steady(0, 115, 0.8);
        attempt("ml/p", 0, 60, 70, "b").state(JobState.RUNNING).endTime(null);
        gpu("b", 0).job("ml/p").steady(60, 180, 0.2);

        assertThat(joinedLocally()).containsExactly("1 2 x 120 at 0.8", "ml/p 1 x 120 at 0.2");
    }

    @Test
    void aReservedGpusWorkGoesToThePodsOfItsGroup() {
        attempt(RESERVATION + "x", 0, 60, 180, "a").access(new GpuAccess(Kind.STAND_IN, 1, List.of("x"), null));
        attempt("ml/small", 0.25, 60, 120, "a").access(fraction("x"));
        attempt("ml/large", 0.75, 60, 120, "a").access(fraction("x"));
        gpu("a", 0).job(RESERVATION + "x").steady(60, 180, 0.6);
        attempt("ml/unlisted", 0.5, 60, 120, "a").access(fraction("y"));
        gpu("a", 1).job(RESERVATION + "y").steady(60, 120, 0.2);
        gpu("a", 2).steady(60, 120, 0);
        attempt("ml/memory", 0, 60, 120, "b").access(new GpuAccess(Kind.FRACTION, 1, List.of("z"), 10_000.0));
        gpu("b", 0).job(RESERVATION + "z").steady(60, 120, 0.1);
        gpu("b", 0).job(RESERVATION + "z").of(Metric.MEMORY_TOTAL_MIB).steady(60, 120, 40_000);

        assertThat(joinedLocally())
                .containsExactly(
                        "ml/large 0.75 x 60 at 0.6",
                        "ml/memory 0.25 x 60 at 0.4",
                        "ml/small 0.25 x 60 at 0.6",
                        "ml/unlisted 0.5 x 60 at 0.4");
        assertThat(work.gpuHoursNotAttributed()).isCloseTo(0.6, within(1e-9));
    }

    @Test
    void unnamedPodsWithPartsOfTheOnlyGpuShareIt() {
        attempt("ml/a", 0.5, 60, 120, "n").access(fraction());
        attempt("ml/b", 0.5, 60, 120, "n").access(fraction());
        gpu("n", 0).steady(60, 120, 0.7);

        assertThat(joinedLocally()).containsExactly("ml/a 0.5 x 60 at 0.7", "ml/b 0.5 x 60 at 0.7");
    }

    @Test
    void aSuspensionIsNoIdleTime() {
        attempt("1", 1, 0, 180).runSeconds(3600.0).suspendedSeconds(7200.0);
        gpu("a", 0).job("1").steady(0, 30, 0.9).steady(30, 150, 0).steady(150, 180, 0.5);
        gpu("a", 0)
                .job("1")
                .of(Metric.POWER_WATTS)
                .steady(0, 30, 300)
                .steady(30, 150, 60)
                .steady(150, 180, 200);
        attempt("2", 1, 0, 180).runSeconds(3600.0);
        gpu("b", 0).job("2").steady(0, 30, 0.9).steady(150, 180, 0);
        attempt("3", 1, 0, 180).runSeconds(3600.0);
        gpu("c", 0).job("3").steady(0, 30, 0.9).steady(30, 120, 0);

        assertThat(joinedLocally()).containsExactly("1 1 x 60 at 0.7", "2 1 x 60 at 0.45", "3 1 x 60 at unknown");
        assertThat(measurement("1").longestIdleSeconds()).isCloseTo(0, within(1e-6));
        assertThat(measurement("1").meanWatts()).isCloseTo(250, within(1e-6));
        assertThat(warnings).contains("1 suspended job ('3')");
    }

    @Test
    void theJobForWhichAnotherIsSuspendedGetsAllTheWorkOfThatTime() {
        for (String host : List.of("labelled", "plain")) {
            attempt(host + " low", 1, 60, 240, host).runSeconds(7200.0);
            attempt(host + " urgent", 1, 120, 180, host);
        }
        gpu("plain", 0).steady(60, 120, 0.3).steady(120, 180, 0.9).steady(180, 240, 0.3);
        gpu("labelled", 0)
                .job("labelled low")
                .steady(60, 120, 0.3)
                .steady(120, 180, 0.9)
                .steady(180, 240, 0.3);
        gpu("labelled", 0).job("labelled urgent").steady(120, 180, 0.9);

        assertThat(joinedLocally())
                .containsExactly(
                        "labelled low 1 x 120 at 0.3",
                        "labelled urgent 1 x 60 at 0.9",
                        "plain low 1 x 120 at 0.3",
                        "plain urgent 1 x 60 at 0.9");
        assertThat(warnings).isEmpty();
    }
}
