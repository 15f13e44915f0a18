package dev.headroom.distributed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.SparkTest;
import dev.headroom.model.JobTag;
import dev.headroom.model.Metric;
import dev.headroom.model.Sample;
import dev.headroom.model.SampleSink;
import dev.headroom.model.Series;
import dev.headroom.model.SeriesKey;
import dev.headroom.result.InputPath;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class SampleTableTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final long MIDNIGHT = Instant.parse("2026-03-02T00:00:00Z").toEpochMilli();

    /** Dropped values at any place, a series of nothing else, and dictionaries whose ids take one to three bytes. */
    private static List<Series> series() {
        Random random = new Random(13);
        List<Series> all = new ArrayList<>();
        SampleSink sink = new SampleSink(all::add);
        for (int i = 0; i < 400; i++) {
            Metric metric = i == 399 ? Metric.SM_ACTIVE : Metric.values()[random.nextInt(Metric.values().length)];
            JobTag job = i % 3 == 0 ? null : new JobTag("j" + i, i % 2 == 0 ? "é" : null, null, "a");
            SampleSink.Channel channel = sink.channel(new SeriesKey(
                    InputPath.DCGM,
                    null,
                    String.format(Locale.ROOT, "h%03d", i / 4),
                    "" + i % 4,
                    i % 5 == 0 ? "1" : null,
                    1.0 / (1 + i % 7),
                    "A100",
                    job,
                    metric,
                    i % 2 * 1000,
                    null,
                    i % 4 == 0 ? null : i % 2 == 0));
            long time = MIDNIGHT + (i < 390 ? 0 : i < 392 ? 1 : 2) * Series.DAY_MILLIS;
            double dropped = i == 390 || i == 391 || i % 50 == 0 ? 1 : i % 2 * 0.2;
            for (int left = i == 399 ? 90_000 : i % 10 < 5 ? 8 : 1 + random.nextInt(30); left > 0; left--) {
                time += i % 10 < 5 ? 500 : 1 + random.nextInt(900);
                channel.add(time, random.nextDouble() < dropped ? Double.NaN : random.nextDouble());
            }
            channel.close();
        }
        return all;
    }

    private static List<Object> content(Series series) {
        return List.of(
                series.date(), series.key(), Arrays.toString(series.unpackTimes()), Arrays.toString(series.values()));
    }

    @Test
    void headroomAndSparkReadWhatWasWritten() {
        SparkScope scope = new SparkScope(spark());
        Path root = scope.storage().path(folder.resolve("odd [name] {1}*").toString());
        List<Series> series = series();
        Records<Series> records = scope.records(Series.class, series);
        Pass pass = new Pass(scope);
        Supplier<List<SampleTable.DatedPart>> written =
                SampleTable.write(pass, records, root, month -> "month=" + month + "/part-");
        pass.run("write");
        List<ParquetTable.Part> parts =
                written.get().stream().map(SampleTable.DatedPart::part).toList();

        assertThat(
                        SampleTable.read(scope, root, parts, Set.of("2026-03-02", "2026-03-03", "2026-03-04"))
                                .collect()
                                .stream()
                                .map(SampleTableTest::content)
                                .toList())
                .isEqualTo(series.stream().map(SampleTableTest::content).toList());

        Dataset<Row> scan = DataFrames.scanSamples(
                        scope,
                        root,
                        parts.stream().map(part -> new Path(root, part.path())).toList())
                .where("value is not null")
                .drop("month");
        Dataset<Row> unpacked = DataFrames.of(records.flatMap(Sample.class, Sample::unpack));
        assertThat(scan.collectAsList().stream().collect(Collectors.toSet()))
                .isEqualTo(unpacked.collectAsList().stream().collect(Collectors.toSet()));
        // Wrong bounds in a page's index would lose rows.
        String filter = "host = 'h051' and time >= timestamp'2026-03-02 00:00:02Z' and value > 0.3";
        assertThat(scan.where(filter).collectAsList())
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(unpacked.where(filter).collectAsList());
    }

    @Test
    void duckDbReadsEverySample() throws IOException, InterruptedException {
        DuckDb duckDb = new DuckDb(folder);
        SparkScope scope = new SparkScope(spark());
        Records<Series> records = scope.records(Series.class, series());
        Path root = scope.storage().path(folder.toString());
        Pass pass = new Pass(scope);
        Supplier<List<SampleTable.DatedPart>> written = SampleTable.write(pass, records, root, month -> "own/");
        pass.run("write");
        Dataset<Row> expected = DataFrames.of(records.flatMap(Sample.class, Sample::unpack));
        String filter = "host = 'h051' and value > 0.3";

        String counts = duckDb.run(
                "COPY (FROM 'own/*.parquet' WHERE value IS NOT NULL) TO 'copy.parquet'; SELECT count(*) FROM 'own/*.parquet'; SELECT count(*) FROM 'own/*.parquet' WHERE "
                        + filter);

        assertThat(counts.lines().map(Long::valueOf))
                .containsExactly(
                        written.get().stream()
                                .mapToLong(file -> file.part().rows())
                                .sum(),
                        expected.where(filter).count());
        Dataset<Row> copy = DataFrames.scanSamples(scope, root, List.of(new Path(root, "copy.parquet")))
                .drop("month");
        assertThat(new HashSet<>(copy.collectAsList())).isEqualTo(new HashSet<>(expected.collectAsList()));
    }
}
