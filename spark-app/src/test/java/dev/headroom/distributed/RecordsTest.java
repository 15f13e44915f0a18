package dev.headroom.distributed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.SparkTest;
import dev.headroom.core.Outputs;
import dev.headroom.result.Basis;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.parquet.bytes.BytesUtils;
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

        List<ParquetTable.Part> parts = write(shuffled, table, "wholes/");

        assertDatasetEquals(
                DataFrames.of(shuffled),
                spark().read().parquet(folder.resolve("odd*/wholes").toString()));
        assertThat(ParquetTable.read(scope, Whole.class, table, parts).collect())
                .containsExactlyInAnyOrderElementsOf(SAMPLE);
    }

    /** The order decides ties, so published figures depend on it. */
    @Test
    void aGroupComesInTheOrderOfItsFieldsEachSpelledAsAFlagAndItsBytes() {
        Random random = new Random(7);
        Supplier<Part> part = () -> new Part(
                List.of("", "a", "é").get(random.nextInt(3)), random.nextBoolean() ? null : random.nextInt(3) / 3.0);
        List<Whole> all = Stream.generate(() -> new Whole(
                        100L * random.nextInt(2),
                        random.nextBoolean() ? null : "x".repeat(70 * random.nextInt(2)),
                        random.nextBoolean(),
                        random.nextBoolean() ? null : Instant.ofEpochSecond(random.nextInt(2)),
                        Basis.values()[random.nextInt(2)],
                        Stream.generate(part).limit(random.nextInt(3)).toList(),
                        random.nextBoolean() ? null : part.get()))
                .limit(2000)
                .toList();

        List<Whole> grouped = new SparkScope(spark())
                .records(Whole.class, all)
                .group(whole -> "all", Whole.class, group -> group)
                .collect();

        assertThat(grouped)
                .isEqualTo(all.stream()
                        .sorted(Comparator.comparing(RecordsTest::spelled, Arrays::compare))
                        .toList());
    }

    private static byte[] spelled(Whole whole) {
        CodecBuffer out = new CodecBuffer(new byte[1]);
        spell(RecordCodec.of(Whole.class), whole, out);
        return out.drain();
    }

    private static void spell(ValueCodec form, Object value, CodecBuffer out) {
        if (form instanceof RecordCodec fields) {
            for (int i = 0; i < fields.size(); i++) {
                out.writeFlag(fields.value(value, i) != null);
                if (fields.value(value, i) != null) {
                    spell(fields.codec(i), fields.value(value, i), out);
                }
            }
        } else if (form instanceof ListCodec list) {
            out.writeLong(((List<?>) value).size());
            ((List<?>) value).forEach(item -> spell(list.element(), item, out));
        } else {
            form.write(value, out);
        }
    }

    @Test
    void numbersAreEncodedAsZigzagVarintsAtEveryLength() throws IOException {
        Random random = new Random(6);
        for (int round = 0; round < 2000; round++) {
            long value = random.nextLong() >> (round % Long.SIZE);
            ByteArrayOutputStream expected = new ByteArrayOutputStream();
            BytesUtils.writeZigZagVarLong(value, expected);
            CodecBuffer out = new CodecBuffer(new byte[1]);
            out.writeLong(value);
            out.writeLong(-1);
            expected.write(1);

            byte[] bytes = out.drain();
            CodecBuffer in = new CodecBuffer(bytes);

            assertThat(bytes).isEqualTo(expected.toByteArray());
            assertThat(List.of(in.readLong(), in.readLong())).containsExactly(value, -1L);
        }
    }

    private record LaterPart(@Nullable Long added, @Nullable Double weight, String name) {}

    @Test
    void aLaterReleaseCanAddAndReorderColumns() throws IOException {
        SparkScope scope = new SparkScope(spark());
        org.apache.hadoop.fs.Path root = scope.storage().path(folder.toString());
        List<ParquetTable.Part> parts = write(scope.records(Part.class, List.of(new Part("a", 2.0))), root, "parts/");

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
            TableFile.write(
                    scope.records(Part.class, List.of(new Part("=cmd|' /c calc'!A0", -1.5), new Part("a,\"b\"", null))),
                    outputs,
                    scope.storage().path(folder.resolve("out.csv").toString()));
            outputs.commit();
        }

        assertThat(Files.readAllLines(folder.resolve("out.csv")))
                .containsExactly("name,weight", "'=cmd|' /c calc'!A0,-1.5", "\"a,\"\"b\"\"\",");
    }

    static List<ParquetTable.Part> write(Records<?> records, org.apache.hadoop.fs.Path root, String stem) {
        Pass pass = new Pass(records.scope());
        Supplier<List<ParquetTable.Part>> parts = ParquetTable.write(pass, records, root, stem);
        pass.run("write");
        return parts.get();
    }

    private record Holder(@Nullable String id, List<Part> parts) {}

    @Test
    void aReaderLeavesOutTheColumnsThatAreNotUsed() {
        SparkScope scope = new SparkScope(spark());
        org.apache.hadoop.fs.Path root = scope.storage().path(folder.toString());
        Holder whole = new Holder("x", List.of(new Part("a", 2.0), new Part("b", 3.0)));
        Records<Holder> stored = ParquetTable.read(
                scope, Holder.class, root, write(scope.records(Holder.class, List.of(whole)), root, "holders/"));

        assertThat(stored.without("id").without("parts.weight").collect())
                .containsExactly(new Holder(null, List.of(new Part("a", null), new Part("b", null))));
        assertThat(stored.collect()).containsExactly(whole);
    }
}
