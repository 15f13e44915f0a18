package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Schemas;
import dev.headroom.SparkTest;
import dev.headroom.core.Json;
import dev.headroom.grid.study.SteadyJobs;
import dev.headroom.result.FlexResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class FlexCommandTest extends SparkTest {
    private static final long serialVersionUID = 1L;

    private CliRun flex(Path output, String... options) {
        return CliRun.of(Stream.concat(
                        Stream.of(
                                "flex",
                                "--input",
                                write(
                                        "jobs.csv",
                                        new SteadyJobs()
                                                .every("<img src=x>", 12, 24)
                                                .toString()),
                                "--config",
                                write("small.conf", SteadyJobs.SETTINGS),
                                "--output",
                                output),
                        Stream.of(options))
                .toArray());
    }

    @Test
    void writesResultsThatAgreeAndReplacesThemOnASecondRun() throws IOException {
        Path output = folder.resolve("out");
        assertThat(flex(output, "--preset", "paper").assertDone().out()).contains("a median of 8 GPUs", "in advance");
        assertFitsTheSchema(Files.readString(output.resolve("flex.json")));

        String calls = write("calls.csv", "start\n2026-01-04T06:00\n2030-01-01\n");
        CliRun run = flex(output, "--merge", "--price", "50", "--pue", "1.2", "--sweep", "delay", "--calls", calls);
        assertThat(run.assertDone().out()).contains("of 4 draws", "a year at 50 a kW", "modelled", "Allowed delay");
        assertThat(output.toFile().list())
                .containsExactlyInAnyOrder(
                        "flex.json", "flex.html", "baseline.parquet", "draws.parquet", "calls.parquet");

        String json = Files.readString(output.resolve("flex.json"));
        assertFitsTheSchema(json);
        FlexResult result = Json.mapper().readValue(json, FlexResult.class);
        assertThat(result.toJson()).isEqualTo(json);
        assertThat(result.studies().get(0).merging().r2()).isEqualTo(1);

        Row singles = spark().read()
                .parquet(output.resolve("calls.parquet").toString())
                .join(spark().read().parquet(output.resolve("draws.parquet").toString()), "draw_id")
                .where("experiment = 'single_call'")
                .selectExpr("count(*)", "percentile(normalized, 0.5)")
                .first();
        assertThat(singles.getLong(0)).isEqualTo(24);
        assertThat(singles.getDouble(1)).isEqualTo(result.singleCall().medianNormalized());

        assertThat(Files.readString(output.resolve("flex.html")))
                .contains("<h3>1. ", "<h3>2. ", "<h3>3. ", "<h3>4. ", "<h3>5. ", "in advance", "&lt;img src")
                .doesNotContain("<img", "NaN", "http://", "https://");
    }

    private static void assertFitsTheSchema(String json) {
        assertThat(Schemas.violations("flex", json)).isEmpty();
        assertThat(Schemas.violations("flex", json.replace("mean_gap", "gap"))).isNotEmpty();
    }

    @Test
    void aRefusedRunLeavesNothingBehind() throws IOException {
        Path output = folder.resolve("out");
        flex(output, "--set", "flex.horizon.days=10").assertRefused("shorter than one horizon");
        flex(output, "--call-minutes", "20").assertRefused("flex.calls.minutes", "multiple of the step");
        flex(output, "--sweep", "weather").assertRefused("delay, call_length, preemption");
        flex(output, "--capacity", "0").assertRefused("--capacity must be above 0");
        flex(output, "--pue", "0.9").assertRefused("flex.power.pue");
        flex(output, "--calls", "absent.csv").assertRefused("--calls 'absent.csv'");
        assertThat(output).doesNotExist();

        flex(Path.of(write("file", "mine"))).assertRefused("cannot write");
        String input = write("out/flex.json", "date,gpus\n2026-01-01,16\n");
        flex(output, "--capacity", input).assertRefused("it is an input of this run");
        assertThat(Files.readAllLines(Path.of(input))).isEqualTo(List.of("date,gpus", "2026-01-01,16"));
    }

    @Test
    void aMisspeltClusterIsRefusedWithTheNamesThatThereAre() {
        flex(folder.resolve("out"), "--cluster", "Venus").assertRefused("has the clusters [<img src=x>]");
    }

    @Test
    void aMostlyEmptyClusterSaysWhyItsMedianIsNothing() {
        String input = write("rare.csv", new SteadyJobs().every("a", 24, 6).toString());

        CliRun run = CliRun.of(
                        "flex",
                        "--input",
                        input,
                        "--config",
                        write("small.conf", SteadyJobs.SETTINGS),
                        "--output",
                        folder.resolve("out"))
                .assertDone();

        assertThat(run.out()).contains("a median of 0 kW", "of the baseline when any job runs");
        assertThat(run.err()).contains("nothing to shed for 75.0% of the time");
    }
}
