package dev.headroom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.JobRow;
import dev.headroom.Schemas;
import dev.headroom.SparkTest;
import dev.headroom.core.Json;
import dev.headroom.core.Text;
import dev.headroom.grid.study.SteadyJobs;
import dev.headroom.model.Ingestion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;

class AssessCommandTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final String SITE = "../conf/site.example.conf";
    private static final List<String> FILES =
            List.of("assessment.json", "chargeback.csv", "job-energy.csv", "job-scores.csv", "report.html");
    private static final List<JobRow> JOBS = IntStream.range(0, 60)
            .mapToObj(i -> JobRow.of("secret-model-" + i % 7, 1 << i % 4, 0.1 * (i % 9), 1 + i / 7.0)
                    .limitedTo(48)
                    .ending(i % 11 == 0 ? "FAILED" : "COMPLETED"))
            .toList();

    private Path assess(String name, String table, Object... options) {
        Path output = folder.resolve(name + "-out");
        Object[] arguments = Stream.concat(
                        Stream.of("assess", "--input", write(name + "/jobs.csv", table), "--output", output),
                        Arrays.stream(options))
                .toArray();
        CliRun.of(arguments).assertDone();
        return output;
    }

    private static JsonNode result(Path output) throws IOException {
        String json = Files.readString(output.resolve("assessment.json"));
        assertThat(Schemas.violations("assessment", json)).isEmpty();
        return Json.mapper().readTree(json);
    }

    @Test
    void theSameInputGivesTheSameBytesFromAnyPlaceAndPartitioning() throws IOException {
        String table = JobRow.csv(JOBS) + "9,x,u,a,a100,many,1,1,COMPLETED,1,,\n";
        Path first = assess("a", table, "--site", SITE);
        Path second = assess(
                "b",
                table,
                "--site",
                write("copy.conf", "# a copy\n" + Files.readString(Path.of(SITE))),
                "--set",
                "input.split-size=1500");
        String json = Files.readString(first.resolve("assessment.json"));
        assertThat(second.resolve("assessment.json")).hasContent(json);
        assertThat(second.resolve("report.html")).hasSameBinaryContentAs(first.resolve("report.html"));
        assertThat(json).doesNotContain(folder.toString()).contains("1 job row could not be read");
        String hash = result(first).path("sha256").asText();
        assertThat(HexFormat.of().formatHex(DigestUtils.sha256(json.replace(hash, ""))))
                .isEqualTo(hash);
        assertThat(result(first).at("/scores/grade/weights")).hasSize(5);
        assertThat(first.toFile().list()).containsExactlyInAnyOrderElementsOf(FILES);

        Path renumbered = assess("c", table.replace("7000001", "1"), "--site", SITE);
        assertThat(result(renumbered).path("input_sha256"))
                .isNotEqualTo(result(first).path("input_sha256"));
    }

    @Test
    void pseudonymsCoverEveryOutputAndChangeNoFigure() throws IOException {
        String site = write("site.conf", "scheduler = kubernetes\nquotas { biology-lab = 999, chemistry-lab = 4 }");
        String table = JobRow.csv(JOBS) + "9,secret-model-9,ada-lovelace,a,a100,secret-count,1,1,COMPLETED,1,,\n";
        Path input = Path.of(write("a/jobs.csv", table)).getParent();
        write("a/secret-model-1-7000002.out", "a log\n");
        Path hidden = folder.resolve("hidden");
        CliRun.of(
                        "assess",
                        "--input",
                        input,
                        "--output",
                        hidden,
                        "--site",
                        site,
                        "--pseudonymise",
                        "--set",
                        "privacy.key=open-sesame")
                .assertDone();
        assertThat(result(hidden).path("warnings").toString()).contains("Ignored 1 file");
        for (String file : FILES) {
            assertThat(Files.readString(hidden.resolve(file)))
                    .contains("user-")
                    .doesNotContain("secret-", "lovelace", "-lab ", "-lab\"", "-lab,", "-lab.", "open-sesame")
                    .doesNotContainPattern("\\b70000\\d\\d\\b");
        }
        JsonNode plain = result(assess("b", table, "--site", site));
        assertThat(result(hidden).path("scores")).isEqualTo(plain.path("scores"));
        assertThat(result(hidden).path("actions")).hasSameSizeAs(plain.path("actions"));
    }

    @Test
    void peaksAndAssumptionsStayOutOfTheGradeAndGapsAreNamed() throws IOException {
        String accounting = """
                JobID|JobName|User|State|Submit|Start|End|ElapsedRaw|AllocTRES|TRESUsageInTot
                1|train|u|COMPLETED|2026-03-02T00:00:00|2026-03-02T00:10:00|2026-03-02T02:10:00|7200|cpu=8,gres/gpu=8,node=1|
                1.batch|batch||COMPLETED|2026-03-02T00:10:00|2026-03-02T00:10:00|2026-03-02T02:10:00|7200|cpu=8,gres/gpu=8,node=1|gres/gpuutil=160
                """;
        JsonNode peak = result(assess("peak", accounting));
        JsonNode assumed =
                result(assess("assumed", accounting.replace("gres/gpuutil=160", ""), "--set", "ace.assume-util=0.9"));
        assertThat(Stream.of(peak, assumed)
                        .map(result -> result.at("/ace/utilization_basis").asText()))
                .containsExactly("peak", "assumed");
        for (JsonNode result : List.of(peak, assumed)) {
            assertThat(result.at("/scores/grade/weights").fieldNames())
                    .toIterable()
                    .containsExactly("pace");
            assertThat(result.at("/scores/pace/score")).isEqualTo(result.at("/scores/pace/queue"));
            assertThat(result.at("/scores/pace/partial").asBoolean()).isTrue();
            assertThat(result.at("/energy/total/kwh").isNull()).isTrue();
            assertThat(result.at("/profile/gaps").findValuesAsText("part")).contains("ACE", "COOL", "CORE", "FLUX");
        }
        assertThat(peak.at("/actions/0/evidence").asText()).contains("at most 20.0%");
        assertThat(assumed.path("actions")).isEmpty();
        assertThat(peak.at("/profile/gaps").toString()).doesNotContain("scheduler");
        assertThat(result(assess("table", JobRow.csv(JOBS))).at("/profile/gaps").toString())
                .contains("scheduler in the site file");
    }

    @Test
    void formulasStayTextAndTheReportDoesNotGrowWithTheJobs() throws IOException {
        List<JobRow> many = IntStream.range(0, 3000)
                .mapToObj(i -> JobRow.of("=cmd|' /C calc'!A" + i + "<".repeat(300), 8, 1, 1))
                .toList();
        Path output = assess("a", JobRow.csv(many));
        for (String table : List.of("job-energy.csv", "job-scores.csv")) {
            assertThat(Files.readAllLines(output.resolve(table)))
                    .hasSize(3001)
                    .filteredOn(line -> line.contains(",'=cmd|"))
                    .hasSize(3000);
        }
        assertThat(Files.size(output.resolve("report.html"))).isLessThan(300_000);
    }

    private Path study(String name, String table, Object... options) {
        Path output = folder.resolve(name + "-study");
        Stream<Object> arguments = Stream.of(
                "flex",
                "--input",
                write(name + "/jobs.csv", table),
                "--config",
                write("small.conf", SteadyJobs.SETTINGS),
                "--output",
                output);
        CliRun.of(Stream.concat(arguments, Arrays.stream(options)).toArray()).assertDone();
        return output;
    }

    @Test
    void showsOnlyTheAssessedClustersStudyAndNoneOfItsPathsOrRows() throws IOException {
        String table = new SteadyJobs().every("big", 6, 36).every("small", 12, 36)
                + "99,small,train,H100,secret-count,1,1,60,COMPLETED,,\n";
        Path study = study("a", table, "--capacity", write("sizes.csv", "cluster,gpus\nbig,32\nsmall,16\n"));
        Path output = assess("a", table, "--flex", study, "--cluster", "small", "--pseudonymise");
        JsonNode small =
                Json.mapper().readTree(study.resolve("flex.json").toFile()).at("/studies/1");
        JsonNode shown = result(output).path("flexibility");
        assertThat(shown.path("studies")).containsExactly(small);
        assertThat(shown.path("single_call")).isEqualTo(small.path("single_call"));
        assertThat(result(output).path("warnings").toString()).doesNotContain("flexibility study");
        assertThat(shown.toString()).doesNotContain("secret-", "big", "flex.seed", folder.toString());
        assertThat(output.resolve("report.html"))
                .content(UTF_8)
                .contains(
                        "id='flexibility'",
                        Text.number(small.at("/single_call/median_size").asDouble()) + " kW",
                        "known in advance")
                .doesNotContain("secret-", folder.toString());

        String other =
                write("other/jobs.csv", new SteadyJobs().every("other", 12, 36).toString());
        CliRun.of("assess", "--input", other, "--flex", study, "--output", folder.resolve("refused"))
                .assertRefused("'big', 'small'", "'other'");
        write("a/" + Ingestion.SYNTHETIC_MARKER, "");
        CliRun.of("assess", "--input", folder.resolve("a"), "--flex", study, "--output", folder.resolve("refused"))
                .assertRefused("synthetic");
        assertThat(folder.resolve("refused")).doesNotExist();
    }

    @Test
    void saysWhenAStudyMayBeOfOtherJobs() throws IOException {
        String unnamed = new SteadyJobs().every("", 12, 36).toString();
        Path study = study("a", unnamed, "--set", "select.states=completed");
        assertThat(result(assess("a", unnamed, "--flex", study))
                        .path("warnings")
                        .toString())
                .contains("name no cluster", "other job states");
    }

    @Test
    void saysWhenOnlyMissingPartsKeepTheTierLow() {
        Path output = folder.resolve("out");
        assertThat(CliRun.of("assess", "--input", "../datasets/samples/jobs.csv", "--output", output)
                        .assertDone()
                        .out())
                .contains("0.847, Baseline", "the missing parts hold the tier down");
        String poor = write("poor.csv", JobRow.csv(List.of(JobRow.of("a", 8, 0.1, 1))));
        assertThat(CliRun.of("assess", "--input", poor, "--output", output)
                        .assertDone()
                        .out())
                .contains("Baseline")
                .doesNotContain("hold the tier down");
    }

    @Test
    void aFaultLeavesTheEarlierOutputAsItWas() throws IOException {
        String input = write("jobs.csv", JobRow.csv(JOBS));
        Path output = Path.of(write("out/assessment.json", "earlier")).getParent();
        Files.createDirectory(output.resolve("job-energy.csv"));
        CliRun.of("assess", "--input", input, "--output", output).assertRefused("job-energy.csv", "folder");
        assertThat(output.toFile().list()).containsExactlyInAnyOrder("assessment.json", "job-energy.csv");
        assertThat(output.resolve("assessment.json")).hasContent("earlier");

        Path fresh = folder.resolve("fresh");
        CliRun.of("assess", "--input", input, "--output", fresh, "--site", write("site.conf", "cooling.pue = 0.5"))
                .assertRefused("line 1");
        CliRun.of(
                        "assess",
                        "--input",
                        input,
                        "--output",
                        fresh,
                        "--flex",
                        write("flex.json", "{\"studies\": [{}], \"format_version\": 1}"))
                .assertRefused("not the result of");
        CliRun.of("assess", "--input", input, "--output", fresh, "--from", "2030-01-01")
                .assertRefused("nothing to assess");
        assertThat(fresh).doesNotExist();
    }

    @Test
    void theSchemasHoldForAnalyzeAndCanFail() {
        String input = write("jobs.csv", JobRow.csv(JOBS));
        String result = CliRun.of("analyze", "--input", input, "--output", "-")
                .assertDone()
                .out();
        assertThat(Schemas.violations("ace-result", result)).isEmpty();
        assertThat(Schemas.violations("ace-result", result.replace("\"jobs_analyzed\"", "\"jobs_analysed\"")))
                .isNotEmpty();
        assertThat(Schemas.violations(
                        "job-report",
                        CliRun.of("analyze", "--input", input, "--job", "7000004", "--output", "-")
                                .assertDone()
                                .out()))
                .isEmpty();
    }
}
