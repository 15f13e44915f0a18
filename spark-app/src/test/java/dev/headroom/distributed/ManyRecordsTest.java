package dev.headroom.distributed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.SparkTest;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ManyRecordsTest extends SparkTest {
    private record Part(String name, @Nullable Double weight) {}

    private record Nest(
            @Nullable List<Integer> numbers, @Nullable Part part) {}

    private record Deep(
            int id,
            String word,
            @Nullable Boolean flag,
            @Nullable Double never,
            List<Nest> nests) {}

    /** The words outgrow their dictionary, and the rows one row group. */
    private static List<Deep> deepRows() {
        Random random = new Random(1);
        List<Nest> nests = List.of(
                new Nest(null, null),
                new Nest(List.of(), new Part("é", null)),
                new Nest(List.of(-1), new Part("z", -2.5)),
                new Nest(List.of(1, 2, 3), null));
        return IntStream.range(0, 70_000)
                .mapToObj(id -> new Deep(
                        id,
                        "w" + random.nextInt(1 + id),
                        random.nextInt(3) == 0 ? null : random.nextBoolean(),
                        null,
                        random.ints(random.nextInt(3), 0, nests.size())
                                .mapToObj(nests::get)
                                .toList()))
                .toList();
    }

    @Test
    void sparkAndHeadroomReadWhatEitherWrote() throws IOException {
        SparkScope scope = new SparkScope(spark());
        List<Deep> rows = deepRows();
        org.apache.hadoop.fs.Path root = scope.storage().path(folder.toString());
        ParquetTable.Part own = RecordsTest.write(
                        new Records<>(
                                scope,
                                Deep.class,
                                scope.records(Deep.class, rows).rdd().coalesce(1)),
                        root,
                        "own")
                .get(0);
        long written = own.rows();
        Dataset<Row> read = spark().read().parquet(folder.resolve(own.path()).toString());
        read.coalesce(1).write().parquet(folder.resolve("copy").toString());
        String copy;
        try (Stream<java.nio.file.Path> files = Files.list(folder.resolve("copy"))) {
            copy = files.map(file -> "copy/" + file.getFileName())
                    .filter(name -> name.endsWith(".parquet"))
                    .findFirst()
                    .orElseThrow();
        }

        for (String file : List.of(own.path(), copy)) {
            assertThat(ParquetTable.read(scope, Deep.class, root, List.of(new ParquetTable.Part(file, 1, written)))
                            .collect())
                    .isEqualTo(rows);
        }
        assertThat(read.where("id = 0 or id = 69999").count()).isEqualTo(2);
        assertThat(read.where("word = 'w0' and flag").count())
                .isEqualTo(rows.stream()
                        .filter(row -> row.word.equals("w0") && Boolean.TRUE.equals(row.flag))
                        .count());
    }

    private record Scalars(
            long id,
            int count,
            double size,
            boolean flag,
            @Nullable Double weight,
            @Nullable String name,
            @Nullable Instant time) {}

    @Test
    void everyScalarSurvivesItsEncoding() {
        RecordCodec codec = RecordCodec.of(Scalars.class);

        for (Scalars item : List.of(
                new Scalars(-1, 300, -0.0, true, 0.1, "é", Instant.ofEpochMilli(-1)),
                new Scalars(0, 0, 2, false, null, null, null))) {
            CodecBuffer out = new CodecBuffer(new byte[1]);
            codec.write(item, out);

            assertThat(codec.read(new CodecBuffer(out.drain()))).isEqualTo(item);
        }
    }

    @Test
    void duckDbReadsEveryNestedValue() throws IOException, InterruptedException {
        DuckDb duckDb = new DuckDb(folder);
        Records<Deep> rows = new SparkScope(spark()).records(Deep.class, deepRows());
        RecordsTest.write(rows, rows.scope().storage().path(folder.toString()), "own/");

        String count = duckDb.run(
                "COPY (FROM 'own/*.parquet') TO 'copy.parquet'; SELECT count(*) FROM 'own/*.parquet' WHERE id >= 69990 AND word >= 'w'");

        assertThat(count).isEqualTo("10");
        assertThat(spark().read()
                        .parquet(folder.resolve("copy.parquet").toString())
                        .sort("id")
                        .collectAsList())
                .isEqualTo(DataFrames.of(rows).collectAsList());
    }

    private record Keyed(String key, int number, String padding) {}

    @Test
    void groupsComeWholeAndInOrderFromManyBlocks() {
        Random random = new Random(2);
        List<Keyed> rows = IntStream.range(0, 12_000)
                .mapToObj(i ->
                        new Keyed(i % 5 == 0 ? "ü" : "k" + random.nextInt(3000), i, "x".repeat(random.nextInt(2000))))
                .toList();
        Map<String, Double> counts =
                rows.stream().collect(Collectors.toMap(Keyed::key, row -> 1.0, Double::sum, TreeMap::new));

        List<Part> groups = new SparkScope(spark())
                .records(Keyed.class, rows)
                .group(
                        row -> ShuffleKeys.within("one", row.key),
                        Part.class,
                        all -> List.of(new Part(all.get(0).key, (double) all.size())))
                .collect();

        assertThat(groups)
                .isEqualTo(counts.entrySet().stream()
                        .map(count -> new Part(count.getKey(), count.getValue()))
                        .toList());
    }
}
