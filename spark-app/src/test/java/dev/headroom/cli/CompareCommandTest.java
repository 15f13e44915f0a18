package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.Schemas;
import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.core.Json;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompareCommandTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final String HEADER =
            "job_id,job_name,build,requested_gpus,used_gpus,cpus,duration_minutes,state,end_time\n";

    private static String runs(int count, String name, String build, double gpus, int hours, String state, String end) {
        return IntStream.range(0, count)
                .mapToObj(i -> Stream.of(name + end + i, name, build, gpus, gpus / 2, 4, 60 * hours, state, end)
                        .map(String::valueOf)
                        .collect(Collectors.joining(",", "", "\n")))
                .collect(Collectors.joining());
    }

    /** Twelve runs take 360 GPU-hours in January, and twelve take 240 in February. */
    private String training(String more) {
        return write(
                "jobs.csv",
                HEADER
                        + runs(12, "train-v1.9", "old", 2, 15, "COMPLETED", "2026-01-31T23:00:00")
                        + runs(12, "train-v1.10", "new", 2, 10, "COMPLETED", "2026-02-01T01:00:00")
                        + more);
    }

    private static JsonNode compare(int exitCode, String input, String options) throws IOException {
        CliRun run = CliRun.of(Stream.concat(
                        Stream.of("compare", "--input", input, "--output", "-"), Arrays.stream(options.split(" ")))
                .toArray());
        assertThat(run.exitCode()).as(run.err()).isEqualTo(exitCode);
        assertThat(Schemas.violations("comparison", run.out())).isEmpty();
        return Json.mapper().readTree(run.out());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--by release",
                "--release-column Build",
                "--release-pattern -v1\\.(\\d+)",
                "--by month",
                "--by period --before ..2026-02 --after 2026-02-01.."
            })
    void thirtyHoursPerJobFallToTwenty(String options) throws IOException {
        JsonNode result = compare(0, training(runs(1, "train-v1.10", "new", 2, 1, "RUNNING", "")), options);
        for (JsonNode change : List.of(result.path("overall"), result.at("/applications/0"))) {
            assertThat(change.findValues("gpu_hours_per_job"))
                    .extracting(JsonNode::asDouble)
                    .containsExactly(30.0, 20.0);
            assertThat(change.findValues("cpu_hours_per_job"))
                    .extracting(JsonNode::asDouble)
                    .containsExactly(60.0, 40.0);
            assertThat(change.path("change").asDouble()).isCloseTo(-1 / 3.0, within(1e-12));
        }
        assertThat(result.at("/applications/0/name").asText()).isEqualTo("train");
        assertThat(result.at("/overall/after/kwh_per_job").asDouble()).isCloseTo(20 * 0.1725, within(1e-9));
        assertThat(result.at("/overall/after/energy_origin").asText()).isEqualTo("modelled");
        assertThat(result.at("/overall/after/gpu_efficiency_score").asDouble()).isEqualTo(0.5);
        assertThat(result.path("warnings").toString()).contains("1 unfinished job");
    }

    @Test
    void aRiseOnTheLimitPassesAndOnePastItExitsThree() throws IOException {
        compare(0, training(""), "--before v1.10 --after v1.9 --limit 50%");
        assertThat(compare(3, training(""), "--before v1.10 --after v1.9 --limit 49.9")
                        .path("exceeded")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void eachApplicationIsJudgedOnItsOwnReleases() throws IOException {
        String input = training(runs(2, "serve-v3", "x", 1, 1, "COMPLETED", "2026-01-05T00:00:00")
                + runs(2, "serve-v4", "y", 1, 2, "FAILED", "2026-01-06T00:00:00"));
        CliRun run = CliRun.of("compare", "--input", input, "--limit", "10");
        assertThat(run.exitCode()).isEqualTo(3);
        assertThat(run.out())
                .containsSubsequence("serve", "v4", "100.0%", "+100.0%  PAST THE LIMIT", "train", "-33.3%", "FAILED")
                .doesNotContain("All jobs");
        assertThat(compare(0, input, "--limit 10 --min-jobs 3 --pseudonymise").toString())
                .doesNotContain("serve", "train");
    }

    @Test
    void theLeastJobsOfAnEnergyLimitAreJobsWithEnergy() {
        String unmeasured = runs(1, "train-v1.9", "old", 2, 1, "COMPLETED", "2026-01-05T00:00:00")
                + runs(1, "train-v1.10", "new", 2, 1, "COMPLETED", "2026-02-05T00:00:00");
        CliRun.of(
                        "compare",
                        "--input",
                        training(unmeasured.replace(",1.0,", ",,")),
                        "--metric",
                        "kwh",
                        "--limit",
                        "5",
                        "--min-jobs",
                        "13")
                .assertRefused("the limit cannot be checked");
    }

    @Test
    void storesOfCpuJobsAreComparedInCpuHours() throws IOException {
        String baseline = write("old.csv", HEADER + runs(2, "sim", "", 0, 4, "COMPLETED", ""));
        JsonNode result = compare(
                3,
                write("new.csv", HEADER + runs(2, "sim", "", 0, 5, "COMPLETED", "")),
                "--limit 20 --baseline " + baseline);
        assertThat(result.path("metric").asText()).isEqualTo("cpu_hours");
        assertThat(result.at("/overall/change").asDouble()).isEqualTo(0.25);
        assertThat(result.at("/overall/after/kwh_per_job").isNull()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --limit 5 --min-jobs 13 | the limit cannot be checked
            --before v7 | one of 'v1.9', 'v1.10'
            --release-column sha | --release-column or --release-pattern
            --release-pattern ( | a regular expression
            --by store | --baseline
            --by period --before ..2026-03 --after 2026-02.. | overlap
            """)
    void aComparisonThatCannotBeMadeIsRefused(String options, String complaint) {
        CliRun.of(Stream.concat(Stream.of("compare", "--input", training("")), Arrays.stream(options.split(" ")))
                        .toArray())
                .assertRefused(complaint);
    }

    @Test
    void aProgramIsToldOfTheBaselineTraceAndNotOfFlexsSetting() {
        try (Trace trace = headroom().read(training(""))) {
            assertThatThrownBy(() -> trace.set("compare.by", "store").compare())
                    .hasMessageStartingWith("compare.by store and a baseline trace go together");
            assertThatThrownBy(() -> trace.set("compare.before", "v1.9").compare(trace, null))
                    .hasMessage("compare.before and compare.after do not go with a baseline trace");
        }
    }
}
