package dev.headroom.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.cli.CliRun;
import dev.headroom.cli.Main;
import dev.headroom.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Runs jobs on a real Slurm, and holds the collector and the manual's export to what the jobs themselves recorded. */
@EnabledIfSystemProperty(named = SlurmCluster.PROPERTY, matches = "true", disabledReason = SlurmCluster.NEEDS)
class SlurmIT {
    /** For each attempt: Slurm counts whole seconds, and the time that it takes to start and end a job. */
    private static final double SLACK_SECONDS = 6;

    /** A job's name holds this on a line of its own. */
    private static final String FORGED_ROW =
            "c|666|666|root|a|gpu|COMPLETED|1772323200|1772323200|1772323200|1772326800|3600|00:00:00|60|g01||gres/gpu=8||||x";

    private static final int WAITING_TASKS = 40;
    private static final Map<String, Ran> RAN = new TreeMap<>();

    @TempDir
    static Path folder;

    private static String stepsOfALaterWindow;
    private static String plainExport;
    private static String halfIdle;

    /** {@code busySeconds} are those of one GPU at full use. */
    private record Ran(String state, int gpus, int attempts, double seconds, double busySeconds) {}

    @BeforeAll
    static void runJobs() throws Exception {
        try (SlurmCluster slurm = new SlurmCluster(folder.resolve("slurm"));
                Program collector = collector(slurm)) {
            collector.await(() -> collector.output().contains("Found nvidia-smi"));
            // Slurm's shortest limit is a minute, and all else happens meanwhile, on the same node.
            String timedOut = slurm.submit("--gres=gpu:1 --time=1", "./gpu-work 50 600");
            halfIdle = slurm.submit("--gres=gpu:2", "srun ./gpu-work 0 12; srun ./gpu-work 80 28");
            String failed = slurm.submit("--gres=gpu:1 -J 'a|b'", "./gpu-work 30 40; exit 1");
            String array = slurm.submit("--gres=gpu:1 --array=0-2%2 -J 'x\n" + FORGED_ROW + "'", "./gpu-work 60 25");
            String requeued = slurm.submit("--gres=gpu:1", "./gpu-work 70 $((${SLURM_RESTART_COUNT:-0} ? 25 : 600))");
            String suspended = slurm.submit("--gres=gpu:1", "./gpu-work 90 35");
            // Too long a list for sacct to show whole unless it is told to.
            slurm.submit(
                    "--gres=gpu:1 -p closed --array="
                            + IntStream.range(0, WAITING_TASKS)
                                    .mapToObj(task -> Integer.toString(task * task / 2 + task))
                                    .collect(Collectors.joining(",")),
                    "true");

            slurm.await("work", () -> seconds(slurm, requeued) > 10 && seconds(slurm, suspended) > 10);
            slurm.run("scontrol requeue " + requeued + "; scontrol suspend " + suspended);
            Instant pause = Instant.now();
            slurm.await(
                    "the requeue",
                    () -> slurm.run("squeue -h -o %T -j " + requeued).equals("PENDING"));
            Thread.sleep(5_000);
            slurm.run("scontrol update StartTime=now JobId=" + requeued);
            Thread.sleep(15_000);
            slurm.run("scontrol resume " + suspended);
            double pauseSeconds = Duration.between(pause, Instant.now()).toMillis() / 1000.0;
            slurm.await("the jobs' end", () -> slurm.run("squeue -h -p gpu").isEmpty());
            slurm.await(
                    "the database",
                    () -> slurm.run("sacct -a -D -n -P -S now-1hours -E now -o State,Partition")
                            .lines()
                            .filter(row -> row.matches("(RUNNING|PENDING|SUSPENDED).*"))
                            .toList()
                            .equals(List.of("PENDING|closed")));

            collector.interrupt();
            slurm.run("cd ..; " + manualsExport());
            plainExport = slurm.run("sacct -a -X -P -S now-1hours -E now -o JobID,JobName");
            stepsOfALaterWindow = slurm.run("end=$(SLURM_TIME_FORMAT=%s sacct -X -n -P -o End -j " + halfIdle + ")\n"
                    + "sacct -a -n -P -o JobID -S $(date +%FT%T -d @$((end - 5))) -E now");
            note(slurm, timedOut, "timeout", 1, 1, 0);
            note(slurm, halfIdle, "completed", 2, 1, 0);
            note(slurm, failed, "failed", 1, 1, 0);
            note(slurm, requeued, "completed", 1, 2, 0);
            note(slurm, suspended, "completed", 1, 1, pauseSeconds);
            for (int task = 0; task < 3; task++) {
                note(slurm, array + "_" + task, "completed", 1, 1, 0);
            }
        }
    }

    private static Program collector(SlurmCluster slurm) throws IOException {
        return new Program(
                folder,
                slurm.environment(),
                Path.of(System.getProperty("java.home"), "bin", "java"),
                List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"), Main.class.getName()),
                List.of("collect --output claw --duration 1h --interval 1s --since 1h".split(" ")),
                List.of("--only", "processes,nvidia-smi,sacct", "--set", "input.host=g01"),
                // The packages of real runs hold jobs in every stage.
                List.of("--set", "collect.history-interval=7s", "--set", "collect.system-root=" + folder));
    }

    private static String manualsExport() throws IOException {
        return Pattern.compile("(?ms)^```sh\\n([^`]*sacct -a.*?)^```")
                .matcher(Files.readString(Program.PROJECT.resolve("docs/slurm.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private static Stream<SlurmCluster.Work> work(SlurmCluster slurm, String job) throws IOException {
        return slurm.ledger().stream().filter(work -> work.job().equals(job));
    }

    private static double seconds(SlurmCluster slurm, String job) throws IOException {
        return work(slurm, job).mapToDouble(SlurmCluster.Work::seconds).sum();
    }

    private static void note(SlurmCluster slurm, String job, String state, int gpus, int attempts, double pause)
            throws IOException {
        double seconds = seconds(slurm, job);
        double busy = work(slurm, job)
                .mapToDouble(work -> work.utilization() * work.seconds())
                .sum();
        RAN.put(job, new Ran(state, gpus, attempts, seconds - pause, busy * (seconds - pause) / seconds));
    }

    /** The rows of the per-job table by id, after checking the figures that need no telemetry. */
    private static Map<String, Map<String, String>> analyze(String input) throws IOException {
        Path result = folder.resolve(input + ".json");
        Path table = folder.resolve(input + ".csv");
        CliRun.of("analyze", "--input", folder.resolve(input), "--output", result, "--jobs", table)
                .assertDone();
        JsonNode figures = Json.mapper().readTree(result.toFile());
        assertThat(figures.get("jobs_submitted").asInt()).isEqualTo(RAN.size() + WAITING_TASKS);
        assertThat(figures.get("rows_rejected").asInt()).isZero();
        assertThat(figures.get("warnings").toString()).doesNotContain("overstated", "could not", "killed");
        List<String> lines = Files.readAllLines(table);
        String[] names = lines.get(0).split(",", -1);
        Map<String, Map<String, String>> rows = new HashMap<>();
        for (String line : lines.subList(1, lines.size())) {
            String[] cells = line.split(",", -1);
            Map<String, String> row = new HashMap<>();
            IntStream.range(0, names.length).forEach(index -> row.put(names[index], cells[index]));
            assertThat(rows.put(row.get("job_id"), row)).isNull();
        }
        RAN.forEach((job, ran) -> {
            Map<String, String> row = rows.get(job);
            assertThat(row.get("state")).as(job).isEqualToIgnoringCase(ran.state());
            assertThat(number(row, "requested_gpus")).as(job).isEqualTo(ran.gpus());
            assertThat(3600 * number(row, "gpu_hours_allocated") / ran.gpus())
                    .as(job)
                    .isCloseTo(ran.seconds(), within(SLACK_SECONDS * ran.attempts()));
        });
        return rows;
    }

    private static double number(Map<String, String> row, String column) {
        assertThat(row.get(column)).as("%s in %s", column, row).isNotEmpty();
        return Double.parseDouble(row.get(column));
    }

    @Test
    void theManualsExportGivesEveryJobItsStateAndHours() throws IOException {
        assertThat(analyze("sacct.txt").values())
                .allMatch(row -> row.get("utilization").isEmpty())
                .anyMatch(row -> row.get("job_name").equals("a|b"));
    }

    @Test
    void theCollectorGivesEveryJobOfASharedNodeItsOwnUtilization() throws IOException {
        Map<String, Map<String, String>> rows = analyze("claw");
        RAN.forEach((job, ran) -> {
            double truth = ran.busySeconds() / (ran.gpus() * ran.seconds());
            assertThat(number(rows.get(job), "utilization"))
                    .as(job)
                    .isCloseTo(truth, within(truth * SLACK_SECONDS * ran.attempts() / ran.seconds()));
        });
    }

    /** The other tests find no such job, in the collector's package or in the manual's export. */
    @Test
    void aNameCanForgeARowWhereTheDelimiterIsKnown() {
        assertThat(plainExport.lines()).contains(FORGED_ROW);
    }

    /** What the bound from peaks has to allow for. */
    @Test
    void sacctLeavesOutStepsThatEndedBeforeItsWindow() {
        assertThat(stepsOfALaterWindow.lines())
                .contains(halfIdle, halfIdle + ".1")
                .doesNotContain(halfIdle + ".0");
    }
}
