package dev.headroom.ingest.format.helios;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.RealData;
import dev.headroom.SparkTest;
import dev.headroom.core.Settings;
import dev.headroom.core.Wording;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.Parsed;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.format.Mutations;
import dev.headroom.model.Attempt;
import dev.headroom.model.Capacity;
import dev.headroom.model.Job;
import dev.headroom.result.AceResult;
import dev.headroom.store.TraceTables;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeliosSourceTest extends SparkTest {
    private static final String LOG = """
            job_id,user,vc,gpu_num,cpu_num,node_num,state,submit_time,start_time,end_time,duration,queue
            1,ua,vca,8,4,1,COMPLETED,2020-06-09 08:00:00,2020-06-09 08:10:00,2020-06-09 09:10:00,3600,600
            2,ua,vca,0,4,1,FAILED,2020-06-09 08:00:00,2020-06-09 08:00:00,2020-06-09 09:00:00,3600,0
            """;
    private static final String CUT =
            "job_id,user,vc,gpu_num,cpu_num,state,submit_time,duration\n1,ub,vcb,2,1,ODD,2020-09-01 00:00:00,1800\n";

    private static SplitParser<Attempt> parser(InputFile file) {
        return HeliosSource.jobs(file, Settings.defaults(), "Venus", ZoneOffset.UTC);
    }

    @Test
    void eachFolderOfTheArchiveIsAClusterOnChinasTime() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, String> member : Map.of(
                            "data/Earth/cluster_log.csv", LOG,
                            "data/Venus/cluster_log.csv", CUT,
                            "data/Venus/cluster_gpu_number.csv", "date,vcb,total\n2020-09-01,8,16\n2020-09-02,8,24\n")
                    .entrySet()) {
                zip.putNextEntry(new ZipEntry(member.getKey()));
                zip.write(member.getValue().getBytes(UTF_8));
            }
        }

        TraceTables tables = tables(Settings.defaults(), write("data.zip", bytes.toByteArray()));

        assertThat(tables.jobs().collect())
                .extracting(Job::cluster, Job::jobId, Job::gpuJob, Job::gpuHours, Job::startTime)
                .containsExactlyInAnyOrder(
                        tuple("Earth", "1", true, 8.0, Instant.parse("2020-06-09T00:10:00Z")),
                        tuple("Earth", "2", false, 0.0, Instant.parse("2020-06-09T00:00:00Z")),
                        tuple("Venus", "1", true, 1.0, null));
        assertThat(tables.capacity())
                .containsExactly(
                        new Capacity(
                                "Venus",
                                Capacity.Unit.GPUS,
                                Instant.parse("2020-08-31T16:00:00Z"),
                                16,
                                List.of(new Capacity.PoolSize("vcb", 8))),
                        new Capacity(
                                "Venus",
                                Capacity.Unit.GPUS,
                                Instant.parse("2020-09-01T16:00:00Z"),
                                24,
                                List.of(new Capacity.PoolSize("vcb", 8))));
        assertThat(tables.provenance().zone(Settings.defaults())).hasToString("Asia/Shanghai");
        assertThat(String.join(" ", Wording.COMMAND_LINE.of(tables.provenance().warnings())))
                .contains("no start time: 1", "state unknown: 1");
    }

    @Test
    void namesAMissingColumn() {
        assertThatThrownBy(() -> Parsed.of("log.csv", CUT.replace("duration", "d"), HeliosSourceTest::parser))
                .hasMessageContaining("log.csv lacks the column duration");
    }

    @Test
    void survivesDamage() {
        Mutations.checkLines("cluster_log.csv", LOG.repeat(3), HeliosSourceTest::parser);
    }

    @Test
    void realVenusHasItsKnownHoursAndNoScore() {
        AceResult result = analyze(headroom(), RealData.folder("helios-venus"));

        assertThat(result.jobsSubmitted()).isEqualTo(23_859);
        assertThat(result.gpuHoursAllocated()).isCloseTo(601_983.0225, within(1e-3));
        assertThat(result.gpuEfficiencyScore()).isNull();
    }

    @ParameterizedTest
    @ValueSource(chars = {';', '\t'})
    void aSpreadsheetsThousandsAreNotReadAsAFraction(char delimiter) {
        String saved =
                LOG.replace("3600,600", "3.600,600").replace("\n2,", "\n2.0,").replace(',', delimiter);

        Parsed<Attempt> parsed = Parsed.of("log.csv", saved, HeliosSourceTest::parser);

        assertThat(parsed.faults()).singleElement().asString().startsWith("2: duration is '3.600', which is ambiguous");
        assertThat(parsed.records()).extracting(Attempt::jobId).containsExactly("2");
    }

    @Test
    void aMissingDurationComesFromTheTimesOrIsWarnedOf() {
        String log = LOG.replace(",3600,", ",,").replace("2020-06-09 09:00:00", "");
        Parsed<Attempt> parsed = Parsed.of("log.csv", log, HeliosSourceTest::parser);
        assertThat(parsed.records()).extracting(Attempt::runSeconds).containsExactly(3600.0, null);
        assertThat(parsed.notes())
                .singleElement()
                .asString()
                .contains("add no hours")
                .endsWith(": 1. [run-time-unknown]");
    }
}
