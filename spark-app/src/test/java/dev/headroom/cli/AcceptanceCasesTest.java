package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.RealData;
import dev.headroom.SparkTest;
import dev.headroom.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each folder of the resources' {@code cases} through the command line. docs/architecture.md describes a case. */
class AcceptanceCasesTest extends SparkTest {
    private static final Path CASES = Path.of("src/test/resources/cases");
    private static final Set<String> PATH_OPTIONS =
            Set.of("--input", "--telemetry", "--baseline", "--config", "--site");
    private static final String REAL_DATA = "{data}/";

    static List<String> cases() throws IOException {
        try (Stream<Path> folders = Files.list(CASES)) {
            return folders.map(found -> found.getFileName().toString())
                    .filter(name -> name.matches(System.getProperty("headroom.cases", ".*")))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void givesItsResult(String name) throws IOException {
        JsonNode wanted =
                Json.mapper().readTree(CASES.resolve(name + "/case.json").toFile());
        for (JsonNode before : wanted.path("before")) {
            CliRun.of(command(name, before).toArray()).assertDone();
        }
        Path output = folder.resolve(wanted.has("result") ? "result" : "result.json");
        List<Object> command = command(name, wanted.required("args"));
        command.addAll(List.of("--output", output));

        CliRun run = CliRun.of(command.toArray());

        assertThat(run.exitCode()).as(run.err()).isEqualTo(wanted.path("exit").asInt());
        assertThat(run.err()).doesNotContain("\tat ");
        wanted.path("stderr").forEach(word -> assertThat(run.err()).containsIgnoringCase(word.asText()));
        if (run.exitCode() != 0) {
            assertThat(output).doesNotExist();
            return;
        }
        JsonNode result = Json.mapper()
                .readTree(output.resolve(wanted.path("result").asText()).toFile());
        SoftAssertions.assertSoftly(softly -> wanted.required("expect")
                .fields()
                .forEachRemaining(field -> softly.check(() -> assertSame(
                        field.getKey(), result.at("/" + field.getKey().replace('.', '/')), field.getValue()))));
    }

    private List<Object> command(String name, JsonNode words) {
        List<Object> command = new ArrayList<>();
        String option = "";
        for (JsonNode given : words) {
            String word = given.asText()
                    .replace("{scratch}", folder.toString())
                    .replace("=./", "=" + CASES.resolve(name) + "/");
            if (word.startsWith(REAL_DATA)) {
                command.add(RealData.folder(word.substring(REAL_DATA.length())));
            } else {
                command.add(
                        PATH_OPTIONS.contains(option)
                                ? CASES.resolve(name).resolve(word).normalize()
                                : word);
            }
            option = word;
        }
        return command;
    }

    private static void assertSame(String field, JsonNode found, JsonNode wanted) {
        if (wanted.asText().equals("absent")) {
            assertThat(found.isMissingNode() || found.isNull())
                    .as("%s is %s", field, found)
                    .isTrue();
            return;
        }
        boolean range = wanted.has("min") || wanted.has("max");
        if (!range && !wanted.isNumber()) {
            assertThat(found).as(field).isEqualTo(wanted);
            return;
        }
        assertThat(found.isNumber()).as("%s is %s", field, found).isTrue();
        if (range) {
            assertThat(found.asDouble())
                    .as(field)
                    .isBetween(
                            wanted.path("min").asDouble(-Double.MAX_VALUE),
                            wanted.path("max").asDouble(Double.MAX_VALUE));
        } else {
            double tolerance = wanted.isIntegralNumber() ? 0 : 1e-5 * Math.max(1, Math.abs(wanted.asDouble()));
            assertThat(found.asDouble()).as(field).isCloseTo(wanted.asDouble(), within(tolerance));
        }
    }
}
