package dev.headroom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.core.Json;
import dev.headroom.distributed.SparkScope;
import dev.headroom.grid.study.SteadyJobs;
import dev.headroom.ingest.join.LastIngest;
import dev.headroom.result.AceResult;
import dev.headroom.result.FlexResult;
import dev.headroom.result.InputPath;
import dev.headroom.result.Simulation;
import dev.headroom.result.WriteMode;
import dev.headroom.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** What is in the resources' {@code released} folder was written once, and is never written again: every release must open it. */
class ReleasedFormatsTest extends SparkTest {
    private static final Path RELEASED = Path.of("src/test/resources/released");

    @Test
    void aStoreOfFormatOneOpensWholeAndTakesAnAppend() throws IOException {
        Path store = folder.resolve("store");
        FileUtils.copyDirectory(RELEASED.resolve("store-1").toFile(), store.toFile());
        AceResult stored = analyze(headroom(), store);
        assertThat(stored)
                .extracting(
                        AceResult::jobsSubmitted,
                        AceResult::gpuHoursAllocated,
                        AceResult::inputPath,
                        AceResult::rowsRejected)
                .containsExactly(1L, 2.0, InputPath.DCGM, 0L);
        assertThat(stored.gpuEfficiencyScore()).isCloseTo(0.3, within(1e-9));

        String added =
                write("jobs.csv", "job_id,requested_gpus,used_gpus,duration_minutes,state\n9,1,0.9,60,COMPLETED\n");
        try (Trace before = headroom().read(store.toString())) {
            List<Row> samples = before.samples().collectAsList();
            assertThat(before.jobs().where("utilization > 0").collectAsList()).hasSize(1);

            headroom().ingest(added, store.toString(), WriteMode.APPEND);

            assertThat(before.analyze().jobsSubmitted())
                    .as("an open trace lives on")
                    .isOne();
            try (Trace after = headroom().read(store.toString())) {
                assertThat(after.samples().collectAsList()).hasSize(24).containsExactlyInAnyOrderElementsOf(samples);
            }
        }
        assertThat(spark().read().parquet(store + "/run-*/jobs/*.parquet").count())
                .as("the pattern of format 1 finds each job once")
                .isEqualTo(2);

        assertThat(analyze(headroom(), store).gpuEfficiencyScore())
                .as("the stored samples are joined again")
                .isCloseTo(0.6, within(1e-9));
    }

    @Test
    void aStoreOfFormatTwoOpensWholeAndTakesAnAppend() throws IOException {
        Path store = folder.resolve("store");
        FileUtils.copyDirectory(RELEASED.resolve("store-2").toFile(), store.toFile());
        AceResult stored = analyze(headroom(), store);
        assertThat(stored)
                .extracting(AceResult::jobsSubmitted, AceResult::rowsRejected)
                .containsExactly(5L, 1L);
        assertThat(stored.gpuHoursAllocated()).isCloseTo(27, within(0.001));

        try (Trace before = headroom().read(store.toString())) {
            List<Row> samples = before.samples().collectAsList();
            String added =
                    write("jobs.csv", "job_id,requested_gpus,used_gpus,duration_minutes,state\n9,1,0.9,60,COMPLETED\n");
            headroom().ingest(added, store.toString(), WriteMode.APPEND);
            try (Trace after = headroom().read(store.toString())) {
                assertThat(after.samples().collectAsList()).isNotEmpty().containsExactlyInAnyOrderElementsOf(samples);
                assertThat(after.rejects().count()).isOne();
                assertThat(after.analyze().gpuHoursUsed()).isCloseTo(stored.gpuHoursUsed() + 0.9, within(0.001));
            }
        }
    }

    /** It holds the cases chargeback-use-across-month-end and exporter-slurm-job-local-index. */
    @Test
    void aStoreOfFormatTwoGainsUseOverTimeAndItsJobsOwnGpusFromItsSamples() throws IOException {
        Path store = folder.resolve("store");
        FileUtils.copyDirectory(RELEASED.resolve("store-2-series").toFile(), store.toFile());
        String added =
                write("jobs.csv", "job_id,requested_gpus,used_gpus,duration_minutes,state\n9,1,0.9,60,COMPLETED\n");

        for (boolean appended : new boolean[] {false, true}) {
            if (appended) {
                headroom().ingest(added, store.toString(), WriteMode.APPEND);
            }
            try (Trace trace = headroom().read(store.toString())) {
                AceResult march = trace.set("select.to", "2026-04").analyze();
                AceResult april = trace.set("select.from", "2026-04").analyze();

                assertThat(march.gpuHoursUsed()).isCloseTo(9 + 2.4, within(1e-9));
                assertThat(march.reconciliation().gpuHoursSeen()).isCloseTo(9 + 2.4, within(1e-9));
                assertThat(List.of(april.gpuHoursAllocated(), april.gpuHoursUsed()))
                        .containsExactly(10.0, 0.0);
                assertThat(trace.samples().where("gpu = '602#0'").count()).isPositive();
            }
        }
    }

    /** The routine and validate read a store in this way, without a {@link Trace}. */
    @Test
    void aStoreOfFormatTwoIsJoinedAgainForEveryReader() {
        try (SparkScope scope = new SparkScope(spark())) {
            Store store = Store.open(
                    scope,
                    scope.storage()
                            .path(RELEASED.resolve("store-2-series")
                                    .toAbsolutePath()
                                    .toString()));
            assertThat(Stream.of(store, LastIngest.tables(store))
                            .map(tables -> tables.jobs()
                                    .filter(job -> job.jobId().equals("602"))
                                    .collect()
                                    .get(0)
                                    .utilization()))
                    .satisfiesExactly(
                            stored -> assertThat(stored).isCloseTo(0.2, within(1e-9)),
                            joined -> assertThat(joined).isCloseTo(0.8, within(1e-9)));
        }
    }

    @Test
    void aStoreOfFormatOneKeepsItsHashAndItsPseudonyms() {
        try (Trace trace = headroom().read(RELEASED.resolve("store-1").toString())) {
            assertThat(trace.assess().inputSha256())
                    .isEqualTo("44c2a6b2ba61bb98c55aeb2d998d7df233d10921abf65b795b19544d3416e6c4");
            assertThat(trace.set("privacy.pseudonymise", true).assess().toJson())
                    .contains("51364d6ef2c9b162cf8363707b1a10036d9a061ed8d71c29f9260fb391c9e421")
                    .contains("user-sre97sstcn", "app-yd1yernxql", "job-7p7ti4sql2");
        }
    }

    @Test
    void aCollectorsPackageOfFormatOneOpensWhole() {
        AceResult ace = analyze(headroom(), RELEASED.resolve("package-1"));

        assertThat(ace.sources()).containsExactly("claw", "sacct", "kubernetes");
        assertThat(ace.gpuEfficiencyScore()).as("one GPU at 60%, one at 20%").isCloseTo(0.4, within(0.01));
        assertThat(ace.gpuHoursAllocated())
                .as("a job's two GPUs and a pod's one, for an hour")
                .isCloseTo(3, within(0.001));
        assertThat(ace.rowsRejected() + ace.samplesDropped()).isZero();
    }

    @Test
    void aStudyOfFormatOneCanBeShownInAnAssessment() throws IOException {
        Path study = RELEASED.resolve("flex-1.json");
        try (Trace trace = headroom()
                .read(write("jobs.csv", new SteadyJobs().every("north", 12, 36).toString()))) {
            FlexResult shown = trace.assess(null, null, study.toString()).flexibility();

            // Later releases may add fields, which the file has no say on.
            JsonNode stored = Json.mapper().readTree(study.toFile()).at("/studies/0");
            assertHolds(Json.mapper().readTree(shown.toJson()).at("/studies/0"), stored);
        }
    }

    @Test
    void aSimulationOfFormatOneCanBeShownInAnAssessment() throws IOException {
        Path file = RELEASED.resolve("simulation-1.json");
        ObjectNode stored = (ObjectNode) Json.mapper().readTree(file.toFile());
        assertThat(Schemas.violations("simulation", stored.toString())).isEmpty();
        try (Trace trace = headroom()
                .read(write("jobs.csv", new SteadyJobs().every("north", 12, 36).toString()))) {
            Simulation shown = trace.assess(folder.resolve("out").toString(), null, null, file.toString())
                    .simulation();

            assertHolds(Json.mapper().readTree(shown.toJson()), stored.retain("offer", "baseline", "what_ifs"));
            assertThat(shown.offer().holds()).isTrue();
            assertThat(folder.resolve("out/report.html")).content().contains("The cluster can offer");
        }
    }

    @Test
    void aHistoryOfNoticesOfFormatOneHoldsBackRepeatsAndItsWaitingNoticeStays() throws IOException {
        Path released = RELEASED.resolve("notices-1");
        Path outbox = folder.resolve("outbox");
        FileUtils.copyDirectory(released.resolve("outbox").toFile(), outbox.toFile());
        try (Trace trace = headroom()
                .set("notices.only-idle", true)
                .read(List.of(released + "/sacct.txt", released + "/dcgm.csv"))) {
            assertThat(trace.set("notices.quiet-for", "36500d")
                            .notices(outbox.toString())
                            .heldBack())
                    .isOne();
            assertThat(trace.notices(outbox.toString()).files()).hasSize(1);
        }
        assertThat(outbox.resolve("ann.eml")).hasSameBinaryContentAs(released.resolve("outbox/ann.eml"));
    }

    @Test
    void aListOfIdleJobsOfFormatOneKeepsItsFields() throws IOException {
        Path released = RELEASED.resolve("notices-1");
        ObjectNode stored = (ObjectNode)
                Json.mapper().readTree(released.resolve("idle.json").toFile());
        assertThat(Schemas.violations("idle", stored.toString())).isEmpty();
        try (Trace trace = headroom().read(List.of(released + "/sacct.txt", released + "/dcgm.csv"))) {
            assertHolds(
                    Json.mapper().readTree(trace.idle(null, Instant.now()).toJson()),
                    stored.remove(List.of("warnings", "data_age_hours")));
        }
    }

    private static void assertHolds(JsonNode found, JsonNode stored) {
        if (stored.isObject()) {
            stored.fieldNames().forEachRemaining(name -> assertHolds(found.path(name), stored.get(name)));
        } else if (stored.isArray()) {
            assertThat(found.size()).isEqualTo(stored.size());
            IntStream.range(0, stored.size()).forEach(i -> assertHolds(found.get(i), stored.get(i)));
        } else {
            assertThat(found).isEqualTo(stored);
        }
    }
}
