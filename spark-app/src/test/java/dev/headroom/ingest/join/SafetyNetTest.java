package dev.headroom.ingest.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Wording;
import dev.headroom.model.Capacity;
import dev.headroom.result.InputPath;
import dev.headroom.result.Reconciliation;
import java.util.List;
import org.junit.jupiter.api.Test;

class SafetyNetTest extends JoinTest {
    private static final long serialVersionUID = 1L;
    private static final int DAY = 24 * 60;

    private void assertHidden(String... names) {
        assertThat(String.join("\n", Wording.of(settings.passedOn(true)).of(found)))
                .contains("(hidden)")
                .doesNotContain(names);
    }

    @Test
    void namesTheHostsAndJobsOfWhatDoesNotAddUp() {
        attempt("first", 1, 60, 120, "crowded");
        attempt("second", 1, 60, 120, "crowded");
        gpu("crowded", 0).job("first").steady(60, 120, 0.5).job("second").steady(60, 120, 0.5);
        gpu("foreign", 0).steady(60, 120, 1).steady(3 * DAY, 3 * DAY + 60, 0);
        gpu("labelled", 0).job("stranger").steady(60, 120, 0.25);
        join();

        assertThat(work).isEqualTo(new Reconciliation(1.75, 0.5, 1.25));
        assertThat(warnings)
                .contains(
                        "More GPUs are allocated than the telemetry shows on 1 host ('crowded'), to jobs such as"
                                + " 'first', 'second'",
                        "Passed over the telemetry of 1 host ('foreign')",
                        "names 1 job ('stranger')",
                        "(71.4%), on 1 host ('foreign') and under 1 label ('stranger')",
                        "no sample on 1 day between its first and its last: 2026-03-04");
        assertHidden("crowded", "'first", "foreign", "stranger");
    }

    @Test
    void workThatTwoSourcesSeeCountsOnce() {
        attempt("1", 1, 60, 120);
        gpu("a", 0).job("1").steady(60, 120, 0.5);
        gpu("a", 0).by(InputPath.CLAW).steady(60, 120, 0.5);
        joinedLocally();

        assertThat(work).isEqualTo(new Reconciliation(0.5, 0.5, 0));
    }

    @Test
    void checksTheRecordsAgainstLimitsCapacityAndTheCalendar() {
        for (int hour = 0; hour < 120; hour += 2) {
            if (hour < 48 || hour >= 96) {
                attempt("job" + hour, 2, 60 * hour, 60 * hour + 120).limitSeconds(6600.0);
            }
        }
        attempt("runaway", 4, 600, 1200).limitSeconds(3600.0);
        capacity = List.of(new Capacity("default", Capacity.Unit.GPUS, null, 4));
        join();

        assertThat(work).isNull();
        assertThat(warnings.lines()).hasSize(3);
        assertThat(warnings)
                .contains(
                        "6 of 4 in the hour from 2026-03-03 09:00 UTC, on 'default', to 2 jobs ('runaway', 'job10')",
                        "from 2026-03-05 00:00 to 2026-03-06 23:00 UTC",
                        "far past the time limit, by the records: 1 job ('runaway')");
        assertHidden("runaway", "job10");
    }

    @Test
    void theSilenceBeforeAStrayJobIsLeftToThePeriod() {
        for (int hour = 0; hour < 120; hour += 2) {
            attempt("job" + hour, 2, 60 * hour, 60 * hour + 120);
        }
        attempt("stray", 1, -365 * DAY, -365 * DAY + 60);
        join();

        assertThat(warnings).isEmpty();
    }

    @Test
    void aGapBetweenExportsIsToldOnce() {
        for (int first : new int[] {0, 96}) {
            StringBuilder rows = new StringBuilder("JobID|State|Submit|Start|End|Elapsed|AllocTRES\n");
            for (int hour = first; hour < first + 48; hour += 2) {
                String start = minute(60 * hour).toString().replace("Z", "");
                String end = minute(60 * hour + 120).toString().replace("Z", "");
                rows.append(
                        String.join("|", "" + (1 + hour), "COMPLETED", start, start, end, "02:00:00", "gres/gpu=1\n"));
            }
            write("exports/" + first + ".txt", rows.toString());
        }

        assertThat(String.join(
                        "\n", analyze(headroom(), folder.resolve("exports")).warnings()))
                .contains("The exports do not cover 2026-03-05")
                .doesNotContain("days without records");
    }

    @Test
    void pausesThatAreUsualAreNoGap() {
        for (int day = 0; day < 10; day++) {
            attempt("job" + day, 4, day * DAY, day * DAY + 60);
        }
        capacity = List.of(new Capacity("default", Capacity.Unit.GPUS, null, 4));
        join();

        assertThat(warnings).isEmpty();
    }
}
