package dev.headroom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.Schemas;
import dev.headroom.SparkTest;
import dev.headroom.analysis.routine.IdleJobs;
import dev.headroom.core.Json;
import dev.headroom.report.MetricsText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.apache.james.mime4j.dom.Message;
import org.apache.james.mime4j.dom.TextBody;
import org.apache.james.mime4j.message.DefaultMessageBuilder;
import org.junit.jupiter.api.Test;

/** Idle jobs, notices, chargeback and metrics, on inputs small enough to work out on paper. */
class RoutineCommandsTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final String HEADER =
            "JobID|JobName|User|Account|Partition|State|Start|End|ElapsedRaw|NodeList|AllocTRES\n";
    private static final Instant START = Instant.parse("2026-03-01T20:00:00Z");
    private static final int MINUTES = 360;
    private static final String USAGE = """
            job_id,user,account,job_name,requested_gpus,used_gpus,start_time,duration_minutes,state
            1,ann,lab,train,4,1,2026-03-31T20:00:00,600,COMPLETED
            2,bob,lab,good,2,1.8,2026-04-02T00:00:00,600,COMPLETED
            3,=cy,ops,dark,1,,2026-04-02T00:00:00,300,COMPLETED
            4,dee,ops,tiny,1,0,2026-04-02T00:00:00,60,COMPLETED
            5,"../Eve
            Bcc: x@y",ops,<b>&{{user}} é,2,0,2026-04-02T00:00:00,600,COMPLETED
            """;

    private final StringBuilder jobs = new StringBuilder(HEADER);
    private final StringBuilder samples = new StringBuilder("timestamp,Hostname,gpu,hpc_job,DCGM_FI_DEV_GPU_UTIL\n");

    /** Six hours over midnight. Each function gives a GPU's percentage at a minute, or -1 for no sample. */
    private void job(int id, String user, String partition, String state, int gpus, IntUnaryOperator... use) {
        jobs.append("%d|name%d|%s|lab|%s|%s|2026-03-01T20:00:00|%s|21600|g%d|gres/gpu=%d\n"
                .formatted(
                        id,
                        id,
                        user,
                        partition,
                        state,
                        state.equals("RUNNING") ? "Unknown" : "2026-03-02T02:00:00",
                        id,
                        gpus));
        for (int gpu = 0; gpu < use.length; gpu++) {
            for (int minute = 0; minute < MINUTES; minute += 10) {
                if (use[gpu].applyAsInt(minute) >= 0) {
                    samples.append("%s,g%d,%d,%d,%d\n"
                            .formatted(START.plusSeconds(60L * minute), id, gpu, id, use[gpu].applyAsInt(minute)));
                }
            }
        }
    }

    private List<Object> onJobsAndSamples(String command) {
        return List.of(
                command,
                "--input",
                write("sacct.txt", jobs.toString()),
                "--telemetry",
                write("dcgm.csv", samples.toString()));
    }

    private static CliRun run(List<Object> first, Object... more) {
        return CliRun.of(Stream.concat(first.stream(), Stream.of(more)).toArray());
    }

    private static List<String> idle(CliRun run) throws IOException {
        assertThat(Schemas.violations("idle", run.assertDone().out())).isEmpty();
        List<String> found = new ArrayList<>();
        Json.mapper()
                .readTree(run.out())
                .get("jobs")
                .forEach(job -> found.add(job.get("job_id").asText() + " "
                        + job.get("user").asText() + " " + job.get("gpus") + " " + job.get("idle_hours")));
        return found;
    }

    @Test
    void idleJobsAreThoseWhoseEveryGpuWasSeenIdleUpToTheEnd() throws Exception {
        job(1, "ann", "gpu", "RUNNING", 1, minute -> 0);
        job(2, "bob", "gpu", "RUNNING", 3, minute -> minute < 180 ? 90 : 0, minute -> 0, minute -> 0);
        job(3, "one-works", "gpu", "RUNNING", 2, minute -> 0, minute -> 50);
        job(4, "ended", "gpu", "COMPLETED", 1, minute -> 0);
        job(5, "samples-stop", "gpu", "RUNNING", 1, minute -> minute < 240 ? 0 : -1);
        job(6, "gap", "gpu", "RUNNING", 1, minute -> minute < 60 || minute >= 300 ? 0 : -1);
        job(7, "gpu-unseen", "gpu", "RUNNING", 2, minute -> 0);
        job(8, "woke", "gpu", "RUNNING", 1, minute -> minute < 350 ? 0 : 80);
        job(9, "cy", "debug", "RUNNING", 1, minute -> minute < 240 ? 70 : 0);
        job(10, "no-samples", "gpu", "RUNNING", 1);
        String telemetry = write("dcgm.csv", samples.toString());
        Path store = folder.resolve("store");
        CliRun.of("ingest", "--input", write("sacct.txt", jobs.toString()), "--telemetry", telemetry, "--output", store)
                .assertDone();
        List<Object> command = List.of("idle", "--input", store, "--output", "-");

        CliRun all = run(command, "--for", "2h", "--metrics", folder.resolve("idle.prom"));
        assertThat(idle(all)).containsExactly("2 bob 3.0 3.0", "1 ann 1.0 6.0", "9 cy 1.0 2.0");
        JsonNode result = Json.mapper().readTree(all.out());
        assertThat(result.get("data_end").asText()).isEqualTo("2026-03-02T02:00:00Z");
        assertThat(result.get("jobs_running").asInt()).isEqualTo(9);
        assertThat(result.get("jobs_unmeasured").asInt()).isEqualTo(3);
        assertThat(all.err()).contains("The data ended", "Nothing is known of 3 running jobs");
        assertThat(folder.resolve("idle.prom"))
                .content()
                .contains("headroom_idle_gpus 5.0\n", "job_id=\"2\",user=\"bob\"} 10800.0\n");
        assertThat(idle(run(command, "--exempt-partition", "debug", "--exempt-name", "n.*2", "--exempt-user", "ann")))
                .isEmpty();
        assertThat(idle(CliRun.of("idle", "--input", telemetry, "--for", "4h", "--output", "-")))
                .as("without records, a job runs for as long as its label is seen")
                .containsExactly("1 null 1.0 " + 350 / 60.0, "4 null 1.0 " + 350 / 60.0, "7 null 1.0 " + 350 / 60.0);
        run(command, "--for", "2").assertRefused("idle.for");
        run(command, "--to", "2026-03-02").assertRefused("--to");

        Path outbox = folder.resolve("outbox");
        CliRun.of("notices", "--input", store, "--output", outbox, "--only-idle", "--user", "bob,woke")
                .assertDone();
        assertThat(outbox.toFile().list()).containsExactlyInAnyOrder("bob.eml", "notices-history.json");
        assertThat(body(mail(outbox.resolve("bob.eml"))))
                .contains("2 (name2): 3 GPUs, idle for 3", "end it")
                .doesNotContain("name1");
    }

    @Test
    void straysAndFastClocksHideNoIdleJobAndALongIdleStretchIsCountedWhole() throws Exception {
        job(1, "ann", "gpu", "RUNNING", 1, minute -> 0);
        job(2, "bob", "gpu", "RUNNING", 1, minute -> 90);
        job(3, "cy", "gpu", "RUNNING", 1);
        jobs.append("4|n|dee|lab|gpu|RUNNING|2026-02-10T02:00:00|Unknown|1728000|g4|gres/gpu=1\n")
                .append("5|n|eve|lab|gpu|RUNNING|2026-04-01T00:00:00|Unknown|60|g5|gres/gpu=1\n");
        samples.append(
                "2026-03-02T05:00:00Z,g1,0,1,90\n2026-09-01T00:00:00Z,g1,0,1,90\n2037-01-01T00:00:00Z,g2,0,2,0\n");
        for (int minute = -20 * 1440 + MINUTES; minute < MINUTES; minute += 10) {
            Instant time = START.plusSeconds(60L * minute);
            samples.append(time + ",g4,0,4," + (minute < -15 * 1440 + MINUTES ? 50 : 0) + "\n")
                    .append(minute < 0 ? "" : time.plusSeconds(3 * 86_400) + ",g3,0,3,0\n");
        }
        Path store = folder.resolve("store");
        run(onJobsAndSamples("ingest"), "--output", store).assertDone();
        CliRun run = CliRun.of("idle", "--input", store, "--output", "-");
        assertThat(idle(run)).containsExactly("4 dee 1.0 360.0", "1 ann 1.0 6.0");
        assertThat(run.out()).contains("2026-03-02T02:00:00Z");
        assertThat(run.err()).containsPattern("1 host .*g3.* check the clock");
        assertThat(idle(CliRun.of("idle", "--input", folder.resolve("dcgm.csv"), "--output", "-")))
                .as("without records, the hosts agree on the end")
                .extracting(job -> job.split(" ")[0])
                .containsExactly("4", "1");
    }

    @Test
    void anHourlyNoticeAndTheNextMonthsLeaveAnUnsentMonthlyOneAlone() throws Exception {
        job(1, "ann", "gpu", "RUNNING", 1, minute -> 0);
        Path outbox = folder.resolve("outbox");
        List<Object> monthly =
                List.of("notices", "--input", write("jobs.csv", USAGE), "--user", "ann", "--output", outbox);
        run(monthly, "--from", "2026-04", "--to", "2026-05").assertDone();
        run(onJobsAndSamples("notices"), "--output", outbox, "--only-idle").assertDone();
        run(monthly).assertDone();
        assertThat(body(mail(outbox.resolve("ann.eml")))).contains("went unused", "2026-05-01");
        assertThat(body(mail(outbox.resolve("ann+2.eml")))).contains("idle for 6");
        assertThat(body(mail(outbox.resolve("ann+3.eml")))).contains("went unused");
    }

    private static Message mail(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new DefaultMessageBuilder().parseMessage(in);
        }
    }

    private static String body(Message mail) throws IOException {
        return new String(((TextBody) mail.getBody()).getInputStream().readAllBytes(), UTF_8);
    }

    @Test
    void onlyUsersWithSomethingToGainHearOfTheirOwnJobsAndOnlyOnce() throws Exception {
        Path outbox = folder.resolve("outbox");
        List<Object> command =
                List.of("notices", "--input", write("jobs.csv", USAGE), "--output", outbox, "--domain", "example.org");
        assertThat(run(command).assertDone().err()).contains("has no recipient");
        List<Path> files = Stream.of(outbox.toFile().list())
                .filter(name -> name.endsWith(".eml"))
                .sorted()
                .map(outbox::resolve)
                .toList();
        assertThat(files).hasSize(2).startsWith(outbox.resolve("ann.eml"));
        Message ann = mail(files.get(0));
        assertThat(ann.getTo().flatten().get(0).getAddress()).isEqualTo("ann@example.org");
        assertThat(body(ann))
                .contains("1 (train): 4 GPUs", "25", "The one change")
                .doesNotContain("good", "<b>");
        Message eve = mail(files.get(1));
        assertThat(eve.getTo().flatten()).isEmpty();
        assertThat(eve.getBcc()).isNull();
        assertThat(body(eve)).contains("<b>&{{user}} é");
        assertThat(Schemas.violations("notices-history", Files.readString(outbox.resolve("notices-history.json"))))
                .isEmpty();

        Files.delete(files.get(0));
        assertThat(run(command, "--quiet-for", "7d").assertDone().out()).contains("0 notices", "2 users");
        assertThat(files.get(0)).doesNotExist();

        run(command, "--template", write("own.mustache", "Für {{user}} =?utf-8?q?x?=\r\n\r\n{{change}}\r\n"))
                .assertDone();
        assertThat(mail(files.get(0)).getSubject()).isEqualTo("Für ann =?utf-8?q?x?=");
        assertThat(mail(files.get(1)).getSubject()).contains("Bcc: x@y");
        assertThat(mail(files.get(1)).getBcc()).isNull();
        run(command, "--template", write("bad.mustache", "Hi\n\n{{#usage}}{{/jobs}}"))
                .assertRefused("bad.mustache");
    }

    @Test
    void chargebackAddsUpToTheReportAndItsMetricsPassPromtool() throws Exception {
        Path report = folder.resolve("report");
        Path metrics = folder.resolve("headroom.prom");
        String site =
                write("site.conf", "cooling.pue = 1.5\nprices { currency = EUR, per-kwh = 0.2, per-gpu-hour = 2 }");
        String input = write("jobs.csv", USAGE);
        CliRun.of("assess", "--input", input, "--site", site, "--output", report, "--metrics", metrics)
                .assertDone();
        List<String[]> rows = Files.readAllLines(report.resolve("chargeback.csv")).stream()
                .map(line -> line.split(",", -1))
                .toList();
        assertThat(rows.stream().map(row -> String.join(",", List.of(row).subList(1, 7))))
                .hasSize(7)
                .contains("2026-03,lab,ann,16.0,4.0,0.0", "2026-04,lab,ann,24.0,6.0,0.0", "2026-04,ops,'=cy,5.0,,5.0");
        JsonNode totals =
                Json.mapper().readTree(report.resolve("assessment.json").toFile());
        double electricity = totals.at("/energy/footprint/money").asDouble();
        double billed = totals.at("/bill/total/energy_cost").asDouble();
        assertThat(billed)
                .as("each of six rows is rounded to the cent")
                .isPositive()
                .isCloseTo(electricity, within(6 * 0.005));
        Map.of(
                        "gpu_hours_held",
                        totals.at("/ace/gpu_hours_allocated").asDouble(),
                        "gpu_hours_used",
                        totals.at("/ace/gpu_hours_used").asDouble(),
                        "kwh",
                        totals.at("/energy/total/kwh").asDouble(),
                        "energy_cost",
                        billed,
                        "cost",
                        2 * 86 + billed)
                .forEach((column, total) -> assertThat(rows.stream()
                                .skip(1)
                                .map(row -> row[List.of(rows.get(0)).indexOf(column)])
                                .filter(cell -> !cell.isEmpty())
                                .mapToDouble(Double::parseDouble)
                                .sum())
                        .as(column)
                        .isCloseTo(total, within(1e-9)));
        assertThat(metrics).content().contains("headroom_gpu_allocated_seconds 309600.0\n");
        CliRun.of("analyze", "--input", input, "--metrics", input).assertRefused("other than Headroom's metrics");

        assumeTrue(
                new ProcessBuilder("sh", "-c", "command -v promtool").start().waitFor() == 0,
                "needs promtool on the PATH");
        IdleJobs.IdleJob odd = new IdleJobs.IdleJob("c", "1", "a\"b\\\nc", null, null, null, 1, 2, 2, START);
        Files.writeString(
                metrics,
                Files.readString(metrics)
                        + MetricsText.of(new IdleJobs(1, false, List.of(), 2, START, 1.0, 1, 0, 0, List.of(odd))));
        Process promtool = new ProcessBuilder("promtool", "check", "metrics")
                .redirectInput(metrics.toFile())
                .redirectErrorStream(true)
                .start();
        assertThat(promtool.getInputStream()).asString(UTF_8).isEmpty();
        assertThat(promtool.waitFor()).isZero();
    }

    @Test
    void usersAndAccountsChooseJobsAlsoUnderPseudonyms() throws IOException {
        String input = write("jobs.csv", USAGE);
        JsonNode lab = Json.mapper()
                .readTree(CliRun.of("analyze", "--input", input, "--account", "lab", "--output", "-")
                        .assertDone()
                        .out());
        assertThat(lab.get("gpu_hours_allocated").asDouble()).isEqualTo(60);
        CliRun.of("compare", "--input", input, "--by", "month", "--user", "ann", "--account", "ops")
                .assertRefused("--user and --account");
        CliRun.of("flex", "--input", input, "--output", folder.resolve("flex"), "--set", "select.users=ann")
                .assertRefused("select.users");

        Path report = folder.resolve("report");
        CliRun.of("assess", "--input", input, "--user", "bob", "--pseudonymise", "--output", report)
                .assertDone();
        assertThat(report.resolve("chargeback.csv"))
                .content()
                .hasLineCount(2)
                .contains(",20.0,18.0,")
                .doesNotContain("bob");
        assertThat(report.resolve("assessment.json")).content().doesNotContain("\"bob\"");
    }
}
