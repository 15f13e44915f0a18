package dev.headroom.tools.collect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.SparkTest;
import dev.headroom.core.Json;
import dev.headroom.core.Settings;
import dev.headroom.ingest.format.kubernetes.PodExcerpt;
import dev.headroom.model.Job;
import dev.headroom.model.Pseudonyms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the collector keeps of each acceptance case's pods gives what the whole list gives. */
class PodPackageTest extends SparkTest {
    static List<Path> lists() throws IOException {
        try (Stream<Path> cases = Files.list(Path.of("src/test/resources/cases"))) {
            return cases.map(found -> found.resolve("pods.json"))
                    .filter(Files::exists)
                    .sorted()
                    .toList();
        }
    }

    private String collected(Path list, UnaryOperator<String> rename) throws IOException {
        ObjectNode kept = Json.mapper().createObjectNode().put("kind", "PodList");
        for (JsonNode pod : Json.mapper().readTree(list.toFile()).path("items")) {
            if (PodExcerpt.mayHoldGpus(pod)) {
                kept.withArray("items").add(PodExcerpt.of(pod, rename));
            }
        }
        return write("package/claw-kubectl-00001.json", kept.toString());
    }

    private List<Job> gpuJobs(Settings settings, Object pods) {
        return tables(settings, pods).jobs().collect().stream()
                .filter(Job::gpuJob)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("lists")
    void givesTheSameJobs(Path list) throws IOException {
        Path telemetry = list.resolveSibling("dcgm.json");
        Settings settings = Files.exists(telemetry)
                ? Settings.defaults().with("input.telemetry", List.of(telemetry.toString()))
                : Settings.defaults();

        assertThat(gpuJobs(settings, collected(list, name -> name)))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(gpuJobs(settings, list));
        assertThat(gpuJobs(Settings.defaults(), collected(list, new Pseudonyms("k".repeat(32))::collected)))
                .extracting(Job::gpuHours)
                .containsExactlyInAnyOrderElementsOf(gpuJobs(Settings.defaults(), list).stream()
                        .map(Job::gpuHours)
                        .toList());
    }
}
