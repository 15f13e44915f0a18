package dev.headroom.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.RealData;
import dev.headroom.cli.CliRun;
import dev.headroom.core.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Runs that lose an executor or their driver, or that race each other. */
class FailureIT {
    private static final List<String> TWO_EXECUTORS = List.of("--master", "local-cluster[2,1,1024]");

    @TempDir
    Path folder;

    private JsonNode result(String file) throws IOException {
        return Json.mapper().readTree(folder.resolve(file).toFile());
    }

    private void generate(String name, int jobs) {
        CliRun.of("generate", "--source", "philly", "--jobs", jobs, "--output", folder.resolve(name))
                .assertDone();
    }

    private long jobsIn(String store) throws Exception {
        Program.headroom(folder, "analyze", "--input", store, "--output", "ace.json")
                .succeed();
        return result("ace.json").path("jobs_submitted").asLong();
    }

    @Test
    void separateExecutorsGiveTheKnownPhillyFigures() throws Exception {
        SparkHome.all()
                .get(0)
                .submit(
                        folder,
                        TWO_EXECUTORS,
                        "analyze",
                        "--input",
                        RealData.folder("philly"),
                        "--source",
                        "philly",
                        "--output",
                        "ace.json")
                .succeed();

        JsonNode result = result("ace.json");
        assertThat(result.path("jobs_analyzed").asLong()).isEqualTo(952);
        assertThat(result.path("flagged_jobs_count").asLong()).isEqualTo(321);
        assertThat(result.path("gpu_efficiency_score").asDouble()).isCloseTo(0.548787, within(1e-6));
        assertThat(result.path("gpu_hours_requested").asDouble()).isCloseTo(344_206.2783, within(1e-3));
        assertThat(result.path("gpu_hours_used").asDouble()).isCloseTo(195_711.6251, within(1e-2));
    }

    @Test
    void killingAnExecutorChangesNoResult() throws Exception {
        SparkHome spark = SparkHome.all().get(0);
        generate("trace", 1000);
        Program.headroom(folder, "analyze", "--input", "trace", "--output", "calm.json")
                .succeed();

        Program ingest =
                spark.submit(folder, TWO_EXECUTORS, "ingest", "--input", "trace", "--output", "store", "--verbose");
        try (ingest) {
            // By now each executor holds parsed rows and shuffle files, and is writing.
            ingest.await(() -> hasRun("store", 1));
            ingest.children()
                    .filter(child -> child.info().commandLine().orElse("").contains("ExecutorBackend"))
                    .findFirst()
                    .orElseThrow()
                    .destroyForcibly();
            assertThat(ingest.succeed()).contains("Lost executor");
        }

        jobsIn("store");
        assertThat(result("ace.json")).isEqualTo(result("calm.json"));
    }

    @Test
    void sigtermIsNoInternalError() throws Exception {
        generate("trace", 300);
        try (Program ingest = Program.headroom(folder, "ingest", "--input", "trace", "--output", "store")) {
            ingest.await(() -> folder.resolve("store/table-files").toFile().exists());
            ingest.interrupt();
            assertThat(ingest.exitCode()).isEqualTo(143);
            assertThat(ingest.output()).contains("stopped by a signal").doesNotContain("internal error", "\tat ");
        }
    }

    private boolean hasRun(String store, int generation) {
        String[] entries = folder.resolve(store + "/table-files/jobs").toFile().list();
        return entries != null && Arrays.stream(entries).anyMatch(name -> name.startsWith("part-00000" + generation));
    }

    @Test
    @EnabledIfSystemProperty(
            named = "headroom.sparks",
            matches = ".+",
            disabledReason = "slow: needs -Dheadroom.sparks")
    void aKilledDriverAndARaceLeaveAWholeStore() throws Exception {
        generate("small", 10);
        generate("large", 1000);
        Map<String, String> ownScratch = Map.of("SPARK_LOCAL_DIRS", folder.toString());
        Path launcher = Program.PROJECT.resolve("bin/headroom");
        Program.headroom(folder, "ingest", "--input", "small", "--output", "store")
                .succeed();
        try (Program killed = new Program(
                folder, ownScratch, launcher, "ingest", "--input", "large", "--output", "store", "--overwrite")) {
            killed.await(() -> hasRun("store", 2));
        }
        assertThat(jobsIn("store")).isEqualTo(10);

        try (Program small = Program.headroom(folder, "ingest", "--input", "small", "--output", "raced");
                Program large = Program.headroom(folder, "ingest", "--input", "large", "--output", "raced")) {
            assertThat(List.of(small.exitCode(), large.exitCode())).containsExactlyInAnyOrder(0, 2);
            assertThat(jobsIn("raced")).isEqualTo(small.exitCode() == 0 ? 10 : 1000);
        }
    }
}
