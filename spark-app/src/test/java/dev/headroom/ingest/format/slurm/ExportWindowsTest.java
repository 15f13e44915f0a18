package dev.headroom.ingest.format.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.core.Settings;
import dev.headroom.ingest.files.Parsed;
import dev.headroom.ingest.join.Assembled;
import dev.headroom.model.Attempt;
import dev.headroom.model.ExportWindow;
import dev.headroom.model.Ingestion;
import dev.headroom.model.Provenance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an export's window, and a database that missed something, do to the figures. */
class ExportWindowsTest {
    private static final String HEADER = "JobID|State|Submit|Start|End|ElapsedRaw|AllocTRES|TRESUsageInTot\n";
    private static final long HOUR = 3600;
    private static final long DAY = 24 * HOUR;
    /** 2026-03-01T00:00Z. */
    private static final long MARCH = 1_772_323_200;

    private record Row(String id, long start, long end, String usage) {
        /** As sacct prints it at {@code now}. */
        String text(long now) {
            boolean over = end <= now;
            return String.join(
                            "|",
                            id,
                            over ? "COMPLETED" : "RUNNING",
                            "" + start,
                            "" + start,
                            over ? "" + end : "Unknown",
                            "" + (Math.min(end, now) - start),
                            "gres/gpu=1",
                            over ? usage : "")
                    + "\n";
        }
    }

    private static String export(List<Row> rows, long from, long to, long now) {
        return rows.stream()
                .filter(row -> row.start() <= to && row.end() >= from)
                .map(row -> row.text(now))
                .collect(Collectors.joining("", HEADER, ""));
    }

    /** Steps of so many hours each, one after the other; the job then idles to its end. */
    private static List<Row> job(long start, int hours, int stepHours, int... peaks) {
        long end = start + hours * HOUR;
        List<Row> rows = new ArrayList<>(
                List.of(new Row("7", start, end, ""), new Row("7.batch", start, end, "gres/gpuutil=0")));
        for (int step = 0; step < peaks.length; step++) {
            long from = start + step * stepHours * HOUR;
            rows.add(new Row("7." + step, from, from + stepHours * HOUR, "gres/gpuutil=" + peaks[step]));
        }
        return rows;
    }

    private static Double bound(String... exports) {
        Assembled store = Assembled.EMPTY;
        for (String export : exports) {
            store = store.append(Export.of(export).sound());
        }
        assertThat(store.jobs()).hasSize(1);
        return store.jobs().get(0).utilization();
    }

    @Test
    void oneExportNeverGivesLessThanAllTheStepsDo() {
        List<Row> rows = job(MARCH - 15 * HOUR, 30, 10, 90, 90, 90);
        String february = export(rows, 0, MARCH, Long.MAX_VALUE);
        String march = export(rows, MARCH, Long.MAX_VALUE, Long.MAX_VALUE);
        assertThat(bound(march)).isNull();
        assertThat(Export.of(march).warnings()).anyMatch(warning -> warning.contains("beyond their export"));
        assertThat(bound(february)).isCloseTo((18 + 10) / 30.0, within(1e-12));
        assertThat(bound(march, february)).isCloseTo(0.9, within(1e-12));
        assertThat(bound(february + march)).isCloseTo(0.9, within(1e-12));
    }

    @Test
    void aJobWhoseStepsAllEndedBeforeTheWindowWasNotIdle() {
        List<Row> rows = job(MARCH - 15 * HOUR, 20, 5, 80, 80);
        String march = export(rows, MARCH, Long.MAX_VALUE, Long.MAX_VALUE);
        assertThat(bound(march)).isEqualTo(0.75);
        assertThat(bound(march, export(rows, 0, MARCH, MARCH))).isCloseTo(0.4, within(1e-12));
    }

    @Test
    void exportsCutAnywhereAndAppendedInAnyOrderGiveTheWholeBound() {
        Random random = new Random(12);
        for (int trial = 0; trial < 100; trial++) {
            int[] peaks = random.ints(random.nextInt(1, 8), 0, 101).toArray();
            int stepHours = random.nextInt(1, 30);
            int hours = peaks.length * stepHours;
            long start = MARCH + random.nextLong(DAY);
            List<Row> rows = job(start, hours, stepHours, peaks);
            boolean madeAtOnce = random.nextBoolean();
            List<String> exports = new ArrayList<>();
            for (long from = start - 1; from < start + hours * HOUR; ) {
                long to = from + random.nextLong(HOUR, 3 * DAY);
                exports.add(export(rows, from, to, madeAtOnce ? Long.MAX_VALUE : to));
                from = to;
            }
            Collections.shuffle(exports, random);
            assertThat(bound(exports.toArray(String[]::new)))
                    .as("%s", exports)
                    .isCloseTo(Arrays.stream(peaks).average().orElseThrow() / 100, within(1e-9));
        }
    }

    @Test
    void aComponentOfAHeterogeneousJobMayLackStepsOfTheOthers() {
        assertThat(bound(HEADER
                        + "7+1|COMPLETED|9|9|109|100|gres/gpu=1|\n7+1.3|COMPLETED|9|9|109|100||gres/gpuutil=40\n"))
                .isEqualTo(0.4);
    }

    private static List<String> gaps(String... exports) {
        List<ExportWindow> windows = new ArrayList<>();
        for (String export : exports) {
            ExportDiagnosis findings = new ExportDiagnosis();
            Export.of(export).parsed().records().forEach(findings::add);
            windows.addAll(findings.windows());
        }
        return Parsed.texts(new Provenance(
                        List.of(new Ingestion(
                                List.of(), List.of(), Map.of(), null, false, false, List.of(), null, windows, null)),
                        List.of())
                .warnings());
    }

    @Test
    void aGapShowsThoughLongJobsRunThroughIt() {
        List<Row> rows = LongStream.range(0, 30 * 24)
                .mapToObj(hour ->
                        new Row("" + hour, MARCH + hour * HOUR, MARCH + (hour + (hour % 5 == 0 ? 90 : 1)) * HOUR, ""))
                .toList();
        String first = export(rows, MARCH, MARCH + 10 * DAY, Long.MAX_VALUE);
        String middle = export(rows, MARCH + 10 * DAY, MARCH + 13 * DAY, Long.MAX_VALUE);
        String last = export(rows, MARCH + 13 * DAY, MARCH + 30 * DAY, Long.MAX_VALUE);
        assertThat(gaps(last, first)).singleElement().asString().contains("2026-03-11 to 2026-03-13");
        assertThat(gaps(last, first, middle)).isEmpty();
    }

    @Test
    void aQuietClusterHasNoGaps() {
        List<Row> rows = LongStream.range(0, 30)
                .mapToObj(job -> new Row("" + job, MARCH + job * 2 * DAY, MARCH + job * 2 * DAY + HOUR, ""))
                .toList();
        long cut = MARCH + 31 * DAY;
        assertThat(gaps(export(rows, 0, cut, Long.MAX_VALUE), export(rows, cut, Long.MAX_VALUE, Long.MAX_VALUE)))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            RUNNING,   12:00:00,  23,    true,
            RUNNING,   00:10:00,  5,     true,
            RUNNING,   12:00:00,  25,    false, Runaway
            SUSPENDED, 12:00:00,  900,   false, Runaway
            RUNNING,   UNLIMITED, 900,   true,  no limit
            RUNNING,   UNLIMITED, 19000, false, Runaway
            COMPLETED, 12:00:00,  900,   true,
            """)
    void aRunawayIsNamedAndAddsNoHours(String state, String limit, int hours, boolean counts, String warning) {
        Export export = Export.of("JobID|State|Start|ElapsedRaw|Timelimit|AllocTRES\n170493|%s|%s|%s|%s|gres/gpu=2\n"
                .formatted(state, MARCH, hours * HOUR, limit));
        assertThat(export.only().runSeconds()).isEqualTo(counts ? Double.valueOf(hours * 3600.0) : null);
        assertThat(export.warnings().stream().filter(text -> text.contains("170493")))
                .hasSize(warning == null ? 0 : 1)
                .allMatch(text -> text.contains(warning))
                .allMatch(text -> text.contains("runawayjobs"));
    }

    @Test
    void suspensionIsStatedOrLeftOverFromTheSpan() {
        Attempt running = Export.of("JobID|State|Start|End|Elapsed|Suspended|AllocTRES\n"
                        + "1|RUNNING|1000|Unknown|01:00:00|02:00:00|gres/gpu=1\n")
                .only();
        assertThat(running.lastSeen().getEpochSecond()).isEqualTo(1000 + 3 * HOUR);
        assertThat(Export.of(
                                HEADER
                                        + "1|COMPLETED|1|1000|9000|3000|gres/gpu=1|\n2|COMPLETED|1|1000|4001|3000|gres/gpu=1|\n")
                        .sound())
                .extracting(Attempt::suspendedSeconds)
                .containsExactly(5000.0, null);
        assertThat(Export.of("""
                        {"jobs": [{"job_id": 1, "state": {"current": "RUNNING"}, "tres": {},
                         "time": {"start": 1000, "end": 0, "elapsed": 60, "suspended": 90061}}]}""").only().suspendedSeconds()).isEqualTo(90_061);
    }

    @ParameterizedTest
    @CsvSource({"mi250, true", "amd_instinct_mi300x, true", "a100, false", "gemini20, false"})
    void saysThatAmdsPeaksAreAnotherMeasure(String type, boolean amd) {
        assertThat(Export.of(HEADER + "1|COMPLETED|9|9|109|100|gres/gpu:" + type
                                + "=1|\n1.0|COMPLETED|9|9|109|100||gres/gpuutil=9\n")
                        .warnings()
                        .stream()
                        .anyMatch(warning -> warning.contains("compute units")))
                .isEqualTo(amd);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "State|Elapsed|AllocTRES",
                "\"User\";\"ElapsedRaw\"",
                "$ sacct -o x\n  State  Elapsed \n------- --------"
            })
    void namesTheMissingId(String header) {
        assertThat(new SacctSource().recognises(Parsed.file("x", header.getBytes(UTF_8)), Settings.defaults()))
                .isTrue();
        assertThatThrownBy(() -> Export.of(header + "\n")).hasMessageContaining("without the column JobID");
    }

    @Test
    void aHeaderMaySpellItsNamesAsWords() {
        assertThat(Export.of("Job Id|Job Idraw|State|Elapsed Raw|Alloc Tres\n7_1|9|FAILED|60|gres/gpu=2\n")
                        .only())
                .extracting(Attempt::jobId, Attempt::rawId, Attempt::runSeconds, Attempt::gpus)
                .containsExactly("7_1", "9", 60.0, 2.0);
        byte[] jobTable = "Job ID,User,State,Start,End,GPUs\n7,imke,failed,1,61,2\n".getBytes(UTF_8);
        assertThat(new SacctSource().recognises(Parsed.file("x", jobTable), Settings.defaults()))
                .isFalse();
    }

    @Test
    void theManualAndTheMessagesRecommendOneExport() throws IOException {
        assertThat(Files.readString(Path.of("../docs/slurm.md")).replaceAll("\\\\\n *", ""))
                .contains(SacctExport.COMMAND);
    }
}
