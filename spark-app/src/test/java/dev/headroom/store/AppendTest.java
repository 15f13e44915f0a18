package dev.headroom.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.distributed.ParquetTable;
import dev.headroom.distributed.SparkScope;
import dev.headroom.model.Provenance;
import dev.headroom.model.Sample;
import dev.headroom.result.WriteMode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded clusters, exported in overlapping pieces that are appended in any order. */
class AppendTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final int HOUR = 3600;
    private static final int HOURS = 12 * 24;
    private static final long ORIGIN = Instant.parse("2026-02-23T00:00:00Z").getEpochSecond();

    /** From hour to hour, on one GPU of a host or on both. */
    private record Booking(
            int id, String host, List<Integer> gpus, int start, int end, boolean labelled, boolean recorded) {}

    /** Jobs reuse ids, share nodes, have labels or none, and a few are in no record. */
    private static List<Booking> cluster(Random random) {
        List<Booking> jobs = new ArrayList<>();
        for (String host : List.of("g1", "g2", "g3")) {
            for (int start = random.nextInt(5); start < HOURS; ) {
                int end = Math.min(HOURS, start + 1 + random.nextInt(random.nextBoolean() ? 8 : 70));
                for (List<Integer> gpus :
                        random.nextBoolean() ? List.of(List.of(0, 1)) : List.of(List.of(0), List.of(1))) {
                    int id = start > HOURS / 2 && random.nextInt(8) == 0 ? 1 + random.nextInt(3) : jobs.size() + 1;
                    jobs.add(new Booking(id, host, gpus, start, end, !host.equals("g3"), random.nextInt(12) > 0));
                }
                start = end + random.nextInt(3);
            }
        }
        return jobs;
    }

    private static String time(int hour) {
        return Long.toString(ORIGIN + (long) HOUR * hour);
    }

    /** As sacct shows the hours at their end. */
    private String records(String name, List<Booking> jobs, int from, int to) {
        StringBuilder text = new StringBuilder("JobID|JobIDRaw|State|Submit|Start|End|ElapsedRaw|NodeList|AllocTRES\n");
        jobs.stream()
                .filter(job -> job.recorded() && job.start() < to && job.end() > from)
                .forEach(job -> text.append(String.join(
                        "|",
                        "" + job.id(),
                        "" + job.id(),
                        job.end() > to ? "RUNNING" : "COMPLETED",
                        time(job.start()),
                        time(job.start()),
                        job.end() > to ? "Unknown" : time(job.end()),
                        "" + HOUR * (Math.min(to, job.end()) - job.start()),
                        job.host(),
                        "node=1,gres/gpu=" + job.gpus().size() + "\n")));
        return write(name, text.toString());
    }

    private String samples(String name, List<Booking> jobs, int from, int to) {
        StringBuilder text =
                new StringBuilder("timestamp,Hostname,gpu,hpc_job,DCGM_FI_DEV_GPU_UTIL,DCGM_FI_DEV_POWER_USAGE\n");
        for (Booking job : jobs) {
            for (int hour = Math.max(from, job.start()); hour < Math.min(to, job.end()); hour++) {
                for (int gpu : job.gpus()) {
                    int percent = (job.id() * 37 + hour * 11 + gpu * 53) % 101;
                    text.append(String.join(
                            ",",
                            time(hour),
                            job.host(),
                            "" + gpu,
                            job.labelled() ? "" + job.id() : "",
                            "" + percent,
                            100 + percent + "\n"));
                }
            }
        }
        return write(name, text.toString());
    }

    private static List<String> content(SparkScope scope, String store) {
        Store tables = Store.open(scope, scope.storage().path(store));
        Provenance provenance = tables.provenance();
        return Stream.of(
                        tables.jobs().collect(),
                        tables.attempts().collect(),
                        tables.samples().flatMap(Sample.class, Sample::unpack).collect(),
                        provenance.joinWarnings(),
                        List.of(provenance.reconciliation()))
                .flatMap(List::stream)
                .map(Object::toString)
                .sorted()
                .toList();
    }

    private static void assertSame(List<String> found, List<String> wanted) {
        assertThat(found.stream()
                        .filter(Predicate.not(new HashSet<>(wanted)::contains))
                        .limit(3))
                .containsExactlyElementsOf(wanted.stream()
                        .filter(Predicate.not(new HashSet<>(found)::contains))
                        .limit(3)
                        .toList());
        assertThat(found).hasSameSizeAs(wanted);
    }

    static IntStream seeds() {
        return IntStream.rangeClosed(1, Integer.getInteger("headroom.seeds", 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void appendsInAnyOrderGiveWhatOneIngestWould(int seed) {
        Random random = new Random(seed);
        List<Booking> jobs = cluster(random);
        int first = 30 + random.nextInt(HOURS / 3);
        int second = first + 30 + random.nextInt(HOURS / 3);
        int overlap = random.nextInt(10);
        List<List<String>> pieces = new ArrayList<>(List.of(
                List.of(records("a.txt", jobs, 0, first), samples("a.csv", jobs, 0, first + overlap)),
                List.of(records("b.txt", jobs, first - overlap, second)),
                List.of(samples("b.csv", jobs, first, second)),
                List.of(records("c.txt", jobs, second, HOURS), samples("c.csv", jobs, second - overlap, HOURS))));
        Collections.shuffle(seed % 2 == 0 ? pieces : pieces.subList(1, pieces.size()), random);
        String appended = folder.resolve("appended").toString();
        String whole = folder.resolve("whole").toString();

        pieces.forEach(piece -> headroom().ingest(piece, appended, WriteMode.APPEND));
        headroom().ingest(pieces.stream().flatMap(List::stream).toList(), whole, WriteMode.CREATE);

        try (SparkScope scope = new SparkScope(spark())) {
            assertSame(content(scope, appended), content(scope, whole));
        }
    }

    @Test
    void anAppendLeavesOldDaysAloneAndJobSamplesGiveTheJobsMeans() throws IOException {
        List<Booking> jobs = cluster(new Random(5));
        String store = folder.resolve("store").toString();
        int last = HOURS - 24;
        headroom()
                .ingest(
                        List.of(records("a.txt", jobs, 0, last), samples("a.csv", jobs, 0, last)),
                        store,
                        WriteMode.CREATE);
        SparkScope scope = new SparkScope(spark());
        Manifest before = Store.open(scope, scope.storage().path(store)).manifest();
        Map<java.nio.file.Path, byte[]> february = new HashMap<>();
        for (ParquetTable.Part part : before.samplesOn(Set.of("2026-02-23"))) {
            java.nio.file.Path file = java.nio.file.Path.of(store, part.path());
            february.put(file, Files.readAllBytes(file));
            Files.write(file, new byte[(int) part.bytes()]);
        }

        headroom()
                .ingest(
                        List.of(records("b.txt", jobs, last, HOURS), samples("b.csv", jobs, last, HOURS)),
                        store,
                        WriteMode.APPEND);

        assertThat(february)
                .as("samples that would have failed the append, had it read them")
                .isNotEmpty();
        for (Map.Entry<java.nio.file.Path, byte[]> file : february.entrySet()) {
            Files.write(file.getKey(), file.getValue());
        }
        Manifest after = Store.open(scope, scope.storage().path(store)).manifest();
        assertThat(after.parts(Manifest.JOIN_NOTES)).containsAnyElementsOf(before.parts(Manifest.JOIN_NOTES));
        try (Trace trace = headroom().read(store)) {
            trace.createViews("");
            List<Row> means = spark().sql("""
                    select j.utilization, s.weighted, s.plain, s.watts, int(job_id) from (select * from jobs where basis = 'mean') j full join
                      (select cluster, job_id, occurrence, sum(gpu_hours * utilization) / sum(gpu_hours) weighted,
                         avg(value) filter (where metric = 'gpu_util') plain, avg(value) filter (where metric = 'power_watts') watts
                       from job_samples group by all) s using (cluster, job_id, occurrence)""").collectAsList();
            assertThat(means).hasSizeGreaterThan(20).allSatisfy(row -> {
                assertThat(row.getDouble(1)).isCloseTo(row.getDouble(0), within(1e-9));
                // The first ids are reused, even side by side, so that their samples weigh differently.
                if (row.getInt(4) > 3) {
                    assertThat(row.getDouble(2)).isCloseTo(row.getDouble(0), within(1e-9));
                    assertThat(row.getDouble(3)).isCloseTo(100 + 100 * row.getDouble(0), within(1e-6));
                }
            });
        }
    }

    @Test
    void dailyFilesAreMergedAsTheyAddUp() {
        List<ParquetTable.Part> files = new ArrayList<>();
        long rewritten = 0;
        for (int day = 1; day <= 365; day++) {
            List<ParquetTable.Part> due = Compaction.due(files, 1_000_000);
            files.removeAll(due);
            rewritten += Compaction.rows(due);
            String name = StoreFolder.pathPrefix("jobs", StoreFolder.newRun(day)) + UUID.randomUUID() + ".parquet";
            files.add(new ParquetTable.Part(name, 1, 100 + Compaction.rows(due)));
            assertThat(files).hasSizeLessThan(12);
        }
        assertThat(rewritten).isLessThan(10 * Compaction.rows(files));
    }
}
