package dev.headroom.ingest.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.model.Attempt;
import dev.headroom.model.Idleness;
import dev.headroom.model.JobState;
import dev.headroom.model.Measurement;
import dev.headroom.model.Metric;
import dev.headroom.model.Placement;
import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import java.util.List;
import org.junit.jupiter.api.Test;

class LabelJoinTest extends JoinTest {
    private static final long serialVersionUID = 1L;

    @Test
    void eachAttemptGetsTheSamplesOfItsLabelAndTime() {
        attempt("1_2", 2, 0, 120).rawId("75");
        gpu("a", 0).job("75").steady(0, 120, 0.5).steady(120, 130, 1);
        gpu("b", 0).job("75").steady(0, 120, 0.1);
        attempt("2", 1, 0, 30).state(JobState.REQUEUED);
        attempt("2", 1, 60, 150);
        gpu("c", 0).job("2").steady(0, 30, 1);
        gpu("d", 0).job("2").steady(60, 150, 0.2);
        attempt("3", 1, 0, 30);
        attempt("3", 1, 60, 90);
        gpu("e", 0).job("3").steady(0, 30, 0.9).steady(60, 90, 0.1);
        attempt("4", 1, 0, 60).startTime(null).endTime(null).rawId(null);
        gpu("f", 0).job("4").steady(0, 60, 0.6);
        attempt("5", 1, 0, 60);

        assertThat(joined())
                .containsExactly(
                        "1_2 2 x 120 at 0.3",
                        "2 1 x 120 at 0.4",
                        "3 1 x 30 at 0.9",
                        "3 1 x 30 at 0.1",
                        "4 1 x 60 at 0.6",
                        "5 1 x 60 at unknown");
        assertThat(warnings).isEmpty();
    }

    @Test
    void theWorkAndPowerOfASharedGpuCountOnce() {
        for (String id : new String[] {"1", "2"}) {
            attempt(id, 1, 0, 60);
            gpu("a", 0).job(id).steady(0, 60, 0.8).of(Metric.POWER_WATTS).steady(0, 60, 300);
        }
        attempt("3", 0.5, 0, 60);
        attempt("4", 0.5, 0, 60);
        gpu("b", 0).job("3").steady(0, 60, 0.8).job("4").steady(0, 60, 0.8);
        attempt("5", 0.25, 0, 60);
        gpu("c", 0).job("5").steady(0, 60, 0.2);
        attempt("6", 0.25, 0, 60);
        gpu("d", 0).job("6").steady(0, 60, 0.9);

        assertThat(joined())
                .containsExactly(
                        "1 1 x 60 at 0.4",
                        "2 1 x 60 at 0.4",
                        "3 0.5 x 60 at 0.8",
                        "4 0.5 x 60 at 0.8",
                        "5 0.25 x 60 at 0.8",
                        "6 0.25 x 60 at 1");
        assertThat(measurement("1").meanWatts()).isCloseTo(150, within(1e-9));
        assertThat(measurement("6").capped()).isTrue();
    }

    @Test
    void theMostTrustedInputPathCounts() {
        for (String id : new String[] {"1", "2", "3"}) {
            attempt(id, 1, 0, 60).measurement(Measurement.reported(InputPath.SACCT, Basis.MEAN, 0.1));
            gpu("n" + id, 0).job(id).by(InputPath.K8S_METRICS).steady(0, 60, 0.2);
        }
        gpu("n1", 0).job("1").steady(0, 60, 0.3).by(InputPath.CLAW).steady(0, 60, 0.4);
        gpu("n2", 0).job("2").steady(0, 60, 0.3);

        assertThat(joined()).containsExactly("1 1 x 60 at 0.4", "2 1 x 60 at 0.3", "3 1 x 60 at 0.2");
    }

    @Test
    void clustersThatShareAnIdAreToldApartByNameOrHost() {
        attempt(Attempt.of("east", "1", "x").rawId("1"), 1, 0, 60, "e1");
        attempt(Attempt.of("west", "1", "x").rawId("1"), 1, 0, 60, "w1");
        gpu("e1", 0).job("1").steady(0, 60, 0.2);
        gpu("other", 0).job("1").in("West").steady(0, 60, 0.7);
        attempt(Attempt.of("east", "2", "x").rawId("2"), 1, 0, 60, "e2");
        gpu("e2", 0).job("2").in("prod").steady(0, 60, 0.5);
        attempt(Attempt.of("east", "3", "x").rawId("3"), 1, 0, 60, "e3");
        gpu("w3", 0).job("3").in("west").steady(0, 60, 0.5);

        assertThat(joined())
                .containsExactly("1 1 x 60 at 0.2", "1 1 x 60 at 0.7", "2 1 x 60 at 0.5", "3 1 x 60 at unknown");
    }

    @Test
    void labelsThatMeetNoAttemptAreReportedEvenOnTheRightDay() {
        attempt("1", 1, 60, 120);
        gpu("a", 0).job("1").steady(180, 240, 0.5).job("9").steady(0, 30, 0.5);

        assertThat(joined()).containsExactly("1 1 x 60 at unknown");
        assertThat(warnings).contains("names 2 jobs", "JobIDRaw", "--zone");
    }

    @Test
    void findsIdleGpusMemoryPowerAndCoverage() {
        attempt("1", 4, 0, 20);
        gpu("a", 0).job("1").every(5, 0, 1, 1, 0.5, 0.5);
        gpu("a", 0).job("1").of(Metric.MEMORY_USED_MIB).every(5, 0, 100, 600, 200, 200);
        gpu("a", 0).job("1").of(Metric.MEMORY_FREE_MIB).every(5, 0, 900, 400, 800, 800);
        gpu("a", 0).job("1").of(Metric.POWER_WATTS).every(5, 0, 400, 400, 200, 200);
        gpu("a", 1).job("1").every(5, 0, 0, 0, 0, 0).of(Metric.POWER_WATTS).steady(0, 20, 50);
        gpu("a", 1).job("1").of(Metric.MEMORY_USED_MIB).steady(0, 20, 0);
        gpu("a", 1).job("1").of(Metric.MEMORY_TOTAL_MIB).steady(0, 20, 1000);

        assertThat(joined()).containsExactly("1 4 x 20 at 0.375");
        assertThat(measurement("1").withOverTime(null))
                .isEqualTo(new Measurement(
                        InputPath.DCGM,
                        Basis.MEAN,
                        0.375,
                        false,
                        true,
                        0.3,
                        2,
                        1,
                        0.0,
                        700.0,
                        900.0,
                        0.5,
                        new Idleness(0, 0, 0, List.of(new Placement("a", List.of("1"))), 0, 0),
                        null));
    }

    @Test
    void anIdleStretchCrossesMidnightAndEndsAtWorkOrAGap() {
        attempt("1", 1, 0, 120);
        gpu("a", 0)
                .job("1")
                .steady(0, 40, 1)
                .steady(40, 85, 0)
                .steady(85, 90, 1)
                .steady(90, 120, 0);
        attempt("2", 1, 0, 120);
        gpu("b", 0).job("2").steady(0, 30, 0).steady(35, 55, 0).steady(55, 120, 1);
        attempt("3", 2, 0, 60);
        gpu("c", 0).job("3").steady(0, 60, 1);
        gpu("d", 0).job("3").steady(2, 58, 0);
        join();

        assertThat(measurement("1").longestIdleSeconds()).isEqualTo(45 * 60);
        assertThat(measurement("2").longestIdleSeconds()).isEqualTo(30 * 60);
        assertThat(measurement("3").longestIdleSeconds())
                .as("a node scraped at other moments works throughout")
                .isLessThanOrEqualTo(2 * 60);
    }

    @Test
    void aPodLastsAsLongAsItsSamplesWhenTheListIsOlder() {
        attempt("ml/serving", 1, 0, 10, "a").state(JobState.RUNNING).endTime(null);
        gpu("a", 0).job("ml/serving").steady(0, 120, 0.5);
        attempt("ml/queued", 1, 0, 0)
                .state(JobState.PENDING)
                .startTime(null)
                .endTime(null)
                .runSeconds(null);
        gpu("b", 0).job("ml/queued").steady(30, 90, 0.2);
        attempt("ml/set-0", 1, 40, 50, "c").submitTime(minute(40));
        gpu("c", 0).job("ml/set-0").steady(0, 30, 0.1).steady(40, 55, 0.9);
        gpu("d", 0).job("ml/deleted").steady(0, 60, 0.3);

        assertThat(joined())
                .containsExactly(
                        "ml/deleted 1 x 60 at 0.3",
                        "ml/queued 1 x 60 at 0.2",
                        "ml/serving 1 x 120 at 0.5",
                        "ml/set-0 1 x 30 at 0.1",
                        "ml/set-0 1 x 10 at 0.9");
        assertThat(warnings).isEmpty();
    }
}
