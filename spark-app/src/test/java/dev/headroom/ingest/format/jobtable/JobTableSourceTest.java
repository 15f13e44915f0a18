package dev.headroom.ingest.format.jobtable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.Headroom;
import dev.headroom.SparkTest;
import dev.headroom.core.InputException;
import dev.headroom.result.AceResult;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JobTableSourceTest extends SparkTest {
    private static final String HEADER = "job_id,requested_gpus,used_gpus,duration_minutes,state\n";

    @Test
    void theWorkedExampleAsAGermanSpreadsheetSavesIt() {
        String saved =
                "\uFEFFGPU-Auswertung März;;;;\r\n;;;;\r\nState;Job ID;Requested GPUs;Used GPUs;Duration Minutes\r\n"
                        + "completed;1041;8;7,2;600\r\n;;;;\r\nCompleted;1042;4;0,8;30\r\nCOMPLETED;1043;8;6,4;480\r\n";

        AceResult result =
                analyze(headroom(), write("jobs.csv", saved.getBytes(java.nio.charset.StandardCharsets.UTF_16LE)));

        assertThat(result.gpuEfficiencyScore()).isCloseTo(1.9 / 3, within(1e-9));
        assertThat(result.gpuEfficiencyRate()).isCloseTo(123.6 / 146, within(1e-9));
        assertThat(result.jobsFlaggedForRightsizing()).isEqualTo(1);
        assertThat(result.warnings()).isEmpty();
    }

    @Test
    void aValueOnAThresholdIsNotBelowIt() {
        AceResult result = analyze(
                headroom(),
                write(
                        "jobs.csv",
                        HEADER
                                + "1,3,1.2,5,COMPLETED\n2,3,0.15,60,FAILED\n3,1,0.04,4.9,CANCELLED\n4,8,2,120,TIMEOUT\n"));

        assertThat(result.flaggedJobsCount()).isEqualTo(3);
        assertThat(result.nearZeroJobsPct()).isEqualTo(0.25);
        assertThat(result.shortJobsPct()).isEqualTo(0.25);
        assertThat(result.jobsFlaggedForRightsizing()).isEqualTo(2);
    }

    @Test
    void badRowsAreSetAsideAndAnEmptyCellIsUnmeasured() {
        String good = IntStream.range(100, 196)
                .mapToObj(id -> id + ",2,1,60,COMPLETED\n")
                .collect(Collectors.joining());
        String rest = "1,two,1,60,COMPLETED\n2,2,1,-5,FAILED\n3,2,Infinity,60,COMPLETED\n4,4,,60,COMPLETED\n";

        AceResult result = analyze(headroom().set("input.split-size", 1000), write("jobs.csv", HEADER + good + rest));

        assertThat(result.jobsAnalyzed()).isEqualTo(96);
        assertThat(result.jobsUnmeasured()).isEqualTo(1);
        assertThat(result.rowsRejected()).isEqualTo(3);
        assertThat(result.gpuHoursAllocated()).isEqualTo(196);
        assertThat(String.join("", result.warnings())).contains("jobs.csv, line 98: requested_gpus is 'two'");
    }

    @Test
    void oneSplitSettlesTheNumbersOfAnotherAndAnOpenOneIsNamedByItsLine() {
        String plain = IntStream.range(100, 196)
                .mapToObj(id -> id + ";2;1;60;COMPLETED\n")
                .collect(Collectors.joining());
        String open = HEADER.replace(',', ';') + plain + "1;1;1;1.200;COMPLETED\n";
        Headroom split = headroom().set("input.split-size", 1000);

        assertThat(analyze(split, write("shown.csv", open.replace("100;2;1;", "100;2;0,5;")))
                        .gpuHoursAllocated())
                .isEqualTo(212);
        assertThatThrownBy(() -> analyze(split, write("open.csv", open)))
                .hasMessageContaining("line 98: duration_minutes is '1.200'");
    }

    @Test
    void rowsBeyondTheHeadOverruleWhatItSuggests() {
        String head = HEADER.replace(',', ';')
                + IntStream.range(0, 12_000)
                        .mapToObj(id -> "job" + id + ";1;1;60;COMPLETED\n")
                        .collect(Collectors.joining());
        Headroom split = headroom().set("input.split-size", 200_000);

        for (String tail : List.of(
                "a;1;1;1.200;COMPLETED\nb;1;0,5;60;ASLEEP\n",
                "# note\na;1;1;1260;COMPLETED\n",
                "a;1;1;1260;COMPLETED\nb;two;1;60;FAILED\n")) {
            var file = write("late.csv", head + tail);
            AceResult result = analyze(split, file);

            assertThat(result.gpuHoursAllocated()).isEqualTo(12_021);
            assertThat(result.warnings()).isEqualTo(analyze(headroom(), file).warnings());
        }
    }

    @Test
    void equalRowsCountOnceAndDifferingOnesAreAllKept() {
        String header = HEADER.replace("\n", ",start_time\n");
        write(
                "a.csv",
                header
                        + "1,2,1,60,COMPLETED,\n2,2,1,60,COMPLETED,\n2,2,2,60,COMPLETED,\n3,1,1,30,RUNNING,2026-03-31T23:30\n");
        write("b.csv", header + "1.0,2,1.00,60,completed,\n3,1,1,60,COMPLETED,2026-03-31T23:30\n");

        AceResult result = analyze(headroom(), folder);

        assertThat(result.jobsAnalyzed()).isEqualTo(4);
        assertThat(result.gpuHoursAllocated()).isEqualTo(7);
        assertThat(String.join("", result.warnings()))
                .contains("exactly, counted once: 1", "each counted once: 1", "different values: 1");
    }

    @Test
    void namesAMissingColumnAndATableWithoutRows() {
        assertThatThrownBy(() -> analyze(
                        headroom(), write("a.csv", "job_id,used_gpus,duration_minutes,state\n1,2,30,COMPLETED\n")))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("a.csv lacks the column requested_gpus");
        assertThatThrownBy(() -> analyze(headroom(), write("b.csv", HEADER)))
                .hasMessageContaining("b.csv holds no jobs");
    }

    @Test
    void isNotTakenForASlurmExportWhoseNamesItShares() {
        String table =
                "JobID|State|User|Start|End|Elapsed|RequestedGPUs|UsedGPUs|DurationMinutes\n7|COMPLETED|ann|||01:00:00|4|1|60\n";

        assertThat(analyze(headroom(), write("jobs.txt", table)).gpuEfficiencyScore())
                .isEqualTo(0.25);
    }
}
