package dev.headroom.ingest.format.mit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.SparkTest;
import dev.headroom.core.Settings;
import dev.headroom.core.Wording;
import dev.headroom.ingest.format.Mutations;
import dev.headroom.ingest.format.RunTime;
import dev.headroom.ingest.text.DelimitedTable;
import dev.headroom.model.Attempt;
import dev.headroom.model.JobState;
import dev.headroom.model.Measurement;
import dev.headroom.result.AceResult;
import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import dev.headroom.store.TraceTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class MitSourceTest extends SparkTest {
    private static final Path INVENTED = Path.of("src/test/resources/traces/mit");
    private static final String LARGER_RELEASE = """
            id_job,time_end,time_start,time_submit,state,timelimit,tres_req,tres_alloc,job_type
            7,1600003600,1600000000,1599990000,6,60,"1=4,1001=2","1=4,3=18446744073709551614,1001=2",OTHER
            8,1600000000,0,1599990000,4,4294967294,"1=4,1002=1",,OTHER
            """;

    @Test
    void telemetryMeasuresTheLastAttemptOfJobsThatRan() {
        AceResult result = analyze(headroom(), INVENTED);

        assertThat(result.jobsAnalyzed()).isEqualTo(3);
        assertThat(result.jobsUnmeasured()).isEqualTo(1);
        assertThat(result.gpuEfficiencyScore()).isCloseTo(0.4, within(1e-9));
        assertThat(result.gpuHoursRequested()).isEqualTo(7);
        assertThat(result.gpuHoursAllocated()).isEqualTo(12);
        assertThat(String.join("", result.warnings())).contains("CC BY-NC-ND", "no start time");
    }

    @Test
    void thePublishedRecipeRunsAJobWithoutAStartFromMinusOne() {
        AceResult result = analyze(headroom().set("input.recipe", "published"), INVENTED);

        assertThat(result.jobsAnalyzed()).isEqualTo(4);
        assertThat(result.gpuEfficiencyScore()).isCloseTo(0.3, within(1e-9));
        assertThat(result.gpuHoursRequested()).isEqualTo(17);
    }

    @Test
    void readsTheLargerReleaseWithIdleGpusMemoryAndPower() {
        write("slurm-log.csv", LARGER_RELEASE);
        write(
                "dcgm.csv",
                "id_job,smutilization_pct_avg,maxgpumemoryused_bytes,powerusage_watts_avg,powerusage_watts_max\n"
                        + "7,80,17179869184,200,250\n7,0,0,30,40\n7,250,0,30,40\n");

        TraceTables tables = tables(Settings.defaults(), folder);

        assertThat(tables.attempts().collect())
                .extracting(
                        Attempt::gpus,
                        Attempt::state,
                        Attempt::runSeconds,
                        Attempt::limitSeconds,
                        Attempt::measurements)
                .containsExactlyInAnyOrder(
                        tuple(
                                2.0,
                                JobState.TIMEOUT,
                                3600.0,
                                3600.0,
                                List.of(Measurement.reported(InputPath.TRACE, Basis.MEAN, 0.4)
                                        .withMemoryShare(0.25)
                                        .withGpus(2, 1)
                                        .withWatts(230.0, 290.0))),
                        tuple(1.0, JobState.CANCELLED, null, null, List.of()));
        assertThat(tables.provenance().samplesDropped()).isEqualTo(1);
        assertThat(tables.provenance().relativeTimes()).isFalse();
    }

    @Test
    void anAttemptWithoutAnEndIsWarnedOf() {
        write("slurm-log.csv", LARGER_RELEASE.replace("1600003600", "-1"));
        assertThat(Wording.COMMAND_LINE.of(
                        tables(Settings.defaults(), folder).provenance().warnings()))
                .contains(RunTime.UNKNOWN.times(1) + " [run-time-unknown]");
    }

    @Test
    void idsThatASpreadsheetHasRoundedAreNotJoinedAsOneJob() {
        write("slurm-log.csv", LARGER_RELEASE.replaceAll("\n[78],", "\n3.26E+13,"));
        assertThatThrownBy(() -> analyze(headroom(), folder)).hasMessageContaining("line 2: id_job is '3.26E+13'");
    }

    @Test
    void namesTheFileThatIsMissing() {
        assertThatThrownBy(() -> analyze(headroom(), INVENTED.resolve("dcgm.csv")))
                .hasMessageContaining("there is no scheduler_data.csv");
    }

    @Test
    void survivesDamage() throws IOException {
        Settings settings = Settings.defaults();
        Mutations.checkLines(
                "s.csv",
                LARGER_RELEASE.repeat(3),
                file -> MitTables.scheduler(DelimitedTable.require(file, settings, MitTables.SCHEDULER_COLUMNS)));
        Mutations.checkLines(
                "d.csv",
                Files.readString(INVENTED.resolve("dcgm.csv")),
                file -> MitTables.dcgm(DelimitedTable.require(file, settings, MitTables.DCGM_COLUMNS)));
    }
}
