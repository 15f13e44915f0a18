package dev.headroom.distributed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.SparkTest;
import dev.headroom.core.Outputs;
import dev.headroom.result.Basis;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RecordsTest extends SparkTest {
    private record Part(String name, @Nullable Double weight) {}

    private record Whole(
            long id,
            @Nullable String note,
            boolean flag,
            @Nullable Instant seenAt,
            Basis basis,
            List<Part> parts,
            @Nullable Part best) {}

    private static final List<Whole> SAMPLE = List.of(
            new Whole(
                    Long.MIN_VALUE,
                    "snow ☃",
                    true,
                    Instant.parse("1969-12-31T23:59:59.000001Z"),
                    Basis.PEAK,
                    List.of(new Part("a", -0.1), new Part("", null)),
                    new Part("b", 1e300)),
            new Whole(7, null, false, null, Basis.MEAN, List.of(), null));

    @Test
    void recordsSurviveAShuffleACacheAndParquet() throws IOException {
        SparkScope scope = new SparkScope(spark());
        Records<Whole> shuffled = scope.records(Whole.class, SAMPLE)
                .group(whole -> "all", Whole.class, all -> all)
                .cache();
        org.apache.hadoop.fs.Path table =
                scope.storage().path(folder.resolve("odd [name]").toString());

        List<ParquetTable.Part> parts = ParquetTable.writeFolder(shuffled, table, "wholes/");

        assertDatasetEquals(
                DataFrames.of(shuffled),
                spark().read().parquet(folder.resolve("odd*/wholes").toString()));
        assertThat(ParquetTable.read(scope, Whole.class, table, parts).collect())
                .containsExactlyInAnyOrderElementsOf(SAMPLE);
    }

    private record LaterPart(@Nullable Long added, @Nullable Double weight, String name) {}

    @Test
    void aLaterReleaseCanAddAndReorderColumns() throws IOException {
        SparkScope scope = new SparkScope(spark());
        org.apache.hadoop.fs.Path root = scope.storage().path(folder.toString());
        List<ParquetTable.Part> parts =
                ParquetTable.writeFolder(scope.records(Part.class, List.of(new Part("a", 2.0))), root, "parts/");

        assertThat(ParquetTable.read(scope, LaterPart.class, root, parts).collect())
                .containsExactly(new LaterPart(null, 2.0, "a"));
    }

    @Test
    void columnsAreInSnakeCaseAndEnumsInLowerCase() {
        Dataset<Row> frame = DataFrames.of(new SparkScope(spark()).records(Whole.class, SAMPLE));

        assertDatasetEquals(
                spark().sql("select nullif('mean', '') as basis"),
                frame.where(functions.col("seen_at").isNull()).select("basis"));
    }

    @Test
    void csvKeepsFormulasAsText() throws IOException {
        SparkScope scope = new SparkScope(spark());
        try (Outputs outputs = new Outputs(scope.storage())) {
            CsvFile.write(
                    scope.records(Part.class, List.of(new Part("=cmd|' /c calc'!A0", -1.5), new Part("a,\"b\"", null))),
                    outputs,
                    scope.storage().path(folder.resolve("out.csv").toString()));
            outputs.commit();
        }

        assertThat(Files.readAllLines(folder.resolve("out.csv")))
                .containsExactly("name,weight", "'=cmd|' /c calc'!A0,-1.5", "\"a,\"\"b\"\"\",");
    }
}
