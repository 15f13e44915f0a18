package dev.headroom.ingest.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.SparkTest;
import dev.headroom.core.Settings;
import dev.headroom.distributed.SparkScope;
import dev.headroom.ingest.InputReader;
import dev.headroom.model.FileRole;
import dev.headroom.model.Reject;
import dev.headroom.store.RawTables;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JsonCutterTest extends SparkTest {
    private static final String JOB =
            "{\"job_id\":%d,\"requested_gpus\":%s,\"used_gpus\":1,\"duration_minutes\":60,\"state\":\"FAILED\",\"note\":\"},{\\\"\\\\\",\"steps\":[{},{}]}";

    private static List<String> pieces(String json, String... arrays) {
        List<Split> splits = Parsed.file("f", json.getBytes(UTF_8)).study(in -> JsonCutter.cut(in, Set.of(arrays), 1));
        return splits.stream()
                .map(split -> split.frame().lines()
                        + split.frame().before()
                        + json.substring((int) split.start(), (int) split.end())
                        + split.frame().after())
                .toList();
    }

    @Test
    void eachPieceHasTheShapeOfTheFile() {
        assertThat(pieces(
                        "{\"a\":[{},{}],\"data\":{\"result\":[{\"v\":[{},{}]},\r\n{\"s\":\"\\\"},{\"}]},\"b\":1}\n{}",
                        "result"))
                .containsExactly(
                        "0{\"a\":[{},{}],\"data\":{\"result\":[{\"v\":[{},{}]}]}}",
                        "1{\"data\":{\"result\":[{\"s\":\"\\\"},{\"}]},\"b\":1}",
                        "2{}");
    }

    @Test
    void aKeyMayHoldOnlyInAnOutermostObject() {
        assertThat(pieces("{\"spec\":{\"items\":[{},{}]},\"items\":[{},{}]}", JsonCutter.AT_TOP + "items"))
                .containsExactly("0{\"spec\":{\"items\":[{},{}]},\"items\":[{}]}", "0{\"items\":[{}]}");
    }

    @Test
    void aFaultOrACommentIsNeverCutOut() {
        assertThat(pieces("[{},,{} {},{} /* },{ */,{}]", "")).containsExactly("0[{},,{} {}]", "0[{} /* },{ */,{}]");
    }

    @Test
    void aLargeFileIsReadByManyTasksWithTheSameResult() {
        String jobs = IntStream.range(0, 60)
                .mapToObj(id -> JOB.formatted(id, id == 40 ? "\"two\"" : "2"))
                .collect(Collectors.joining(",\n", "{\"jobs\":[\n", "]}"));
        InputFile file = new InputFile(
                "f",
                new org.apache.hadoop.fs.Path(write("f", jobs).toString()),
                jobs.length(),
                "f",
                InputStream::nullInputStream,
                1000,
                true);
        Settings small = Settings.defaults().with("input.split-size", "1000");
        try (SparkScope scope = new SparkScope(spark())) {
            List<Piece> splits = new ParseRunner(scope, small)
                    .parse(
                            List.of(file),
                            FileRole.JOBS,
                            Piece.class,
                            any -> SplitParser.whole(
                                    (in, out) -> out.row(new Piece(in.json()
                                            .readValueAsTree()
                                            .get("jobs")
                                            .size())),
                                    "jobs"))
                    .collect();
            assertThat(splits).hasSizeGreaterThan(5);
            assertThat(splits.stream().mapToInt(Piece::jobs).sum()).isEqualTo(60);

            RawTables read = InputReader.read(scope, small, List.of(file.path().toString()));
            assertThat(read.attempts().count()).isEqualTo(59);
            assertThat(read.rejects().collect()).extracting(Reject::line).containsExactly(42L);
        }
    }

    private record Piece(int jobs) {}
}
