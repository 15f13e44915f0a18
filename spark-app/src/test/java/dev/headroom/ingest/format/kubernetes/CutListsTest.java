package dev.headroom.ingest.format.kubernetes;

import static dev.headroom.ingest.format.kubernetes.PodListParserTest.ONE_GPU;
import static dev.headroom.ingest.format.kubernetes.PodListParserTest.RUNNING;
import static dev.headroom.ingest.format.kubernetes.PodListParserTest.SUCCEEDED;
import static dev.headroom.ingest.format.kubernetes.PodListParserTest.list;
import static dev.headroom.ingest.format.kubernetes.PodListParserTest.pod;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.SparkTest;
import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.distributed.SparkScope;
import dev.headroom.ingest.InputReader;
import dev.headroom.ingest.files.Parsed;
import dev.headroom.model.Attempt;
import dev.headroom.model.Ingestion;
import dev.headroom.model.JobState;
import dev.headroom.store.RawTables;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class CutListsTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final String BAD = pod("bad", ONE_GPU.replace("'1'", "'many'"), SUCCEEDED);

    private static String running(String name) {
        return pod(name, ONE_GPU, RUNNING);
    }

    private static String endedAt(String time) {
        return pod("ended", ONE_GPU, SUCCEEDED.replace("09:00", time));
    }

    private static String deleted(String pod, String time) {
        return pod.replace("\"labels\"", "\"deletionTimestamp\":\"2026-03-02T" + time + ":00Z\",\"labels\"");
    }

    private RawTables read(SparkScope scope, int splitBytes) {
        Settings settings = Settings.defaults()
                .with("input.split-size", String.valueOf(splitBytes))
                .with("input.max-rejected-share", "1");
        return InputReader.read(scope, settings, List.of(folder.toString()));
    }

    /** The attempts, which splits of every size must give alike. */
    private List<Attempt> readInSplits() {
        try (SparkScope scope = new SparkScope(spark())) {
            RawTables whole = read(scope, 1 << 20);
            List<Attempt> attempts = whole.attempts().collect();
            for (int bytes : List.of(100, 700, 1500)) {
                RawTables cut = read(scope, bytes);
                assertThat(cut.attempts().collect()).containsExactlyInAnyOrderElementsOf(attempts);
                assertThat(cut.rejects().collect()).isEqualTo(whole.rejects().collect());
                Ingestion ingestion = cut.ingestions().get(0);
                assertThat(ingestion.inputs())
                        .isEqualTo(whole.ingestions().get(0).inputs());
                assertThat(ingestion.warnings())
                        .isEqualTo(whole.ingestions().get(0).warnings());
            }
            return attempts;
        }
    }

    @Test
    void aListIsCutBetweenItsPods() {
        byte[] json = list(running("a"), running("b"), running("c")).getBytes(UTF_8);
        Parsed<PodRow> parsed = Parsed.of("pods", json, 100, file -> PodListParser.of("default", 0, file.length()));

        assertThat(parsed.records().stream()
                        .map(PodRow::part)
                        .filter(Objects::nonNull)
                        .map(PodRow.Part::offset)
                        .distinct())
                .hasSize(3);
    }

    @Test
    void aRunningPodLastsAsLongAsItsWholeListShows() {
        String listedAt = "\"listedAt\":\"2026-03-02T12:00:00.000000500Z\",\"items\"";
        write(
                "lists.json",
                String.join(
                        "\n",
                        list(running("a"), BAD, "{\"kind\":\"Service\"}", endedAt("10:00"), running("b")),
                        list(running("c"), running("d")),
                        list(),
                        list(endedAt("09:00"), running("e"), running("f")).replace("\"items\"", listedAt),
                        list(running("g"), endedAt("09:00"), BAD)));
        write("nested.json", "[" + list(running("h"), endedAt("11:00")) + "," + list(running("i")) + "]");

        assertThat(readInSplits())
                .filteredOn(attempt -> attempt.state() == JobState.RUNNING)
                .extracting(Attempt::jobId, Attempt::runSeconds)
                .containsExactlyInAnyOrder(
                        tuple("ml/a", 7200.0),
                        tuple("ml/b", 7200.0),
                        tuple("ml/c", 0.0),
                        tuple("ml/d", 0.0),
                        tuple("ml/e", 14_400 + 500 / 1e9),
                        tuple("ml/f", 14_400 + 500 / 1e9),
                        tuple("ml/g", 3600.0),
                        tuple("ml/h", 10_800.0),
                        tuple("ml/i", 0.0));
    }

    @Test
    void theLoosePodsOfEachFileStayOneList() {
        write(
                "watch.json",
                String.join(
                        "\n",
                        running("a"),
                        "{\"type\":\"ADDED\",\"object\":" + running("b") + "}",
                        deleted(running("a"), "08:10"),
                        list(endedAt("11:00"), endedAt("12:00")),
                        "{\"kind\":\"Other\",\"spec\":{\"items\":[" + running("x") + "," + running("y") + "]}}",
                        deleted(pod("a", ONE_GPU, SUCCEEDED), "08:20"),
                        endedAt("10:00")));
        write("array.json", "[" + String.join(",\n", running("c"), BAD, endedAt("09:00")) + "]");

        assertThat(readInSplits())
                .filteredOn(attempt -> attempt.state() == JobState.RUNNING)
                .extracting(Attempt::jobId, Attempt::runSeconds)
                .containsExactlyInAnyOrder(
                        tuple("ml/a", 1200.0), tuple("ml/a", 1200.0), tuple("ml/b", 7200.0), tuple("ml/c", 3600.0));
    }

    @Test
    void aFaultHasItsLineInTheFile() {
        String json = list(running("a"), running("b"), running("c"));
        write("pods.json", json.substring(0, json.length() - 60));

        try (SparkScope scope = new SparkScope(spark())) {
            for (int bytes : List.of(100, 1 << 20)) {
                assertThatThrownBy(() -> read(scope, bytes))
                        .hasStackTraceContaining(InputException.class.getName())
                        .hasMessageContaining("pods.json, line 3: the JSON ends early");
            }
        }
    }
}
