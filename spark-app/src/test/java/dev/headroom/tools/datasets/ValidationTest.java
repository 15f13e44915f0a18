package dev.headroom.tools.datasets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.headroom.Headroom;
import dev.headroom.Schemas;
import dev.headroom.SparkTest;
import dev.headroom.cli.CliRun;
import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.report.ValidationSummary;
import dev.headroom.result.ValidationResult;
import dev.headroom.result.ValidationResult.Figure;
import dev.headroom.result.ValidationResult.Filter;
import dev.headroom.result.ValidationResult.Step;
import dev.headroom.result.WriteMode;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ValidationTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final String MIT = "mit-supercloud";

    /** Jobs 1 and 2 are ordinary; 3 has no length, 4 no start, 5 no telemetry, 6 no GPU; 7 was requeued. */
    private static final String SCHEDULER = """
            id_job,id_user,state,timelimit,time_submit,time_start,time_end,gres_alloc,tres_alloc,tres_req
            1,9,3,600,10,100,7300,gpu:2,,
            2,9,6,60,10,100,3700,gpu:1,,
            3,9,3,600,10,100,100,gpu:1,,
            4,9,5,600,10,-1,35999,gpu:1,,
            5,9,3,600,10,100,3700,gpu:4,,
            6,9,3,600,10,100,3700,,,
            7,9,1024,600,10,100,3700,gpu:1,,
            7,9,4,600,4000,4000,11200,gpu:1,,
            """;

    private static final String DCGM = """
            Node,gpu_id,smutilization_pct_avg,totalexecutiontime_sec,id_job
            n,0,80,7200,1
            n,1,40,7200,1
            n,0,10,3600,2
            n,0,0,0.5,3
            n,0,0,3,4
            n,0,50,7200,7
            """;

    private transient Path trace;

    @BeforeEach
    void writeTrace() {
        write("trace/scheduler_data.csv", SCHEDULER);
        trace = Path.of(write("trace/dcgm.csv", DCGM)).getParent();
    }

    /** An invented catalogue entry, for which the rows above can be the full release. */
    private static Dataset entry(long dcgmRows, String score, Dataset.Download... downloads) {
        return new Dataset(
                MIT,
                "T",
                "C",
                "L",
                "U",
                null,
                downloads.length == 0 ? Catalog.named(MIT).downloads() : List.of(downloads),
                List.of(
                        new Dataset.ReleaseFile("scheduler_data.csv", 8),
                        new Dataset.ReleaseFile("dcgm.csv", dcgmRows)),
                "P",
                "R",
                true,
                List.of(
                        new Dataset.Published("jobs_analyzed", new BigDecimal("4"), null),
                        new Dataset.Published("gpu_efficiency_rate", new BigDecimal(score), null)),
                null);
    }

    private ValidationResult validate(Dataset dataset, Settings settings) {
        return new Validation(dataset, spark(), settings, trace.toString()).run(null);
    }

    @Test
    void reproducesTheFullReleaseAndTracesEveryJob() {
        ValidationResult result = validate(entry(6, "0.206"), Settings.defaults());
        assertThat(result.reasons()).isEmpty();
        assertThat(result.reproduced()).isTrue();
        assertThat(ValidationSummary.of(result)).contains("Reproduced:");
        assertThat(result.warnings()).anyMatch(warning -> warning.contains("no checksum confirms it"));
        assertThat(result.figures().get(1).publishedRecipe()).isCloseTo(3.5 / 17, within(1e-12));
        assertThat(result.figures().get(1).defaultRecipe()).isCloseTo(3.5 / 7, within(1e-12));
        assertThat(result.funnel()).extracting(Step::defaultRecipe).containsExactly(8L, 8L, 7L, 6L, 4L, 3L);
        assertThat(result.funnel())
                .extracting(Step::publishedRecipe)
                .startsWith(8L)
                .endsWith(4L);
        assertThat(result.filters())
                .extracting(Filter::filter, Filter::jobsAnalyzed)
                .containsExactly(
                        tuple("none", 5L),
                        tuple("telemetry of 1 s or more", 4L),
                        tuple("telemetry of 2 s or more", 4L),
                        tuple("telemetry of 5 s or more", 3L),
                        tuple("telemetry of 30 s or more", 3L),
                        tuple("completed", 2L),
                        tuple("completed or timed out", 3L));
        assertThat(result.filters().get(0).gpuEfficiencyScore()).isCloseTo(1.2 / 5, within(1e-12));
        assertThat(result.filters().get(0).gpuHoursRequested()).isCloseTo(7 + 3.5 / 3600, within(1e-12));
    }

    @Test
    void theMedianAndTheSharesTellRecipesAndFiltersApart() {
        ValidationResult result = validate(Catalog.named(MIT), Settings.defaults());
        // The published recipe keeps job 4, at 0%; only the filters keep job 3, and see how short the telemetry of both
        // is.
        assertThat(result.figures())
                .contains(
                        new Figure("median_utilization", "0.1600", 0.3, 0.5, false, null),
                        new Figure("zero_jobs_pct", "0.3327", 0.25, 0.0, false, null),
                        new Figure("under_minute_jobs_pct", "0.4095", 0.0, 0.0, false, null));
        assertThat(result.figures())
                .filteredOn(figure -> figure.reading() != null)
                .extracting(Figure::published, Figure::publishedRecipe, Figure::defaultRecipe)
                .containsExactly(tuple("65614", 3.0, 2.0));
        assertThat(result.reasons()).noneMatch(reason -> reason.contains("sixty"));
        assertThat(result.filters())
                .extracting(Filter::medianUtilization, Filter::zeroJobsPct, Filter::underMinuteJobsPct)
                .startsWith(tuple(0.1, 0.4, 0.4), tuple(0.3, 0.25, 0.25));
    }

    @Test
    void heliosSetsTheStudyOfVenusBesideThePapers() {
        String log = IntStream.range(0, 17)
                .mapToObj(day -> "%d,8,COMPLETED,2020-04-%02d 00:00:00,86400\n".formatted(day, day + 1))
                .collect(Collectors.joining("", "job_id,gpu_num,state,submit_time,duration\n", ""));
        write("helios/Venus/cluster_log.csv", log);
        write("other/Earth/cluster_log.csv", log);
        Headroom headroom =
                headroom().set("flex.capacity", 16).set("flex.calls.single", 3).set("flex.calls.draws", 1);
        ValidationResult result =
                headroom.validate("helios", folder.resolve("helios").toString());
        assertThat(result.study().figures())
                .extracting(ValidationResult.CallFigure::calls, ValidationResult.CallFigure::publishedRelative)
                .containsExactly(tuple(1, "0.80"), tuple(160, "0.20"), tuple(320, "0.10"));
        assertThat(result.study().figures().get(0).relative()).isEqualTo(1);
        // Nine of the horizon's ten jobs may end 5 steps late, and a third of those steps are calls: about 30 calls get
        // a job.
        assertThat(result.study().figures().get(2).relative()).isBetween(20.0 / 320, 40.0 / 320);
        assertThat(result.warnings()).anyMatch(warning -> warning.contains("not the paper's"));
        assertThat(ValidationSummary.of(result)).contains("0.60 / 0.80", "1.000 / 1.000");
        assertThat(Schemas.violations("validation", result.toJson())).isEmpty();
        ValidationResult without =
                headroom.validate("helios", folder.resolve("other").toString());
        assertThat(without.study()).isNull();
        assertThat(without.warnings()).anyMatch(warning -> warning.contains("study of Venus is left out"));
    }

    @Test
    void theOtherFiltersReadTheTelemetryAsTheRecipesDo() {
        List<Filter> expected = validate(entry(6, "0.206"), Settings.defaults()).filters();
        String withFloatIds = DCGM.replaceAll("(\\d)\n", "$1.0\n");
        write("trace/dcgm.csv", withFloatIds);
        write("trace/copy/dcgm.csv", withFloatIds);
        assertThat(validate(entry(6, "0.206"), Settings.defaults()).filters()).isEqualTo(expected);
    }

    @Test
    void agreementOnAnythingButTheReleaseIsNoReproduction() {
        write("trace/SYNTHETIC.txt", "x");
        ValidationResult result =
                validate(entry(7, "0.206"), Settings.defaults().with("input.zone", "Europe/Berlin"));
        assertThat(result.figures()).allMatch(Figure::agrees);
        assertThat(result.reproduced()).isFalse();
        assertThat(result.reasons())
                .satisfiesExactly(
                        reason -> assertThat(reason).contains("synthetic"),
                        reason -> assertThat(reason).contains("6 rows of dcgm.csv, and the release has 7"),
                        reason -> assertThat(reason).contains("input.zone"));
    }

    @Test
    void aChecksumOutranksARowCountAndOneDigitOffIsADifference() {
        Storage storage = Storage.standalone();
        String sha256 = Checksum.sha256(storage, storage.path(trace + "/dcgm.csv"));
        Dataset.Download file = new Dataset.Download(URI.create("http://127.0.0.1/dcgm.csv"), null, sha256, true);
        ValidationResult result = validate(entry(7, "0.205", file), Settings.defaults());
        assertThat(result.fullRelease()).isTrue();
        assertThat(result.reasons()).singleElement().asString().endsWith("figures: gpu_efficiency_rate.");
    }

    @Test
    void aStoreGivesOnlyTheRecipeThatItHolds() {
        String store = folder.resolve("store").toString();
        headroom().ingest(trace.toString(), store, WriteMode.CREATE);
        ValidationResult result = headroom().validate(MIT, store);
        assertThat(result.figures().get(0)).isEqualTo(new Figure("jobs_analyzed", "73367", null, 3.0, false, null));
        assertThat(result.reasons()).last().asString().contains("input.recipe published");
        assertThatThrownBy(() -> headroom().validate("philly", store))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("holds mit-supercloud data, not philly");
    }

    @Test
    void oneCommandDownloadsAndExitsWith3OnAPart() throws IOException {
        Path result = folder.resolve("validation.json");
        try (LoopbackServer server = new LoopbackServer(
                name -> (name.equals("dcgm.csv") ? DCGM : SCHEDULER).getBytes(StandardCharsets.UTF_8))) {
            CliRun run = CliRun.of(
                    "validate",
                    MIT,
                    "--download",
                    "--accept-terms",
                    "--mirror",
                    server.address(),
                    "--input",
                    folder.resolve("new"),
                    "--output",
                    result);
            assertThat(run.exitCode()).as(run.err()).isEqualTo(3);
            assertThat(run.out())
                    .contains("0.257", "0.3000", "0.4000", "not the full release")
                    .doesNotContainIgnoringCase("reproduced");
            assertThat(run.err()).contains("subset");
        }
        assertThat(result).content().contains("\"reproduced\" : false");
        Schema schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(Files.readString(Path.of("../docs/schemas/validation.schema.json")));
        assertThat(schema.validate(Files.readString(result), InputFormat.JSON)).isEmpty();
        CliRun.of("validate", MIT).assertRefused("--input", "--download");
    }
}
