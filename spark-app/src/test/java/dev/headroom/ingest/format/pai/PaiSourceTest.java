package dev.headroom.ingest.format.pai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.RealData;
import dev.headroom.SparkTest;
import dev.headroom.core.Settings;
import dev.headroom.core.Wording;
import dev.headroom.ingest.format.Mutations;
import dev.headroom.ingest.format.RunTime;
import dev.headroom.ingest.text.DelimitedTable;
import dev.headroom.model.Capacity;
import dev.headroom.result.AceResult;
import dev.headroom.store.TraceTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PaiSourceTest extends SparkTest {
    private static final Path INVENTED = Path.of("src/test/resources/traces/pai");

    private static String rows(PaiTable table) throws IOException {
        return Files.readString(INVENTED.resolve(table.stem() + ".csv"));
    }

    private static void assertInventedFigures(AceResult result) {
        assertThat(result.jobsSubmitted()).isEqualTo(4);
        assertThat(result.jobsAnalyzed()).isEqualTo(3);
        assertThat(result.gpuEfficiencyScore()).isCloseTo((0.4 + 0.5 + 1) / 3, within(1e-9));
        assertThat(result.gpuHoursRequested()).isEqualTo(8.75);
        assertThat(result.gpuHoursUsed()).isCloseTo(4.45, within(1e-9));
    }

    @Test
    void measuredWorkersStandForTheirWholeTask() {
        assertInventedFigures(analyze(headroom(), INVENTED));
    }

    @Test
    void headersAndOtherNamesChangeNothing() throws IOException {
        for (PaiTable table : List.of(PaiTable.JOB, PaiTable.TASK, PaiTable.SENSOR)) {
            write(table + ".csv", String.join(",", table.columns()) + "\n" + rows(table));
        }
        write("pai_job_table.header", String.join(",", PaiTable.JOB.columns()));

        assertInventedFigures(analyze(headroom(), folder));
    }

    @Test
    void namesTheTableThatIsMissing() {
        assertThatThrownBy(() -> analyze(headroom(), INVENTED.resolve("pai_job_table.csv")))
                .hasMessageContaining("there is no pai_task_table");
    }

    @Test
    void theOfficialMachineArchiveGivesTheCapacity() throws IOException {
        write("pai_machine_spec.tar.gz", Files.readAllBytes(RealData.folder("alibaba-pai/pai_machine_spec.tar.gz")));
        write("pai_task_table.csv", rows(PaiTable.TASK));

        assertThat(tables(Settings.defaults(), folder).capacity())
                .extracting(Capacity::amount)
                .containsExactly(6742.0);
    }

    @Test
    void survivesDamage() throws IOException {
        Map<PaiTable, DelimitedTable.RowReader<PaiRow>> readers = Map.of(
                PaiTable.JOB, PaiRow::readJob, PaiTable.TASK, PaiRow::readTask, PaiTable.SENSOR, PaiRow::readWorker);
        for (Map.Entry<PaiTable, DelimitedTable.RowReader<PaiRow>> table : readers.entrySet()) {
            Mutations.checkLines(
                    "t.csv",
                    rows(table.getKey()),
                    file -> table.getKey().layout(file, Settings.defaults()).parser(table.getValue()));
        }
    }

    @Test
    void saysWhichSensorRowsMeasureNothing() throws IOException {
        write("pai_task_table.csv", rows(PaiTable.TASK));
        write(
                "pai_sensor_table.csv",
                rows(PaiTable.SENSOR).replace("j1,worker", "j1,other").replace("31.0", "-31"));

        AceResult result = analyze(headroom(), folder);

        assertThat(result.jobsAnalyzed()).isEqualTo(1);
        assertThat(result.samplesDropped()).isEqualTo(1);
        assertThat(String.join("", result.warnings()))
                .contains("line 5: gpu_wrk_util is '-31'", "for a task that the task table lacks");
    }

    @Test
    void aTaskWithoutAnEndIsWarnedOfAndATitleIsNoJob() throws IOException {
        write("pai_job_table.csv", "Jobs of July,,,,,\n" + rows(PaiTable.JOB));
        write("pai_task_table.csv", rows(PaiTable.TASK).replaceFirst("4600.0", ""));
        TraceTables tables = tables(Settings.defaults().with("input.max-rejected-share", 1), folder);
        assertThat(tables.jobs().count()).isEqualTo(5);
        assertThat(String.join("", Wording.COMMAND_LINE.of(tables.provenance().warnings())))
                .contains("line 1: status is empty", RunTime.UNKNOWN.times(1) + " [run-time-unknown]");
    }
}
