package dev.headroom.tools.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.SparkTest;
import dev.headroom.cli.Main;
import dev.headroom.core.InputException;
import dev.headroom.result.AceResult;
import dev.headroom.result.InputPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** From the cluster's tools, through a package, to a score. */
class PackageTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private transient StandIns node;

    @BeforeEach
    void start() throws IOException {
        node = new StandIns(folder);
    }

    @AfterEach
    void stop() {
        node.close();
    }

    /** Each tool is asked at the start and at the end, however slow the machine. */
    private void sample(String... more) throws IOException {
        node.collect(Stream.concat(Stream.of("--duration", "1s", "--interval", "250ms"), Stream.of(more))
                        .toArray(String[]::new))
                .assertDone();
    }

    private AceResult assertScore(double score) {
        AceResult ace = analyze(headroom(), node.output);
        assertThat(ace.gpuEfficiencyScore()).as(ace.warnings().toString()).isCloseTo(score, within(1e-6));
        assertThat(List.of(ace.inputPath(), ace.jobsAnalyzed(), ace.rowsRejected(), ace.samplesDropped()))
                .containsExactly(InputPath.CLAW, 1L, 0L, 0L);
        return ace;
    }

    @Test
    void onASharedNodeProcessesTellWhoseGpuIsWhich() throws IOException {
        node.installPrinting("sacct", StandIns.export(1));
        node.install("nvidia-smi", StandIns.SMI);
        node.write("processes", "GPU-b, 11, 100\n");
        node.write("proc/11/cgroup", "0::/slurm/job_7/step_0\n");
        sample("--pseudonymise");
        assertThat(assertScore(0.2).warnings()).anyMatch(warning -> warning.contains("may be overstated"));
    }

    @Test
    void theExporterOutranksNvidiaSmiOnTheGpusThatItMeasures() throws IOException {
        node.installPrinting("sacct", StandIns.export(2));
        node.install("nvidia-smi", StandIns.SMI);
        node.serve(
                "/dcgm",
                request -> new StandIns.Answer(200, "# HELP\nDCGM_FI_DEV_GPU_UTIL{gpu=\"0\",UUID=\"GPU-a\"} 20\n"));
        sample();
        assertScore(0.2);
        assertThat(node.text("claw-nvidia-smi")).contains("GPU-b").doesNotContain("GPU-a");
    }

    @Test
    void nvidiaSmiIsAskedForTheVideoEnginesUnlessItsDriverRefuses() throws IOException {
        node.installPrinting("sacct", StandIns.export(2));
        node.install(
                "nvidia-smi", "case $1 in *utilization.encoder*) touch \"$0.asked\"; exit 2;; esac\n" + StandIns.SMI);
        sample();

        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files).anyMatch(file -> file.endsWith("nvidia-smi.asked"));
        }
        assertThat(node.text("claw-nvidia-smi")).contains("GPU-a", "GPU-b");
    }

    @Test
    void podsMeetTheirSeriesUnderPseudonymsAndKeepTheirSecrets() throws IOException {
        node.installPrinting("kubectl", """
                {"apiVersion":"v1","items":[
                 {"metadata":{"name":"alice-0","namespace":"physics","uid":"u1","annotations":{"a":"s3cret"},"labels":{"app":"alice"}},
                  "spec":{"nodeName":"g01","containers":[{"env":[{"value":"s3cret"}],"resources":{"limits":{"nvidia.com/gpu":"1"}}}]},
                  "status":{"phase":"Running","message":"s3cret","startTime":"%s"}},
                 {"metadata":{"name":"web","uid":"u2"},"spec":{"containers":[{"resources":{}}]}}]}
                """.formatted(Instant.now().minusSeconds(60)));
        node.serve(
                "/dcgm",
                request -> new StandIns.Answer(
                        200,
                        "DCGM_FI_DEV_GPU_UTIL{gpu=\"0\",namespace=\"physics\",pod=\"alice-0\"} 30\n"
                                + "DCGM_FI_DEV_GPU_UTIL{gpu=\"1\",pod=\"alice-dcgm-exporter-x7k2p\"} 0\n"));
        sample("--pseudonymise");
        assertThat(node.text("")).doesNotContain("s3cret", "alice", "physics", "u2");
        assertThat(node.files("claw-kubectl")).hasSize(2);
        assertThat(assertScore(0.3).jobsSubmitted()).isEqualTo(1);
    }

    @Test
    void aPodThatDoesNotChangeCountsUntilItIsLastListed() throws IOException {
        Instant start = Instant.now().minusSeconds(3600);
        node.installPrinting("kubectl", """
                {"items":[{"metadata":{"name":"a"},"spec":{"containers":[{"resources":{"limits":{"amd.com/gpu":"1"}}}]},
                 "status":{"phase":"Running","startTime":"%s"}}]}""".formatted(start));
        sample();

        assertThat(analyze(headroom(), node.output).gpuHoursAllocated())
                .isBetween(3601 / 3600.0, Duration.between(start, Instant.now()).toMillis() / 3.6e6);
    }

    @Test
    void aKilledRunLosesAtMostItsLastSample() throws Exception {
        node.installPrinting("sacct", StandIns.export(2));
        node.install("nvidia-smi", "case $1 in --query-gpu*) echo >> \"$0.calls\";; esac\n" + StandIns.SMI);
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-verbose:class",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(node.arguments("--duration", "1h", "--interval", "100ms"));
        Path log = folder.resolve("log");
        Process collector = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            awaitThat(() -> node.text("claw-nvidia-smi").lines().count() > 8
                    && !node.files("claw-sacct").isEmpty());
        } finally {
            collector.destroyForcibly().waitFor();
        }
        long asked = Files.readAllLines(folder.resolve("nvidia-smi.calls")).size();
        assertThat(node.text("claw-nvidia-smi").lines().count() / 2).isBetween(asked - 1, asked);
        assertThat(Files.readString(log)).doesNotContain("org.apache.spark.SparkContext");
        Files.writeString(
                node.files("claw-nvidia-smi").get(0),
                Instant.now() + ", g01, , 0, GPU-a, NVIDIA A100, Disabled, 8",
                StandardOpenOption.APPEND);
        assertThat(assertScore(0.5).warnings())
                .anyMatch(warning -> warning.contains("was killed"))
                .noneMatch(warning -> warning.contains("could not be read"));
    }

    private static void awaitThat(Callable<Boolean> condition) throws Exception {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!condition.call()) {
            assertThat(Instant.now()).isBefore(deadline);
            Thread.sleep(50);
        }
    }

    private void assertRefused(Object input, String... words) {
        assertThatThrownBy(() -> analyze(headroom(), input))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(words);
    }

    @Test
    void saysWhatAPackageLacks() throws IOException {
        node.install("nvidia-smi", StandIns.SMI);
        node.collect().assertDone();
        assertRefused(node.output, "single sample", "--duration 24h");
        Path manifest = node.files("claw.json").get(0);
        assertRefused(manifest, "give the folder");
        Files.writeString(manifest, Files.readString(manifest).replaceFirst("(format_version\" ?: )1", "$12"));
        assertRefused(node.output, "format version '2'");
        assertRefused(
                write("snapshot.json", "{\"ptl_component\": \"claw\", \"discovery\": {\"collection_results\": {}}}"),
                "Plain Theory Labs",
                "each job's GPUs and run time",
                "headroom collect");
    }
}
