package dev.headroom.ingest.format.swf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.RealData;
import dev.headroom.SparkTest;
import dev.headroom.core.Settings;
import dev.headroom.core.Wording;
import dev.headroom.distributed.SparkScope;
import dev.headroom.ingest.InputReader;
import dev.headroom.ingest.format.Mutations;
import dev.headroom.model.Attempt;
import dev.headroom.model.Capacity;
import dev.headroom.model.InputCounts;
import dev.headroom.model.Job;
import dev.headroom.model.JobState;
import dev.headroom.store.RawTables;
import dev.headroom.store.TraceTables;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SwfSourceTest extends SparkTest {
    private static final String LOG = """
            ; UnixStartTime: 1272639600
            ; TimeZoneString: Asia/Tokyo
            ; MaxJobs: 99
            ; MaxProcs: 64 (32 32)
              2  60  30 3600  8 -1 -1 16 7200 -1 1  7  3 12 1 -1 -1 -1
              1   0  -1  100 -1 -1 -1  4   -1 -1 0 -1 -1 -1 1 -1 -1 -1 extra
              3  90  -1   -1 -1 -1 -1  4   60 -1 5  7  3 12 1 -1 -1 -1
            """;

    @Test
    void readsSizesInProcessorsAndTimesFromTheOrigin() {
        TraceTables tables = tables(Settings.defaults(), write("site.log", LOG));

        assertThat(tables.attempts().collect())
                .extracting(
                        Attempt::jobId,
                        Attempt::state,
                        Attempt::cpus,
                        Attempt::runSeconds,
                        Attempt::startTime,
                        Attempt::user)
                .containsExactlyInAnyOrder(
                        tuple("2", JobState.COMPLETED, 8.0, 3600.0, Instant.parse("2010-04-30T15:01:30Z"), "7"),
                        tuple("1", JobState.FAILED, 4.0, 100.0, null, null),
                        tuple("3", JobState.CANCELLED, 4.0, null, null, "7"));
        assertThat(tables.capacity()).containsExactly(new Capacity("site.log", Capacity.Unit.CPUS, null, 64));
        assertThat(tables.provenance().zone(Settings.defaults())).hasToString("Asia/Tokyo");
        assertThat(tables.provenance().relativeTimes()).isFalse();
    }

    @Test
    void aStatusOfZeroThroughoutMeansNothing() {
        TraceTables tables =
                tables(Settings.defaults(), write("a.swf", "1 5 0 10 1 -1 -1 1 60 -1 0 -1 -1 -1 -1 -1 -1 0\n"));

        assertThat(tables.jobs().collect()).extracting(Job::state).containsExactly(JobState.UNKNOWN);
        assertThat(Wording.COMMAND_LINE.of(tables.provenance().warnings()))
                .singleElement()
                .asString()
                .contains("status 0");
        assertThat(tables.provenance().relativeTimes()).isTrue();
    }

    @Test
    void thePartsOfAJobThatHasItsOwnLineDoNotCountTwice() {
        String log = Stream.of("30 1", "10 2", "20 3")
                .map(part -> "1 0 0 " + part.replace(" ", " 1 -1 -1 1 60 -1 ") + " 1 1 1 1 1 -1 -1\n")
                .collect(Collectors.joining());

        assertThat(tables(Settings.defaults(), write("a.swf", log)).attempts().collect())
                .extracting(Attempt::runSeconds)
                .containsExactly(30.0);
    }

    @Test
    void aLaterPartWaitsFromTheEndOfThePartBeforeIt() {
        String log = Stream.of("100 5 10 2", "-1 20 10 2", "-1 20 10 2", "-1 0 7 4")
                .map(part -> "1 " + part.replaceFirst(" (\\d)$", " 1 -1 -1 1 60 -1 $1") + " 1 1 1 1 1 -1 -1\n")
                .collect(Collectors.joining());
        List<Job> jobs = tables(Settings.defaults(), write("a.swf", log)).jobs().collect();

        assertThat(jobs).extracting(Job::state, Job::runSeconds).containsExactly(tuple(JobState.FAILED, 37.0));
        assertThat(jobs.get(0).runs())
                .extracting(run -> run.startTime().getEpochSecond())
                .containsExactly(105L, 135L, 165L, 175L);
    }

    @Test
    void survivesDamage() {
        Mutations.checkLines("a.swf", LOG.repeat(2), file -> new SwfParser("a", 0, true));
    }

    @ParameterizedTest
    @CsvSource({
        "theta_2022.swf, 23911, 4360",
        "LLNL-Atlas-2006-2.1-cln.swf.gz, 43778, 9216",
        "RICC-2010-2.swf.gz, 447794, 8192"
    })
    void realLogsAreReadWhole(String name, long jobs, double processors) {
        try (SparkScope scope = new SparkScope(spark())) {
            RawTables log = InputReader.read(
                    scope,
                    Settings.defaults(),
                    List.of(RealData.folder("swf/" + name).toString()));

            assertThat(log.ingestions().get(0).inputs())
                    .extracting(InputCounts::rowsRead, InputCounts::rowsRejected)
                    .containsExactly(tuple(jobs, 0L));
            assertThat(log.capacity()).extracting(Capacity::amount).containsExactly(processors);
        }
    }
}
