package dev.headroom.ingest.format.dcgm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.RealData;
import dev.headroom.SparkTest;
import dev.headroom.core.InputException;
import dev.headroom.distributed.SparkScope;
import dev.headroom.result.AceResult;
import dev.headroom.result.InputPath;
import dev.headroom.result.WriteMode;
import dev.headroom.store.Store;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DcgmSourceTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final String UTIL = "DCGM_FI_DEV_GPU_UTIL";

    private static String series(String metric, String labels, int firstStep, String values) {
        String[] each = values.strip().split(" ");
        String points = IntStream.range(0, each.length)
                .mapToObj(i -> "[" + (Samples.START + 300L * (firstStep + i)) + ",'" + each[i] + "']")
                .collect(Collectors.joining(","));
        return "{'metric':{'__name__':'" + metric + "','Hostname':'g01'," + labels + "},'values':[" + points + "]}";
    }

    private String answer(String file, String... series) {
        String json = "{'status':'success','data':{'resultType':'matrix','result':[" + String.join(",", series) + "]}}";
        return write(file, json.replace('\'', '"'));
    }

    @Test
    void impossibleValuesAreDroppedNotClamped() {
        AceResult result = analyze(
                headroom(), answer("a", series(UTIL, "'gpu':'0','hpc_job':'7'", 0, "20 55000 40 2147483632 NaN 30")));

        assertThat(result.gpuEfficiencyScore()).isCloseTo(0.3, within(1e-9));
        assertThat(result.samplesDropped()).isEqualTo(3);
    }

    @Test
    void aRatioIsReadAsPercentOnTheHostsWhoseValuesShowThat() {
        String ratio = UTIL + "_RATIO";
        answer("a", series(ratio, "'gpu':'0','hpc_job':'percent'", 0, "0 1 99 60"));
        answer("b", series(ratio, "'gpu':'0','hpc_job':'idle'", 0, "0 1 1 0").replace("g01", "g02"));
        answer(
                "c",
                series(ratio, "'gpu':'0','hpc_job':'ratio'", 0, "0 1 0.5 0.5").replace("g01", "g03"));
        AceResult result = analyze(headroom(), folder);

        assertThat(result.gpuEfficiencyScore()).isCloseTo((0.4 + 0.005 + 0.5) / 3, within(1e-9));
        assertThat(result.samplesDropped()).isZero();
        assertThat(result.warnings()).anyMatch(text -> text.contains(ratio) && text.contains("read as a percentage"));
    }

    @Test
    void valuesInAnotherUnitAreLeftOutWithTheirZeros() {
        String job = "'gpu':'0','hpc_job':'7'";
        String file = answer(
                "a",
                series(UTIL, job, 0, "0 0.85 0.9 1"),
                series("DCGM_FI_DEV_FB_USED", job, 0, "0 8e10 8e10 8e10"),
                series("DCGM_FI_DEV_POWER_USAGE", job, 0, "0 61000 350000 350000"));
        AceResult result = analyze(headroom(), file);

        assertThat(result.jobsUnmeasured()).isOne();
        assertThat(result.samplesDropped()).isEqualTo(12);
        assertThat(analyze(headroom().set("exporters.dcgm.metrics." + UTIL, "gpu_util ratio"), file)
                        .gpuEfficiencyScore())
                .isCloseTo(0.6875, within(1e-9));
    }

    @Test
    void anAppendOfIdleNodesDoesNotMakeTheExporterAJob() {
        String busy = answer(
                "busy",
                series(
                        UTIL,
                        "'gpu':'0','namespace':'ops','pod':'watch-x1','exported_namespace':'ml','exported_pod':'a'",
                        0,
                        "80 ".repeat(12)));
        String idle = answer(
                "idle",
                series(UTIL, "'gpu':'0','namespace':'ops','pod':'watch-y2'", 288, "0 ".repeat(12))
                        .replace("g01", "g02"));

        for (List<String> order : List.of(List.of(busy, idle), List.of(idle, busy))) {
            String store = folder.resolve("store-" + order.indexOf(idle)).toString();
            order.forEach(file -> headroom().ingest(file, store, WriteMode.APPEND));

            assertThat(analyze(headroom(), store))
                    .extracting(AceResult::jobsSubmitted, AceResult::gpuHoursAllocated)
                    .containsExactly(1L, 1.0);
            try (SparkScope scope = new SparkScope(spark())) {
                assertThat(Store.open(scope, scope.storage().path(store))
                                .samples()
                                .collect())
                        .extracting(series -> series.key().job() == null
                                ? ""
                                : series.key().job().id())
                        .containsExactlyInAnyOrder("ml/a", "");
            }
        }
    }

    @Test
    void aSliceIsItsShareOfAGpu() {
        String slice = "'gpu':'0','GPU_I_PROFILE':'3g.20gb','GPU_I_ID':'2','hpc_job':'8'";
        AceResult result = analyze(
                headroom(),
                answer(
                        "a",
                        series(UTIL, slice, 0, "0 ".repeat(12)),
                        series("DCGM_FI_PROF_GR_ENGINE_ACTIVE", slice, 0, "0.7 ".repeat(12))));

        assertThat(result.gpuEfficiencyScore()).isCloseTo(0.7, within(1e-9));
        assertThat(result.gpuHoursRequested()).isCloseTo(3 / 7.0, within(1e-9));
    }

    @Test
    void exportedPodInAnyFileMakesEveryPodAnExporter() {
        String exporter = "'pod':'metrics-x1','namespace':'monitoring',";
        String workload = exporter + "'gpu':'0','exported_namespace':'ml','exported_pod':";
        answer(
                "a",
                series(UTIL, exporter + "'gpu':'1'", 0, "0 ".repeat(24)),
                series(UTIL, "'gpu':'0','namespace':'ml','pod':'a'", 0, "80 80"));
        answer(
                "b",
                series(UTIL, workload + "'a'", 0, "80 ".repeat(12)),
                series(UTIL, workload + "'b'", 12, "20 ".repeat(12)));
        AceResult result = analyze(headroom().set("input.path", "k8s_metrics"), folder);

        assertThat(result.jobsSubmitted()).isEqualTo(2);
        assertThat(result.gpuHoursRequested()).isCloseTo(2, within(1e-9));
        assertThat(result.gpuHoursUsed()).isCloseTo(1, within(1e-9));
        assertThat(result.inputPath()).isEqualTo(InputPath.K8S_METRICS);
    }

    @Test
    void overlappingAppendsAndAnySplitEqualOneReading() {
        Random random = new Random(7);
        List<String> lines = IntStream.range(0, 1200)
                .mapToObj(i -> UTIL + "{gpu=\"" + i % 2 + "\",Hostname=\"g" + i / 2 % 2 + "\",hpc_job=\""
                        + (1 + i / 170 + i % 2) + "\"} " + random.nextInt(101) + " " + (Samples.START + i / 4 * 600)
                        + "\n")
                .toList();
        String all = write("all.prom", String.join("", lines));
        String store = folder.resolve("store").toString();
        headroom().ingest(write("late.prom", String.join("", lines.subList(500, 1200))), store, WriteMode.APPEND);
        headroom().ingest(write("early.prom", String.join("", lines.subList(0, 700))), store, WriteMode.APPEND);
        AceResult once = analyze(headroom(), all);

        assertThat(once.gpuHoursAllocated()).isCloseTo(200, within(1e-9));
        assertThat(List.of(analyze(headroom(), store), analyze(headroom().set("input.split-size", 9973), all)))
                .allSatisfy(other -> assertThat(other)
                        .usingRecursiveComparison()
                        .ignoringFields("settings")
                        .isEqualTo(once));
    }

    @Test
    void aListOfPodsDoesNotHideTheJobsOfTheSlurmInThem() {
        String pods = write(
                "pods.json",
                ("{'apiVersion':'v1','items':[{'kind':'Pod','metadata':{'name':'worker-0','namespace':'slurm'},"
                                + "'spec':{'nodeName':'g01','containers':[{'name':'slurmd','resources':{'limits':{'nvidia.com/gpu':'2'}}}]},"
                                + "'status':{'phase':'Running','startTime':'2026-03-02T07:00:00Z'}}]}")
                        .replace('\'', '"'));
        String worker = "'namespace':'slurm','pod':'worker-0','container':'slurmd',";
        String samples = answer(
                "dcgm.json",
                series(UTIL, worker + "'gpu':'0','hpc_job':'41'", 0, "80 ".repeat(12)),
                series(UTIL, worker + "'gpu':'1','hpc_job':'42'", 0, "20 ".repeat(12)));
        String store = folder.resolve("store").toString();
        headroom().ingest(samples, store, WriteMode.APPEND);
        headroom().ingest(pods, store, WriteMode.APPEND);

        assertThat(List.of(analyze(headroom().set("input.telemetry", samples), pods), analyze(headroom(), store)))
                .allSatisfy(result -> {
                    assertThat(result.jobsSubmitted()).isEqualTo(2);
                    assertThat(result.gpuHoursUsed()).isCloseTo(1, within(1e-9));
                });

        // Slurm's own records are complete, so job 42 goes.
        String sacct = "JobID|State|Start|End|Elapsed|AllocTRES\n"
                + "41|COMPLETED|2026-03-02T08:00:00|2026-03-02T09:00:00|01:00:00|gres/gpu=1\n";
        headroom().ingest(write("sacct.txt", sacct), store, WriteMode.APPEND);
        assertThat(analyze(headroom(), store).gpuHoursUsed()).isCloseTo(0.8, within(1e-9));
    }

    @Test
    void linesMayEndInCarriageReturnsAlone() {
        String labels = UTIL + "{Hostname=\"g%d\",gpu=\"0\",hpc_job=\"%<d\"}";
        write("a.prom", "# TYPE " + UTIL + " gauge\r" + lines(labels.formatted(1) + " 50 %d\r"));
        write("b.csv", "Time,\"" + labels.formatted(2).replace("\"", "\"\"") + "\"\r" + lines("%d000,50\r"));
        write("c.csv", "timestamp,Hostname,gpu,hpc_job," + UTIL + "\r" + lines("%d,g3,0,3,50\r"));
        AceResult result = analyze(headroom(), folder);

        assertThat(result.gpuHoursAllocated()).isCloseTo(3, within(1e-9));
        assertThat(result.gpuHoursUsed()).isCloseTo(1.5, within(1e-9));
    }

    /** One for each five minutes of an hour. */
    private static String lines(String withTime) {
        return IntStream.range(0, 12)
                .mapToObj(i -> withTime.formatted(Samples.START + 300L * i))
                .collect(Collectors.joining());
    }

    @Test
    void saysWhyTelemetryGivesNoJob() {
        assertRefused(answer("unlabelled", series(UTIL, "'gpu':'0'", 0, "1 2")), "names no job", "input.telemetry");
        assertRefused(answer("instant", series(UTIL, "'gpu':'0','hpc_job':'7'", 0, "1")), "no duration", "query_range");
        assertRefused(answer("empty"), "holds no samples", "query_range");
        assertRefused(answer("other", series("up", "'job':'x'", 0, "1 1")), "other metrics");
        assertRefused(write("scrape", UTIL + "{gpu=\"0\"} 5\n"), "no duration", "query_range");
    }

    @ParameterizedTest
    @CsvSource({
        "dcgm, aicr_h100.prom",
        "dcgm, aicr_instant_gpu_util.json",
        "dcgm, cncf_ericsson.prom",
        "dcgm, cncf_kops.prom",
        "dcgm, princeton_fork_mig_jobid.prom",
        "nvidia-smi, h100-mig_load.csv",
        "nvidia-smi, h100_load.csv",
        "nvidia-smi, l40s_load.csv"
    })
    void realCapturesOfOneMomentAreExplained(String kind, String file) {
        assertRefused(RealData.folder(kind).resolve(file), file, "no duration", "query_range");
    }

    private void assertRefused(Object input, String... words) {
        assertThatThrownBy(() -> analyze(headroom(), input))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(words);
    }
}
