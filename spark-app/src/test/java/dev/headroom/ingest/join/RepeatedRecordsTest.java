package dev.headroom.ingest.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.model.Attempt;
import dev.headroom.result.AceResult;
import dev.headroom.result.IngestResult;
import dev.headroom.result.WriteMode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One job that several exports show in different ways counts once. */
class RepeatedRecordsTest extends SparkTest {
    private static final String TABLE =
            "job_id,requested_gpus,used_gpus,duration_minutes,state,submit_time,start_time,end_time\n";
    private static final String SACCT = "JobID|State|Submit|Start|End|ElapsedRaw|AllocTRES|TRESUsageInTot\n";
    private static final long T0 = 1_772_438_400;

    private static String sacctRows(String state, int fromHour, int toHour) {
        String times = "|%d|%d|%d|%d|gres/gpu=1|"
                .formatted(T0, T0 + 3600L * fromHour, T0 + 3600L * toHour, 3600 * (toHour - fromHour));
        return "7|" + state + times + "\n7.batch|" + state + times + "gres/gpuutil=50\n";
    }

    private AceResult appended(String... exports) {
        String store = folder.resolve("store").toString();
        for (String text : exports) {
            headroom().ingest(write(text.hashCode() + ".txt", text), store, WriteMode.APPEND);
        }
        return analyze(headroom(), store);
    }

    private static void assertOneJob(AceResult ace, double gpuHours, double score) {
        assertThat(ace)
                .extracting(AceResult::jobsSubmitted, AceResult::gpuHoursAllocated, AceResult::gpuEfficiencyScore)
                .containsExactly(1L, gpuHours, score);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "4,8,,600,COMPLETED,2026-03-31 08:00,2026-03-31 09:00,|4,8,4,600,COMPLETED,2026-03-31 08:00,2026-03-31 09:00,",
                "4,8,4,600,FAILED,2026-03-31 08:00,2026-03-31 09:00,|4,8,,600,FAILED,2026-03-31 08:00,2026-03-31 09:00,2026-03-31 19:00",
                "4,8,4,600,COMPLETED,,,|4,8,,600,COMPLETED,2026-03-31 08:00,2026-03-31 09:00,",
                "4,8,,600,COMPLETED,2026-03-31 08:00,,|4,8,4,600,COMPLETED,2026-03-31 08:00,,",
                "4,8,,600,COMPLETED,,,|4,8,4,600,COMPLETED,,,"
            })
    void aRowThatGainedAValueIsTheSameJob(String first, String second) {
        write("both/a.csv", TABLE + first + "\n");
        write("both/b.csv", TABLE + second + "\n");
        assertOneJob(analyze(headroom(), folder.resolve("both")), 80, 0.5);
    }

    @Test
    void rowsThatContradictEachOtherWithoutAStartStayApart() {
        String rows = "4,8,4,600,COMPLETED,,,\n4,8,2,600,COMPLETED,,,\n"
                + "5,1,1,60,REQUEUED,2026-03-31 08:00,,\n5,1,1,60,COMPLETED,2026-03-31 08:00,,\n";
        assertThat(analyze(headroom(), write("jobs.csv", TABLE + rows)))
                .extracting(AceResult::jobsSubmitted, AceResult::gpuHoursAllocated)
                .containsExactly(3L, 162.0);
    }

    @ParameterizedTest
    @CsvSource({"COMPLETED, 4", "RUNNING, 4", "COMPLETED, 2"})
    void theTwoPartsOfAJobThatSacctCutAreOneRun(String firstState, int resumed) {
        AceResult ace = appended(SACCT + sacctRows("COMPLETED", resumed, 10), SACCT + sacctRows(firstState, 0, 4));
        assertOneJob(ace, 10, resumed == 4 ? 0.5 : 0.6);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aJobWithAndWithoutItsClustersNameIsOneJob(boolean namedFirst) {
        String plain = SACCT + sacctRows("COMPLETED", 0, 2);
        String named = "Cluster|" + SACCT + sacctRows("COMPLETED", 0, 2).replaceAll("(?m)^7", "north|7");

        assertOneJob(namedFirst ? appended(named, plain) : appended(plain, named), 2, 0.5);
        write("both/a.txt", plain);
        write("both/b.txt", named);
        assertOneJob(analyze(headroom().set("select.cluster", "north"), folder.resolve("both")), 2, 0.5);
    }

    @Test
    void daysBetweenTwoExportsAreAGapInThePeriod() {
        for (int firstDay : List.of(0, 8)) {
            StringBuilder export = new StringBuilder(SACCT);
            for (int hour = 24 * firstDay; hour < 24 * (firstDay + 5); hour++) {
                export.append(sacctRows("COMPLETED", hour, hour + 1).replaceAll("(?m)^7", "1" + hour));
            }
            write("both/" + firstDay + ".txt", export.toString());
        }
        assertThat(analyze(headroom(), folder.resolve("both")).period().gaps())
                .extracting(gap -> Duration.between(gap.from(), gap.to()).toDays())
                .containsExactly(3L);
    }

    @Test
    void rowsOfJobsAddNothingToTheStoreThatTheyCameFrom() {
        appended(SACCT + sacctRows("COMPLETED", 1, 3) + "8|PENDING|" + T0 + "|Unknown|Unknown|0|gres/gpu=1|\n");
        String store = folder.resolve("store").toString();
        try (Trace trace = headroom().read(store)) {
            assertThat(headroom().ingest(trace.jobs(), store, WriteMode.APPEND))
                    .extracting(IngestResult::jobs, IngestResult::attempts)
                    .containsExactly(2L, 2L);
        }
        assertThat(analyze(headroom(), store).gpuHoursAllocated()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({
        "7200, 08:00:00, 10:00:00, 7200",
        "7200000, 08:00:00, 10:00:00, 7200",
        "2, 08:00:00, 10:00:00, 7200",
        "0.0833, 08:00:00, 10:00:00, 7200",
        "180, 08:00:00, 10:00:00, 7200",
        "150, 08:00:00, 10:00:00, 7200",
        "90, 08:00:00, 10:00:00, 5400",
        "120.5, 08:00:00, 10:00:00, 7230",
        "90, 00:00:00, 00:00:00, 5400",
        "5400, 00:00:00, 00:00:00,"
    })
    void aJobRunsNoLongerThanFromItsStartToItsEnd(double minutes, String start, String end, Double seconds) {
        Attempt stated = Attempt.of("c", "1", "1")
                .submitTime(Instant.parse("2026-03-02T07:00:00Z"))
                .startTime(Instant.parse("2026-03-02T" + start + "Z"))
                .endTime(Instant.parse("2026-03-02T" + end + "Z"))
                .runSeconds(60 * minutes)
                .build();
        assertThat(JobAssembler.latest(List.of(stated)).get(0).runSeconds()).isEqualTo(seconds);
    }
}
