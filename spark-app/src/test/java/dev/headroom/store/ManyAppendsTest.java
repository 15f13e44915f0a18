package dev.headroom.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.Headroom;
import dev.headroom.SparkTest;
import dev.headroom.core.Json;
import dev.headroom.distributed.SparkScope;
import dev.headroom.result.AceResult;
import dev.headroom.result.IngestResult;
import dev.headroom.result.WriteMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;

/** What the store keeps of its input files, as appends add up. */
class ManyAppendsTest extends SparkTest {
    private static final String HEADER = "job_id,requested_gpus,used_gpus,duration_minutes,state\n";

    private Path store() {
        return folder.resolve("store");
    }

    private IngestResult append(Headroom headroom) {
        return headroom.set("input.max-rejected-share", 1)
                .ingest(folder.resolve("raw").toString(), store().toString(), WriteMode.APPEND);
    }

    private Store opened() {
        SparkScope scope = new SparkScope(spark());
        return Store.open(scope, scope.storage().path(store().toString()));
    }

    private Path manifest() {
        return store().resolve(
                        "manifest-%06d.json".formatted(opened().manifest().generation()));
    }

    private List<Row> inputs() {
        return spark().read()
                .parquet(store() + "/run-latest/inputs")
                .selectExpr("substring_index(file, '/', -1)", "int(generation)")
                .collectAsList();
    }

    @Test
    void theManifestDoesNotGrowWithTheFilesAndEachCountsOnce() throws IOException {
        List<Long> sizes = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
            for (int file = 100 + 30 * round; file < 130 + 30 * round; file++) {
                write("raw/" + file + ".csv", HEADER + file + ",1,0.5,60,COMPLETED\n" + file + ",many,,,\n");
            }
            append(headroom());
            sizes.add(Files.size(manifest()));
        }

        assertThat(sizes.get(2)).isLessThan(sizes.get(0) + 2000);
        assertThat(inputs()).hasSize(90);
        AceResult stored = analyze(headroom(), store());
        assertThat(stored.rowsRejected()).isEqualTo(90);
        assertThat(stored.toJson())
                .isEqualTo(analyze(headroom().set("input.max-rejected-share", 1), folder.resolve("raw"))
                        .toJson());
    }

    @Test
    void aFileIsReadAgainOnlyIfItsBytesOrTheSettingsDiffer() {
        String filler = "# filler\n".repeat(40_000);
        write("raw/a.csv", HEADER + "1,1,1,60,COMPLETED\n");
        write("raw/b.csv", HEADER + "2,1,1,60,COMPLETED\n" + filler + "3,1,1,60,COMPLETED\n" + filler);
        append(headroom());
        write("raw/b.csv", HEADER + "2,1,1,60,COMPLETED\n" + filler + "4,1,1,60,COMPLETED\n" + filler);

        assertThat(append(headroom()).jobs())
                .as("only the middle of the file changed")
                .isEqualTo(4);
        assertThat(append(headroom()).jobs()).isEqualTo(4);
        assertThat(inputs())
                .containsExactlyInAnyOrder(
                        RowFactory.create("a.csv", 1), RowFactory.create("b.csv", 1), RowFactory.create("b.csv", 2));

        append(headroom().set("input.zone", "Europe/Oslo"));
        assertThat(inputs()).contains(RowFactory.create("a.csv", 4)).hasSize(3);
    }

    @Test
    void aFileThatGrewReplacesItsEarlierPartAndIsHeldOnlyWhenAppendedWhole() {
        String start = HEADER + "1,1,1,60,COMPLETED\n2,many,,,\n";
        org.apache.hadoop.fs.Path file = new SparkScope(spark()).storage().path(write("raw/a.csv", start));
        append(headroom());
        assertThat(opened().holds(List.of(file))).containsExactly(file);

        write("raw/a.csv", start + "3,1,1,60,COMPLETED\n");
        assertThat(opened().holds(List.of(file))).isEmpty();

        assertThat(append(headroom()))
                .extracting(IngestResult::jobs, IngestResult::rowsRejected)
                .containsExactly(2L, 1L);
        assertThat(opened().rejects().count()).isOne();
        assertThat(opened().holds(List.of(file))).containsExactly(file);
        assertThat(inputs()).hasSize(1);
    }

    @Test
    void aStoreOfFormatTwoThatOutgrewItsLimitOpensAndIsMendedByAnAppend() throws IOException {
        FileUtils.copyDirectory(new java.io.File("src/test/resources/released/store-2"), store().toFile());
        AceResult before = analyze(headroom(), store());
        Path file = manifest();
        ObjectNode manifest = (ObjectNode) Json.mapper().readTree(file.toFile());
        ArrayNode ingestions = (ArrayNode) manifest.at("/provenance/ingestions");
        JsonNode last = ingestions.get(ingestions.size() - 1);
        IntStream.rangeClosed(0, (65 << 20) / last.toString().length()).forEach(i -> ingestions.add(last));
        Json.mapper().writeValue(file.toFile(), manifest);
        assertThat(Files.size(file)).isGreaterThan(64 << 20);

        assertThat(analyze(headroom(), store()).toJson()).isEqualTo(before.toJson());

        write("raw/a.csv", HEADER + "9,1,1,60,COMPLETED\n");
        append(headroom());
        assertThat(Files.size(manifest())).isLessThan(30_000);
        assertThat(analyze(headroom(), store()))
                .extracting(AceResult::jobsSubmitted, AceResult::rowsRejected)
                .containsExactly(before.jobsSubmitted() + 1, before.rowsRejected());
    }
}
