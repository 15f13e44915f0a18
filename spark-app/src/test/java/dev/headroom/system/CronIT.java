package dev.headroom.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.analysis.routine.Round;
import dev.headroom.cli.CliRun;
import dev.headroom.core.Json;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.routine.Home;
import dev.headroom.routine.Routine;
import dev.headroom.tools.collect.RealPrometheus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the cron lines of docs/routine.md and those of the first release's manual, word for word, against a real Slurm and
 * a real Prometheus.
 */
@EnabledIfSystemProperty(named = SlurmCluster.PROPERTY, matches = "true", disabledReason = SlurmCluster.NEEDS)
class CronIT {
    private static final Pattern LINE = Pattern.compile("(?m)^\\d+ [\\d*]+ [\\d*]+ \\* \\* (.*)$");

    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** The collector is a process. The other commands are handed to this JVM, so that Spark starts once. */
    private static final String HEADROOM = """
            #!/bin/sh
            [ "$1" = collect ] && exec "$JAVA" -XX:TieredStopAtLevel=1 dev.headroom.cli.Main "$@"
            printf '%s\\n' "$@" > "$H/asking" && mv "$H/asking" "$H/asked"
            until [ -e "$H/done" ]; do sleep 0.1; done
            rm "$H/done"
            """;

    /** It is the second of next month. */
    private static final String DATE = """
            #!/bin/sh
            [ "$1" = -d ] && exec /bin/date "$@"
            exec /bin/date -d "$(/bin/date -u +%Y-%m-02) +1 month" "$@"
            """;

    @TempDir
    Path folder;

    private static List<String> lines(String file) throws IOException {
        List<String> lines = LINE.matcher(Files.readString(Program.PROJECT.resolve(file)))
                .results()
                .map(line -> line.group(1))
                .toList();
        assertThat(lines).as("cron ends a command at a bare %%").noneMatch(line -> line.matches(".*(?<!\\\\)%.*"));
        return lines;
    }

    private void install() throws IOException {
        Path bin = Files.createDirectories(folder.resolve("bin"));
        assertThat(Files.writeString(bin.resolve("headroom"), HEADROOM).toFile().setExecutable(true))
                .isTrue();
        assertThat(Files.writeString(bin.resolve("date"), DATE).toFile().setExecutable(true))
                .isTrue();
        Files.copy(Program.PROJECT.resolve("conf/site.example.conf"), folder.resolve("site.conf"));
        Files.writeString(folder.resolve("headroom.conf"), """
                idle.for = 5s
                notices.min-gpu-hours = 0
                input.host = g01
                collect { interval = 1s, system-root = "%1$s", programs.sacct = "%1$s/slurm/bin/sacct" }
                """.formatted(folder));
    }

    @Test
    void theOldLinesAndTheRoutineFindAnIdleJobAndChargeForIt() throws Exception {
        List<String> lines = lines("spark-app/src/test/resources/released/crontab.txt");
        List<String> manual = lines("docs/routine.md");
        assertThat(manual).hasSize(2).contains(lines.get(0));
        String routine = manual.stream()
                .filter(line -> line.contains(" routine "))
                .findFirst()
                .orElseThrow();
        install();

        try (SlurmCluster slurm = new SlurmCluster(folder.resolve("slurm"))) {
            String idle = slurm.submit("--gres=gpu:2 -J forgotten", "sleep 600");
            String busy = slurm.submit("--gres=gpu:1 -J busy", "./gpu-work 90 600");
            slurm.await(
                    "the jobs' start", () -> slurm.run("squeue -h -t R").lines().count() == 2);
            try (Program node = start(slurm, lines.get(0))) {
                node.await(() -> node.output().contains("Found nvidia-smi"));
                Thread.sleep(8_000);
                slurm.await(
                        "the database",
                        () -> slurm.run("sacct -a -X -n -s R").lines().count() == 2);
                finish(start(slurm, lines.get(1)));

                JsonNode result =
                        Json.mapper().readTree(folder.resolve("idle.json").toFile());
                assertThat(result.get("jobs").findValuesAsText("job_id"))
                        .as(result::toString)
                        .containsExactly(idle);
                assertThat(result.get("jobs_running").asInt()).isEqualTo(2);
                assertThat(result.get("jobs_unmeasured").asInt()).isZero();
                assertThat(folder.resolve("metrics/idle.prom")).content().contains("headroom_idle_gpus 2.0");
                assertThat(folder.resolve("outbox/root.eml"))
                        .content()
                        .contains("forgotten", "idle for")
                        .doesNotContain("busy");
                Files.delete(folder.resolve("outbox/root.eml"));

                takeOver(slurm, routine, idle);
                runOnPrometheus(slurm, routine, idle, busy);

                slurm.run("scancel " + idle);
                slurm.await(
                        "the job's end",
                        () -> slurm.run("sacct -a -X -n -P -o State -j " + idle).startsWith("CANCELLED"));
                finish(start(slurm, lines.get(2)));
            }
        }
        YearMonth month = YearMonth.now(ZoneOffset.UTC);
        assertThat(folder.resolve("reports/" + month + "/chargeback.csv"))
                .content()
                .hasLineCount(2)
                .contains(month + ",", ",root,");
        assertThat(folder.resolve("metrics/month.prom")).content().contains("headroom_submitted_jobs 2");
        assertThat(folder.resolve("outbox/root.eml")).content().contains("forgotten", "went unused");
    }

    /** The routine goes on in the old lines' folder, beside the node's running collector. */
    private void takeOver(SlurmCluster slurm, String routine, String idle) throws Exception {
        Files.delete(folder.resolve("idle.json"));
        finish(start(slurm, routine));
        assertThat(idleJobs(folder)).containsExactly(idle);
        assertThat(folder.resolve("metrics/routine.prom")).content().contains("headroom_routine_last_success");
        assertThat(folder.resolve("outbox/root.eml"))
                .as("the old line told of this job")
                .doesNotExist();
        assertThat(folder.resolve("claw").toFile().list())
                .as("only the running collector's folder stays")
                .hasSize(1);
    }

    /** A new home has no collectors. Its second round is on the second of next month. */
    private void runOnPrometheus(SlurmCluster slurm, String routine, String idle, String busy) throws Exception {
        Path home = Files.createDirectories(folder.resolve("other-home"));
        long now = Instant.now().getEpochSecond();
        StringBuilder samples = new StringBuilder();
        for (int gpu = 0; gpu < 3; gpu++) {
            for (long time = now - 300; time < now + 300; time++) {
                samples.append("DCGM_FI_DEV_GPU_UTIL{Hostname=\"g01\",gpu=\"%d\",hpc_job=\"%s\"} %d %d\n"
                        .formatted(gpu, gpu < 2 ? idle : busy, gpu < 2 ? 0 : 90, time));
            }
        }
        try (RealPrometheus server =
                RealPrometheus.start(Files.createDirectories(folder.resolve("prometheus")), samples.toString())) {
            Path config = Files.writeString(
                    home.resolve("headroom.conf"),
                    Files.readString(folder.resolve("headroom.conf"))
                            + "collect { since = 5m, prometheus { url = \"%s\", step = 1s, page-points = 11000 } }"
                                    .formatted(server.address()));
            finish(start(slurm, routine.replace("$H", home.toString())));
            assertThat(idleJobs(home)).containsExactly(idle);
            assertThat(home.resolve("outbox/root.eml")).content().contains("forgotten", "idle for");
            new Program(folder, Map.of(), "sh", "-c", "cat other-home/metrics/*.prom | promtool check metrics")
                    .succeed();

            YearMonth month = YearMonth.now(ZoneOffset.UTC);
            Storage storage = Storage.standalone();
            try (Home locked = new Home(storage, home.toString())) {
                Program second = new Program(
                        folder,
                        Map.of(),
                        JAVA,
                        "-cp",
                        System.getProperty("java.class.path"),
                        "dev.headroom.cli.Main",
                        "routine",
                        "--home",
                        home);
                assertThat(second.exitCode()).isEqualTo(2);
                assertThat(second.output()).contains("another run holds");
                Round round = Routine.run(
                        SparkSession.active(),
                        Settings.defaults().withFile(storage, config.toString()),
                        locked,
                        InstantSource.fixed(
                                month.plusMonths(1).atDay(2).atStartOfDay().toInstant(ZoneOffset.UTC)));
                assertThat(round.faults()).isEmpty();
            }
            assertThat(home.resolve("reports/" + month + "/chargeback.csv"))
                    .content()
                    .hasLineCount(2)
                    .contains(month + ",", ",root,", ",mean,");
        }
    }

    private static List<String> idleJobs(Path home) throws IOException {
        return Json.mapper()
                .readTree(home.resolve("idle.json").toFile())
                .get("jobs")
                .findValuesAsText("job_id");
    }

    private Program start(SlurmCluster slurm, String line) throws IOException {
        return new Program(
                folder,
                Map.of(
                        "H",
                        folder.toString(),
                        "PATH",
                        folder.resolve("bin") + ":" + slurm.environment().get("PATH"),
                        "JAVA",
                        JAVA,
                        "CLASSPATH",
                        System.getProperty("java.class.path")),
                "sh",
                "-c",
                line.replace("\\%", "%") + "; status=$?; echo line ended; exit $status");
    }

    private void finish(Program line) throws Exception {
        Path asked = folder.resolve("asked");
        try (line) {
            while (!line.output().contains("line ended")) {
                line.await(() -> Files.exists(asked) || line.output().contains("line ended"));
                if (Files.exists(asked)) {
                    Object[] words = Files.readAllLines(asked).toArray();
                    Files.delete(asked);
                    CliRun.of(words).assertDone();
                    Files.createFile(folder.resolve("done"));
                }
            }
            line.succeed();
        }
    }
}
