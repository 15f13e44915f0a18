package dev.headroom.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.distributed.SparkScope;
import dev.headroom.ingest.InputReader;
import dev.headroom.ingest.join.StoreJoin;
import dev.headroom.result.IngestResult;
import dev.headroom.result.WriteMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;

class StoreTest extends SparkTest {
    private static final String HEADER = "time,machineId,gpu0_util,gpu1_util\n";
    private static final String FIRST_DAY = "2017-10-12 15:00:00 PDT,m1,10,30,\n";
    private static final String OVERLAP = "2017-10-13 01:00:00 PDT,m1,20,20,\n";
    private static final String LAST_DAY = "2017-10-13 01:01:00 PDT,m1,80,80,\n2017-10-13 01:02:00 PDT,m2,70,70,\n";

    private static String job(String id, String machine) {
        return """
                {"status": "Pass", "jobid": "%s", "submitted_time": "2017-10-12 20:00:00", "attempts": [{"start_time": "2017-10-12 21:00:00",
                 "end_time": "2017-10-13 09:00:00", "detail": [{"ip": "%s", "gpus": ["gpu0", "gpu1"]}]}]}""".formatted(id, machine);
    }

    private String export(String name, String samples, String... jobs) {
        write(name + "/cluster_job_log", "[" + String.join(",", jobs) + "]");
        write(name + "/cluster_gpu_util", HEADER + samples);
        return folder.resolve(name).toString();
    }

    private String first() {
        return export("first", FIRST_DAY + OVERLAP + "garbage\n", job("a", "m1"));
    }

    private String store() {
        return folder.resolve("store").toString();
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(Path.of(store()))) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    @Test
    void appendingOverlapsAndRepeatsGivesWhatOneIngestWould() throws IOException {
        String second = export("second", OVERLAP + LAST_DAY, job("a", "m1"), job("b", "m2"));
        headroom().ingest(first(), store(), WriteMode.APPEND);
        headroom().ingest(second, store(), WriteMode.APPEND);
        IngestResult last = headroom().ingest(second, store(), WriteMode.APPEND);

        assertThat(last.jobs()).isEqualTo(2);
        try (Trace stored = headroom().read(store());
                Trace direct = headroom().read(List.of(first(), second))) {
            assertThat(stored.analyze().gpuEfficiencyScore()).isCloseTo((0.4 + 0.7) / 2, within(1e-9));
            assertThat(stored.analyze().toJson()).isEqualTo(direct.analyze().toJson());
            assertThat(stored.samples().count()).isEqualTo(8);
            assertThat(stored.rejects().select("line", "text").collectAsList())
                    .containsExactly(RowFactory.create(4L, "garbage"));
        }
    }

    @Test
    void replacingNeedsOverwriteAndKeepsTheUsersFiles() throws IOException {
        headroom().ingest(first(), store(), WriteMode.CREATE);
        Path note = Files.writeString(files().get(files().size() - 1).resolveSibling("note.txt"), "mine");
        String other = export("other", "", job("x", "m1"), job("y", "m1"));

        assertThatThrownBy(() -> headroom().ingest(other, store(), WriteMode.CREATE))
                .hasMessageContainingAll("APPEND", "OVERWRITE");
        assertThat(headroom().ingest(other, store(), WriteMode.OVERWRITE).jobs())
                .isEqualTo(2);
        headroom().ingest(other, store(), WriteMode.OVERWRITE);
        assertThat(files())
                .filteredOn(file -> !file.toString().matches(".*(part|manifest)-00000[23].*"))
                .containsExactly(note);
    }

    @Test
    void ofTwoRunsOnlyOneCommitsAndAFailedOneChangesNothing() throws IOException {
        SparkScope scope = new SparkScope(spark());
        try (StoreWriter slower = new StoreWriter(scope, scope.storage().path(store()), WriteMode.CREATE)) {
            headroom().ingest(first(), store(), WriteMode.CREATE);
            RawTables other = InputReader.read(
                    scope, Settings.defaults(), List.of(export("other", "", job("x", "m1"), job("y", "m1"))));
            assertThatThrownBy(() -> StoreJoin.ingest(other, slower, Settings.defaults()))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("another run committed");
        }
        List<Path> before = files();
        assertThatThrownBy(() -> headroom().ingest(export("cut", "", "{"), store(), WriteMode.APPEND))
                .isInstanceOf(InputException.class);

        assertThat(files()).isEqualTo(before);
        assertThat(analyze(headroom(), store()).jobsSubmitted()).isEqualTo(1);
    }

    @Test
    void anOpenTraceOutlivesOneCommitAndIsToldOfASecond() {
        headroom().ingest(first(), store(), WriteMode.CREATE);
        String second = export("second", OVERLAP + LAST_DAY, job("b", "m2"));
        try (Trace open = headroom().read(store())) {
            Dataset<Row> samples = open.samples();
            headroom().ingest(second, store(), WriteMode.APPEND);

            assertThat(samples.count()).isEqualTo(4);
            assertThat(open.analyze().jobsSubmitted()).isOne();
            assertThat(spark().read().parquet(store() + "/run-*/jobs/*.parquet").count())
                    .isEqualTo(2);
            assertThat(spark().read().parquet(store() + "/run-latest/samples").count())
                    .isEqualTo(8);

            headroom().ingest(second, store(), WriteMode.OVERWRITE);
            assertThatThrownBy(open::attempts).hasMessageContaining("since it was opened; read it again");
        }
    }

    @Test
    void aFailingWriteLeavesTheEarlierStoreWholeAndALostAnswerTheNewOne() throws IOException {
        headroom().ingest(first(), store(), WriteMode.CREATE);
        List<Path> before = files();
        String other = export("other", FIRST_DAY, job("x", "m1"), job("y", "m1"));
        FailingFileSystem.install(jsc().hadoopConfiguration());

        FailingFileSystem.failAt(1, "create .*/samples/.*", FailingFileSystem.Fault.REFUSED);
        assertThatThrownBy(() -> headroom().ingest(other, "failing://" + store(), WriteMode.OVERWRITE))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("the disk failed");
        assertThat(files()).isEqualTo(before);

        FailingFileSystem.failAt(1, "rename .*/manifest-.*", FailingFileSystem.Fault.DENIED);
        headroom().ingest(other, "failing://" + store(), WriteMode.OVERWRITE);
        assertThat(FailingFileSystem.mend()).isTrue();
        assertThat(analyze(headroom(), store()).jobsSubmitted()).isEqualTo(2);
    }

    @Test
    void aDamagedOrNewerOrUnfinishedStoreDoesNotOpen() throws IOException {
        headroom().ingest(first(), store(), WriteMode.CREATE);
        Path manifest = Path.of(store(), "manifest-000001.json");
        Files.delete(files().stream()
                .filter(file -> file.toString().matches(".*/table-files/jobs/part.*"))
                .findFirst()
                .orElseThrow());
        assertThatThrownBy(() -> analyze(headroom(), store())).hasMessageContaining("is damaged");

        Files.writeString(
                manifest, Files.readString(manifest).replace("\"format_version\" : 3", "\"format_version\" : 99"));
        assertThatThrownBy(() -> analyze(headroom(), store())).hasMessageContainingAll("format 99", "newer");

        Files.delete(manifest);
        assertThatThrownBy(() -> analyze(headroom(), store())).hasMessageContaining("never finished");
    }
}
