package dev.headroom.ingest.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.model.Idleness;
import dev.headroom.model.Metric;
import dev.headroom.model.Placement;
import dev.headroom.model.Span;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A job is measured on the GPUs that it had, and a GPU is idle only if nothing on it worked. */
class OwnGpusTest extends JoinTest {
    private static final long serialVersionUID = 1L;

    @Test
    void aJobWithoutLabelsIsMeasuredOnlyIfItsGpusFillItsNodes() {
        attempt("fills", 6, 60, 120, "small", "large");
        attempt("uneven", 4, 60, 120, "two", "four");
        for (int index = 0; index < 4; index++) {
            gpu("large", index).steady(60, 120, 0.9);
            gpu("four", index).steady(60, 120, index < 3 ? 0.8 : 0);
            if (index < 2) {
                gpu("small", index).steady(60, 120, 0.3);
                gpu("two", index).steady(60, 120, index < 1 ? 0.8 : 0);
            }
        }

        assertThat(joinedLocally()).containsExactly("fills 6 x 60 at 0.7", "uneven 4 x 60 at unknown");
        assertThat(work.gpuHoursNotAttributed()).isCloseTo(3.2, within(1e-9));
        assertThat(warnings).contains("all of a node's GPUs", "on 2 hosts ('four', 'two')");
    }

    @Test
    void idleGpusStandInForThoseThatAJobLacksAndNoMore() {
        attempt("1", 4, 60, 180, "a", "b");
        attempt("2", 1, 120, 180, "a");
        gpu("a", 0).job("1").steady(60, 180, 0.8);
        gpu("a", 1).steady(60, 120, 0).job("2").steady(120, 180, 0.5);
        gpu("a", 2).steady(60, 180, 0);
        gpu("b", 0).job("1").steady(60, 180, 0.8);
        gpu("b", 1).job("1").steady(60, 180, 0.8);
        gpu("b", 2).steady(60, 180, 0);

        assertThat(joinedLocally()).containsExactly("1 4 x 120 at 0.6", "2 1 x 60 at 0.5");
        assertThat(measurement("1"))
                .extracting(found -> found.measuredGpus(), found -> found.idleGpus(), found -> found.idleness())
                .containsExactly(4, 1, new Idleness(0, 0, 0, List.of(), 1, 0));
    }

    @Test
    void idleGpusDoNotStandInForThoseOfANodeWithoutTelemetry() {
        attempt("1", 4, 60, 120, "a", "unseen");
        for (int index = 0; index < 4; index++) {
            (index < 2 ? gpu("a", index).job("1") : gpu("a", index)).steady(60, 120, index < 2 ? 0.8 : 0);
        }

        assertThat(joinedLocally()).containsExactly("1 4 x 60 at 0.8");
        assertThat(measurement("1").idleGpus()).isZero();
    }

    @Test
    void aNodeWithoutAJobsSeriesIsIdleIfTheExporterRunsThere() {
        attempt("idle on b", 2, 60, 180, "a", "b");
        attempt("late on c", 2, 60, 180, "a", "c");
        attempt("unknown on d", 2, 60, 180, "a", "d");
        attempt("other", 1, 0, 30, "b");
        gpu("b", 0).within("other").steady(0, 30, 0.5);
        gpu("a", 0)
                .within("idle on b")
                .steady(60, 180, 0.8)
                .of(Metric.POWER_WATTS)
                .steady(60, 180, 300);
        gpu("a", 0).within("late on c").steady(60, 180, 0.6);
        gpu("c", 0).within("late on c").steady(120, 180, 0.6);
        gpu("a", 0).within("unknown on d").steady(60, 180, 0.9);

        assertThat(joinedLocally())
                .containsExactly(
                        "idle on b 2 x 120 at 0.4",
                        "late on c 2 x 120 at 0.45",
                        "other 1 x 30 at 0.5",
                        "unknown on d 2 x 120 at unknown");
        assertThat(measurement("idle on b").idleness().inferredGpus()).isOne();
        assertThat(measurement("idle on b").meanWatts()).isNull();
        assertThat(warnings).contains("count as idle", "1 job ('unknown on d') unmeasured");
    }

    @Test
    void aGpuThatTwoExportersNumberDifferentlyCountsOnce() {
        attempt("1", 1, 60, 120, "a");
        gpu("a", 0).within("1").steady(60, 120, 0.5);
        gpu("a", 0).steady(60, 120, 0);
        gpu("a", 1).job("1").steady(60, 120, 0.7);

        assertThat(joinedLocally()).containsExactly("1 1 x 60 at 0.7");
        assertThat(work.gpuHoursSeen()).isCloseTo(0.7, within(1e-9));
    }

    @Test
    void podsWhoseLabelMovesOnlyAtMidnightAreUnmeasured() {
        attempt("ml/a", 1, 0, 120, "n");
        attempt("ml/b", 1, 0, 120, "n");
        attempt("ml/neighbour", 1, 0, 120, "n");
        gpu("n", 0).job("ml/a").steady(0, 60, 0.8).job("ml/b").steady(60, 120, 0.8);
        gpu("n", 1).job("ml/neighbour").steady(0, 60, 0.5);

        assertThat(joinedLocally())
                .containsExactly("ml/a 1 x 120 at unknown", "ml/b 1 x 120 at unknown", "ml/neighbour 1 x 120 at 0.5");
        assertThat(warnings).contains("only another pod's label");
    }

    @Test
    void labelsThatFollowProcessesHideNoIdleTimeOnASharedNode() {
        attempt("1", 2, 60, 180, "a");
        attempt("2", 1, 60, 180, "a");
        gpu("a", 0).steady(60, 120, 0).job("1").steady(120, 180, 0.8);
        gpu("a", 1).steady(60, 180, 0);
        gpu("a", 2).job("2").steady(60, 180, 0.5);
        gpu("a", 3).steady(60, 180, 0);

        assertThat(joinedLocally()).containsExactly("1 2 x 120 at 0.2", "2 1 x 120 at 0.5");
    }

    @Test
    void podsShareAGpuWhoseLabelChangesOnlyOnce() {
        attempt("ml/a", 1, 60, 180, "n");
        attempt("ml/b", 1, 60, 180, "n");
        gpu("n", 0).job("ml/a").steady(60, 120, 0.8).job("ml/b").steady(120, 180, 0.4);
        attempt("ml/first", 1, 60, 122, "m");
        attempt("ml/next", 1, 120, 180, "m");
        gpu("m", 0).job("ml/first").steady(60, 120, 0.8).job("ml/next").steady(120, 180, 0.4);

        assertThat(joinedLocally())
                .containsExactly(
                        "ml/a 1 x 120 at 0.3",
                        "ml/b 1 x 120 at 0.3",
                        "ml/first 1 x 62 at 0.8",
                        "ml/next 1 x 60 at 0.4");
    }

    @Test
    void withoutRecordsEachSampleOfAMovingLabelCountsForOneScrape() {
        gpu("n", 0).job("ml/a").every(2, 60, 0.6, 0.6, 0.6, 0.6, 0.6);
        gpu("n", 0).job("ml/b").every(2, 61, 0.6, 0.6, 0.6, 0.6, 0.6);

        assertThat(joinedLocally()).containsExactly("ml/a 1 x 5 at 0.6", "ml/b 1 x 5 at 0.6");
        assertThat(work.gpuHoursSeen()).isCloseTo(0.1, within(1e-9));
    }

    @Test
    void anAmdGpusFirstPartitionIsMeasuredOnlyWhileNoOtherJobSharesTheGpu() {
        for (String id : List.of("alone", "shared", "neighbour")) {
            attempt(id, 3 / 7.0, 60, 120, "a");
        }
        gpu("a", 0).slice("0", 3).job("alone").of(Metric.GR_ENGINE_ACTIVE).steady(60, 120, 0.5);
        gpu("a", 1).slice("0", 3).job("shared").of(Metric.GR_ENGINE_ACTIVE).steady(60, 120, 0.9);
        gpu("a", 1).slice("1", 3).job("neighbour").of(Metric.HELD).steady(60, 120, 1);

        assertThat(joinedLocally())
                .containsExactly(
                        "alone 0.429 x 60 at 0.5", "neighbour 0.429 x 60 at unknown", "shared 0.429 x 60 at unknown");
    }

    @Test
    void labelledSamplesTellThePassOfTheRepeatedHour() {
        Span hour = new Span(minute(0).toEpochMilli(), minute(60).toEpochMilli());
        for (String id : List.of("first", "second", "unlabelled")) {
            attempt(id, 1, 20, 50, id).submitTime(minute(15)).repeatedHour(hour);
        }
        gpu("first", 0).job("first").steady(20, 50, 0.9);
        gpu("second", 0).steady(20, 50, 0.7).job("second").steady(80, 110, 0.1);
        gpu("unlabelled", 0).steady(0, 60, 1).steady(60, 120, 0);

        assertThat(joinedLocally())
                .containsExactly("first 1 x 30 at 0.9", "second 1 x 30 at 0.1", "unlabelled 1 x 30 at unknown");
        assertThat(joinLocally().jobs.get(1))
                .extracting(job -> job.startTime(), job -> job.waitSeconds())
                .containsExactly(minute(80), 300.0);
    }

    @Test
    void keepsWhenAndWhereAJobWasIdleAndCountsVideoAsWork() {
        attempt("1", 3, 0, 180, "a");
        gpu("a", 0).job("1").steady(0, 30, 0).steady(30, 50, 1).steady(50, 180, 0);
        gpu("a", 1).job("1").steady(0, 180, 0);
        gpu("a", 2).job("1").steady(0, 180, 0);
        gpu("a", 2)
                .job("1")
                .of(Metric.DECODER_UTIL)
                .steady(0, 90, 0)
                .steady(90, 120, 0.4)
                .steady(120, 180, 0);

        assertThat(joinedLocally()).containsExactly("1 3 x 180 at 0.037");
        assertThat(measurement("1").idleGpus()).isOne();
        assertThat(measurement("1").longestIdleSeconds()).isEqualTo(3600);
        assertThat(measurement("1").idleness())
                .isEqualTo(new Idleness(1800, 2400, 3600, List.of(new Placement("a", List.of("1"))), 0, 1));
    }
}
