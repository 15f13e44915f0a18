package dev.headroom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.core.InputException;
import dev.headroom.result.AceResult;
import dev.headroom.result.GroupFigures;
import dev.headroom.result.JobScore;
import dev.headroom.result.WriteMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class ApiTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final String TEXT_COLUMNS =
            "job_id string, requested_gpus string, used_gpus string, duration_minutes string, state string, start_time string";

    /** Each row in a partition of its own. */
    private Dataset<Row> frame(String columns, Object[]... rows) {
        return spark().createDataFrame(
                        jsc().parallelize(
                                        Stream.of(rows).map(RowFactory::create).toList(), Math.max(1, rows.length)),
                        StructType.fromDDL(columns));
    }

    private static Object[] row(Object... cells) {
        return cells;
    }

    private static JobScore job(Trace trace, String id) {
        return trace.explain(id).jobs().get(0).job();
    }

    @Test
    void aDataFrameScoresAsTheFileThatItCameFrom() {
        String input = headroom()
                .generate("job-table", 300, 10, 1, folder.resolve("generated").toString());
        AceResult fromFile = analyze(headroom(), input);
        Dataset<Row> typed = spark().read()
                .option("header", true)
                .option("inferSchema", true)
                .csv(input + "/*.csv");
        try (Trace trace = headroom().read(typed.repartition(3))) {
            assertThat(fromFile.synthetic()).isTrue();
            assertThat(fromFile.jobsAnalyzed()).isGreaterThan(200);
            assertThat(trace.analyze())
                    .usingRecursiveComparison()
                    .ignoringFields("synthetic", "warnings")
                    .isEqualTo(fromFile);
        }
    }

    @Test
    void typedValuesKeepTheirMeaning() {
        Instant start = Instant.parse("2026-03-04T05:06:07Z");
        Dataset<Row> jobs = frame(
                "JobID double, requested_gpus int, used_gpus float, duration_minutes double, state string, start_time timestamp, tags array<string>",
                row(1.0e7, 2, 0.1f, 1.234, " COMPLETED ", java.sql.Timestamp.from(start), null),
                row(2.0, 4, Float.NaN, 60.0, "FAILED", null, null));
        try (Trace trace = headroom()
                .set("input.zone", "Asia/Tokyo")
                .set("input.decimal-mark", "comma")
                .read(jobs)) {
            JobScore first = job(trace, "10000000");
            assertThat(first.runSeconds()).isCloseTo(74.04, within(1e-9));
            assertThat(first.utilization()).isCloseTo(0.05, within(1e-12));
            assertThat(first.startTime()).isEqualTo(start);
            AceResult ace = trace.analyze();
            assertThat(ace.jobsUnmeasured()).isEqualTo(1);
            assertThat(ace.warnings()).anyMatch(warning -> warning.contains("Ignored the column 'tags'"));
        }
    }

    @Test
    void everyPartitionHasItsSayOnDatesAndEveryRowIsAccountedFor() {
        Dataset<Row> jobs = frame(
                TEXT_COLUMNS,
                row("1", "2", "1", "60", "COMPLETED", "03/04/2026"),
                row("2", "two", "1", "60", "COMPLETED", null),
                row("3", "2", "1", "60", "COMPLETED", "03/25/2026"),
                row("1", "2", "1", "60", "COMPLETED", "03/04/2026"));
        assertThatThrownBy(() -> headroom().read(jobs))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("1 of 4 job rows", "the DataFrame, line 2: requested_gpus is 'two'");
        try (Trace trace = headroom().set("input.max-rejected-share", 0.5).read(jobs)) {
            assertThat(job(trace, "1").startTime()).isEqualTo("2026-03-04T00:00:00Z");
            assertThat(trace.analyze().jobsSubmitted()).isEqualTo(2);
            assertThat(trace.rejects().select("line", "text").collectAsList())
                    .containsExactly(RowFactory.create(2L, "2,two,1,60,COMPLETED,"));
        }
    }

    @Test
    void aDataFrameThatIsNoJobTableIsRefusedAndLeavesNothingCached() {
        int cached = jsc().getPersistentRDDs().size();
        assertThatThrownBy(() -> headroom().read(frame("job_id string, state string")))
                .hasMessageContaining("the DataFrame lacks the columns requested_gpus, used_gpus, duration_minutes");
        assertThatThrownBy(() -> headroom().read(frame(TEXT_COLUMNS)))
                .hasMessageContaining("the DataFrame holds no jobs");
        assertThatThrownBy(() -> headroom().read(frame(TEXT_COLUMNS, row("1", "2", "1", "1,234", "COMPLETED", null))))
                .hasMessageContaining("line 1: duration_minutes is '1,234', which is ambiguous");
        assertThatThrownBy(() -> headroom().set("input.source", "philly").read(frame(TEXT_COLUMNS)))
                .hasMessageContainingAll("input.source", "job-table");
        assertThat(jsc().getPersistentRDDs().size()).isLessThanOrEqualTo(cached);
    }

    @Test
    void aStoresTablesAreViews() {
        String store = folder.resolve("store").toString();
        headroom().ingest("../datasets/samples/jobs.csv", store, WriteMode.CREATE);
        try (Trace trace = headroom().read(store)) {
            trace.createViews("own_");
            assertThat(spark().sql("select job_id from own_scores join own_jobs using (cluster, job_id) where flagged")
                            .collectAsList())
                    .containsExactly(RowFactory.create("1042"));
            assertThat(Stream.of("attempts", "samples", "capacity", "rejects")
                            .map(name -> spark().table("own_" + name).javaRDD().count()))
                    .containsExactly(3L, 0L, 0L, 0L);
            assertThatThrownBy(() -> trace.createViews("a.b")).hasMessageContaining("unlike 'a.b'");
        }
    }

    @Test
    void aResultsListIsADataFrameEvenWhenEmpty() {
        List<GroupFigures> clusters =
                analyze(headroom(), "../datasets/samples/jobs.csv").breakdowns().get("cluster");
        Dataset<Row> frame = headroom().frame(clusters, GroupFigures.class);
        assertThat(frame.select("name", "jobs_analyzed", "gpu_hours_requested").collectAsList())
                .containsExactly(RowFactory.create("default", 3L, 146.0));
        assertThat(headroom().frame(List.of(), GroupFigures.class).columns()).isEqualTo(frame.columns());
    }

    @Test
    void aFaultThatATaskFindsIsAnInputException() throws IOException {
        Path store = folder.resolve("store");
        headroom().ingest("../datasets/samples/jobs.csv", store.toString(), WriteMode.CREATE);
        try (Stream<Path> files = Files.walk(store)) {
            for (Path file :
                    files.filter(found -> found.toString().endsWith(".parquet")).toList()) {
                Files.write(file, new byte[(int) Files.size(file)]);
            }
        }
        try (Trace trace = headroom().set("flex.capacity", 8).read(store.toString())) {
            List<ThrowingCallable> questions = List.of(
                    trace::analyze,
                    () -> trace.explain("1042"),
                    trace::flex,
                    trace::assess,
                    trace::compare,
                    trace::scores);
            assertThat(questions)
                    .allSatisfy(question -> assertThatThrownBy(question)
                            .isInstanceOf(InputException.class)
                            .hasMessageContaining("damaged"));
        }
        assertThatThrownBy(() -> headroom().read(List.of())).hasMessage("the list of inputs is empty");
    }

    @Test
    void aStoreRefusesARecipeOtherThanItsOwn() {
        String store = folder.resolve("store").toString();
        String log = write("cluster_job_log", "[{\"status\": \"Pass\", \"jobid\": \"a\", \"attempts\": []}]");
        headroom().set("input.recipe", "published").ingest(log, store, WriteMode.CREATE);

        assertThat(analyze(headroom().set("input.recipe", "published"), store).jobsSubmitted())
                .isOne();
        assertThatThrownBy(() -> headroom().set("input.recipe", "default").read(store))
                .hasMessageContaining("input.recipe applies when files are read");
    }
}
