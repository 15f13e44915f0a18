package dev.headroom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.cli.CliRun;
import dev.headroom.grid.study.SteadyJobs;
import dev.headroom.result.WriteMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

/** Checks when warnings are shown, and what they give away. */
class WarningsTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final Path RELEASED = Path.of("src/test/resources/released");
    private static final String HEADER = "JobID|State|Submit|Start|End|ElapsedRaw|TimelimitRaw|NodeList|AllocTRES\n";
    private static final long MARCH = Instant.parse("2026-03-30T08:00:00Z").getEpochSecond();
    private static final long APRIL = Instant.parse("2026-04-02T08:00:00Z").getEpochSecond();

    private static String jobs(int firstId, long start) {
        return IntStream.range(0, 30)
                .mapToObj(i -> "%d|COMPLETED|%d|%2$d|%d|3600|120|g1|gres/gpu=1\n"
                        .formatted(firstId + i, start + 600 * i, start + 600 * i + 3600))
                .collect(Collectors.joining());
    }

    private static String samples(String host, String job, long start) {
        return IntStream.range(0, 60)
                .mapToObj(i -> "DCGM_FI_DEV_GPU_UTIL{gpu=\"0\",Hostname=\"%s\",hpc_job=\"%s\"} 50 %d\n"
                        .formatted(host, job, 1000 * (start + 60 * i)))
                .collect(Collectors.joining());
    }

    private String append(Object input) {
        return text(
                headroom().ingest(input.toString(), store(), WriteMode.APPEND).warnings());
    }

    private String store() {
        return folder.resolve("store").toString();
    }

    private static String text(List<String> warnings) {
        return String.join("\n", warnings);
    }

    @Test
    void aWarningIsShownWhileItIsTrueAndForItsTime() {
        String overrun = "98|COMPLETED|%d|%1$d|%d|36000|10|g1|gres/gpu=1\n".formatted(MARCH, MARCH + 36_000);
        String runaway = "97|RUNNING|%d|%1$d|Unknown|360000|10|g1|gres/gpu=1\n".formatted(MARCH - 360_000);
        assertThat(append(write("in/0.txt", HEADER))).contains("[sacct-no-jobs]");
        assertThat(append(write(
                        "in/1.txt", HEADER + jobs(100, MARCH) + overrun + runaway + "99|COMPLETED|||||||gres/gpu=x\n")))
                .contains("[sacct-no-usage]", "[sacct-runaways]")
                .doesNotContain("[sacct-no-jobs]");
        append(write("in/2.prom", samples("g1", "stranger", MARCH)));
        append(write("in/3.txt", HEADER + jobs(200, APRIL)));
        append(write("in/4.prom", samples("g1", "200", APRIL)));
        append(folder.resolve("in"));

        String[] ofMarch = {
            "1 job row could not be read", "[past-time-limit]", "[labels-without-jobs]", "[work-without-job]"
        };
        List<String> all = analyze(headroom(), store()).warnings();
        assertThat(all).isEqualTo(analyze(headroom(), folder.resolve("in")).warnings());
        assertThat(text(all))
                .contains(ofMarch)
                .contains("[export-gap]")
                .doesNotContain("[sacct-no-", "[sacct-runaways]");
        assertThat(text(analyze(headroom().set("select.to", "2026-04-01"), store())
                        .warnings()))
                .contains(ofMarch);
        assertThat(text(analyze(headroom().set("select.from", "2026-04-01"), store())
                        .warnings()))
                .doesNotContain(ofMarch)
                .contains("[export-gap]");
    }

    @Test
    void aRunOfTheCollectorIsUnfinishedOnlyUntilItEnds() throws IOException {
        Path run = folder.resolve("claw/run");
        FileUtils.copyDirectory(
                RELEASED.resolve("package-1/g01-20261225T145750.307Z-13958").toFile(), run.toFile());
        String finished = Files.readString(run.resolve("claw.json"));
        write("claw/run/claw.json", finished.replaceFirst("\"finished\" : \"[^\"]*\"", "\"finished\" : null"));
        assertThat(append(run)).contains("[collector-unfinished]");
        write("claw/run/claw.json", finished);
        assertThat(append(run)).doesNotContain("[collector-unfinished]").containsOnlyOnce("[collector-by-process]");
    }

    @Test
    void theTextsOfAnEarlierStoreExpireAndAreHiddenByPseudonyms() throws IOException {
        FileUtils.copyDirectory(
                RELEASED.resolve("store-2").toFile(), Path.of(store()).toFile());
        try (Trace trace = headroom().read(store())) {
            assertThat(text(trace.analyze().warnings()))
                    .contains("/srv/headroom/", "still goes on")
                    .doesNotContain("says nothing of GPU use");
            assertThat(trace.assess().toJson()).contains("still goes on").doesNotContain("/srv/");
            assertThat(trace.set("privacy.pseudonymise", true).assess().toJson())
                    .contains("[earlier-release]", "1 job row could not be read")
                    .doesNotContain("/srv/", "still goes on");
        }
        assertThat(append(RELEASED.resolve("package-1")))
                .contains("1 job row could not be read")
                .doesNotContain("still goes on");
    }

    @Test
    void pseudonymsHideHostsFilesAndValues() throws IOException {
        write("in/jobs.csv", new SteadyJobs().every("north", 12, 36) + "99,north,train,H100,1,1,1,60,secret-state,,\n");
        write("in/secret-empty.prom", "DCGM_FI_DEV_GPU_UTIL{gpu=\"0\",Hostname=\"secret-host\"} 50\n");
        write("in/b.prom", samples("secret-host", "secret-job", MARCH));
        write("in/secret-stray.log", "hello\n");
        String study = write(
                "flex.json",
                Files.readString(RELEASED.resolve("flex-1.json"))
                        .replace("The firm size rests", "secret-old.csv rests"));
        try (Trace trace = headroom().read(folder.resolve("in").toString())) {
            assertThat(trace.assess(null, null, study).toJson())
                    .contains("secret-state", "secret-empty.prom", "secret-job", "secret-stray.log", "secret-old.csv")
                    .doesNotContain(folder.toString());
            assertThat(trace.set("privacy.pseudonymise", true)
                            .assess(null, null, study)
                            .toJson())
                    .doesNotContain("secret-");
        }
    }

    @Test
    void aSiteCanSilenceACodeAndAProgramIsToldOfSettings() {
        String jobs = write("jobs.txt", HEADER + jobs(1, MARCH));
        assertThat(text(analyze(headroom().set("ace.assume-util", 0.5), jobs).warnings()))
                .contains("(ace.assume-util)");
        assertThat(CliRun.of(
                                "analyze",
                                "--input",
                                jobs,
                                "--assume-util",
                                0.5,
                                "--set",
                                "warnings.silence=sacct-no-usage")
                        .assertDone()
                        .err())
                .contains("(--assume-util)", "[assumed-use]")
                .doesNotContain("says nothing of GPU use");
        CliRun.of("analyze", "--input", jobs, "--set", "warnings.silence=nonsense")
                .assertRefused("'nonsense'");
        CliRun.of("analyze", "--input", jobs, "--set", "warnings.silence=synthetic")
                .assertRefused("cannot be silenced");
    }
}
