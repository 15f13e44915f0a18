package dev.headroom.analysis.assessment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.Schemas;
import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.core.Text;
import dev.headroom.report.AssessmentSummary;
import dev.headroom.report.ComparisonSummary;
import dev.headroom.result.Assessment;
import dev.headroom.result.Bill;
import dev.headroom.result.Comparison;
import dev.headroom.result.FleetOrigin;
import dev.headroom.result.FleetUse;
import dev.headroom.result.PoolUse;
import dev.headroom.result.WriteMode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Three days of a cluster with two H100s, which jobs queue for, and four L4s on two nodes, of which one never has a job.
 */
class PoolsTest extends SparkTest {
    private static final long serialVersionUID = 1L;

    private static final long ORIGIN = Instant.parse("2026-03-02T00:00:00Z").getEpochSecond();
    private static final String SITE = """
            prices.currency = EUR
            hardware.gpus = [
              { model = H100, count = 2, pool = "<b>big", partitions = [train, long], per-gpu-hour = 3.333 }
              { model = L4, count = 4, per-gpu-hour = 0.5 }
            ]
            """;

    private final StringBuilder sacct = new StringBuilder(
            "JobID|JobIDRaw|User|Account|Partition|State|Submit|Start|End|ElapsedRaw|NodeList|AllocTRES|JobName\n");
    private final List<String> series = new ArrayList<>();

    private void job(
            int id,
            String account,
            String partition,
            String host,
            int gpus,
            int submit,
            int start,
            int end,
            int percent) {
        sacct.append("%d|%d|ann|%s|%s|COMPLETED|%d|%d|%d|%d|%s|gres/gpu=%d|work\n"
                .formatted(
                        id,
                        id,
                        account,
                        partition,
                        ORIGIN + 3600L * submit,
                        ORIGIN + 3600L * start,
                        ORIGIN + 3600L * end,
                        3600 * (end - start),
                        host,
                        gpus));
        for (int gpu = 0; gpu < gpus; gpu++) {
            sample(host, gpu, ",\"hpc_job\":\"" + id + "\"", start, end, percent);
        }
    }

    private void sample(String host, int gpu, String label, int start, int end, int percent) {
        series.add(
                "{\"metric\":{\"__name__\":\"DCGM_FI_DEV_GPU_UTIL\",\"Hostname\":\"%s\",\"gpu\":\"%d\",\"modelName\":\"NVIDIA %s\"%s},\"values\":[%s]}"
                        .formatted(
                                host,
                                gpu,
                                host.startsWith("h") ? "H100" : "L4",
                                label,
                                IntStream.range(4 * start, 4 * end)
                                        .mapToObj(step -> "[" + (ORIGIN + 900L * step) + ",\"" + percent + "\"]")
                                        .collect(Collectors.joining(","))));
    }

    private Trace cluster() {
        job(1, "nlp", "train", "h1", 2, 0, 0, 24, 90);
        job(2, "nlp", "long", "h1", 2, 0, 24, 48, 20);
        job(3, "art", "train", "h1", 2, 24, 48, 72, 90);
        job(4, "art", "small", "light1", 1, 0, 0, 72, 50);
        sample("light1", 1, "", 0, 72, 0);
        sample("light2", 0, "", 0, 72, 0);
        sample("light2", 1, "", 0, 72, 0);
        String dcgm = write(
                "dcgm.json",
                "{\"status\":\"success\",\"data\":{\"resultType\":\"matrix\",\"result\":[" + String.join(",", series)
                        + "]}}");
        String store = folder.resolve("store").toString();
        headroom()
                .set("input.telemetry", List.of(dcgm))
                .ingest(write("sacct.txt", sacct.toString()), store, WriteMode.OVERWRITE);
        return headroom().read(store);
    }

    private static List<String> hours(Assessment assessment) {
        return assessment.pools().stream()
                .map(pool -> Stream.of(pool.gpuHoursInstalled(), pool.gpuHoursAllocated(), pool.gpuHoursUsed())
                        .map(hours -> hours == null ? "?" : Text.number(hours))
                        .collect(Collectors.joining(" ", pool.name() + " ", "")))
                .toList();
    }

    @Test
    void eachPoolHasItsHoursItsFindingsAndItsPrice() throws IOException {
        try (Trace trace = cluster()) {
            String site = write("site.conf", SITE);
            Assessment whole = trace.assess(folder.resolve("out").toString(), site, null);

            assertThat(Schemas.violations("assessment", whole.toJson())).isEmpty();
            assertThat(hours(whole)).containsExactly("<b>big 144 144 96", "L4 288 72 36");
            assertThat(whole.fleet().total().gpuHoursUnallocated()).isEqualTo(216);
            assertThat(whole.fleet().total().unallocatedCost()).isEqualTo(108);
            assertThat(whole.energy().waste().money()).isCloseTo(48 * 3.333 + 36 * 0.5, within(1e-6));
            assertThat(whole.warnings()).isEmpty();
            assertThat(whole.fleet().emptyNodes())
                    .isEqualTo(new FleetUse.EmptyNodes(1, 2, 144, List.of("light2"), List.of("L4")));
            assertThat(whole.fleet().imbalances()).singleElement().satisfies(found -> {
                assertThat(List.of(found.fullPool(), found.freePool(), found.meanWaitSeconds(), found.gpusFree()))
                        .containsExactly("<b>big", "L4", 16 * 3600.0, 3.0);
                assertThat(found.jobs()).extracting(FleetUse.MovableJob::jobId).containsExactly("2");
            });
            assertThat(whole.bill().accounts())
                    .extracting(Bill.Line::account, Bill.Line::cost)
                    .containsExactly(tuple("nlp", 319.97), tuple("art", 195.98));
            assertThat(Files.readString(folder.resolve("out/chargeback.csv")))
                    .contains(",159.98,", ",<b>big,H100,3.333", ",L4,L4,0.5");
            assertThat(Files.readString(folder.resolve("out/report.html")))
                    .contains(
                            "Of 432 GPU-hours installed, jobs held 50.0% and used 30.6%.",
                            "&lt;b&gt;big", "1 node with 2 GPUs stood empty", "EUR 515.95")
                    .doesNotContain("<b>big");

            Trace secondDay = trace.set("select.from", "2026-03-03").set("select.to", "2026-03-04");
            assertThat(hours(secondDay.assess(null, site, null))).containsExactly("<b>big 48 48 9.6", "L4 96 24 12");
            assertThat(hours(trace.set("select.accounts", "nlp").assess(null, site, null)))
                    .containsExactly("<b>big ? 96 52.8");
            assertThat(trace.set("privacy.pseudonymise", true)
                            .assess(null, site, null)
                            .toJson())
                    .doesNotContain("light2", "nlp", "\"ann\"");
        }
    }

    @Test
    void withoutASiteFileThePoolsAreInferredAndSaySo() {
        try (Trace trace = cluster()) {
            Assessment assessment = trace.assess();

            assertThat(hours(assessment)).containsExactly("long+train 144 144 96", "small 288 72 36");
            assertThat(assessment.pools()).extracting(PoolUse::sizeOrigin).containsOnly(FleetOrigin.TELEMETRY);
            assertThat(AssessmentSummary.of(assessment)).contains("Of 432 GPU-hours installed (inferred)");
            assertThat(hours(trace.set("fleet.one-pool", true).assess())).containsExactly("all 432 216 132");
        }
    }

    @Test
    void jobsInNoPoolAndPoolsWithoutAPriceStayInTheTotalsAndAreNamed() {
        try (Trace trace = cluster()) {
            Assessment assessment = trace.assess(
                    null,
                    write(
                            "site.conf",
                            SITE.replace(", long", "")
                                    .replace(", per-gpu-hour = 0.5", "")
                                    .replace("count = 2", "count = 1")),
                    null);

            assertThat(assessment.fleet().inNoPool().gpuHoursAllocated()).isEqualTo(48);
            assertThat(assessment.bill().total())
                    .extracting(Bill.Line::gpuHoursHeld, Bill.Line::gpuHoursUnpriced)
                    .containsExactly(216.0, 120.0);
            assertThat(String.join("\n", assessment.warnings()))
                    .contains(
                            "No pool has 1 job with 48 GPU-hours (in 'long')",
                            "GPU-hours of 1 pool ('L4')",
                            "than the site file lists: 2 of 1",
                            "in the pool '<b>big'");
        }
    }

    @Test
    void aClusterThatStandsEmptyAtAWindowsEdgeIsStillInstalled() {
        job(1, "nlp", "train", "h1", 2, 0, 0, 10, 90);
        job(2, "nlp", "train", "h1", 2, 30, 30, 40, 90);
        job(3, "nlp", "train", "h1", 1, 50, 50, 60, 90);
        try (Trace trace = headroom().read(write("sacct.txt", sacct.toString()))) {
            Assessment day = trace.set("select.from", "2026-03-03")
                    .set("select.to", "2026-03-04")
                    .assess();

            assertThat(hours(day)).containsExactly("train 48 20 ?");
            assertThat(day.pools().get(0).sizeOrigin()).isEqualTo(FleetOrigin.RECORDS);
        }
    }

    @Test
    void aComparisonPricesEachJobByItsPool() {
        try (Trace trace = cluster()) {
            Comparison comparison = trace.set("fleet.site", write("site.conf", SITE))
                    .set("compare.by", "period")
                    .set("compare.before", "..2026-03-04T12:00")
                    .set("compare.after", "2026-03-04T12:00..")
                    .compare();

            assertThat(Schemas.violations("comparison", comparison.toJson())).isEmpty();
            assertThat(comparison.overall().before().costPerJob()).isCloseTo(48 * 3.333, within(1e-9));
            assertThat(comparison.overall().after().costPerJob()).isCloseTo((48 * 3.333 + 36) / 2, within(1e-9));
            assertThat(ComparisonSummary.of(comparison)).contains("EUR/job");
        }
    }

    @Test
    void aStoreOfAnEarlierReleaseHasPools() {
        try (Trace trace = headroom().read("src/test/resources/released/store-2")) {
            Assessment assessment = trace.assess();

            assertThat(assessment.pools())
                    .isNotEmpty()
                    .allMatch(pool -> pool.sizeOrigin().inferred());
            assertThat(assessment.pools().stream()
                            .mapToDouble(PoolUse::gpuHoursAllocated)
                            .sum())
                    .isCloseTo(27, within(0.001));
        }
    }
}
