package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Schemas;
import dev.headroom.SparkTest;
import dev.headroom.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class DemoCommandTest extends SparkTest {
    @Test
    @EnabledIfSystemProperty(named = "headroom.slow", matches = "true")
    void runsEverythingLabelsItSyntheticAndCanRunAgain() throws IOException {
        Object[] quickDemo = {
            "demo",
            "--output",
            folder,
            "--set",
            "flex.calls.single=4",
            "--set",
            "flex.calls.counts=10",
            "--set",
            "flex.firm.draws=0",
            "--set",
            "simulate.offer.draws=4"
        };
        CliRun.of(quickDemo).assertDone();
        String first = Files.readString(folder.resolve("assessment.json"));
        CliRun again = CliRun.of(quickDemo).assertDone();

        assertThat(again.out())
                .contains("GPU efficiency (synthetic data)")
                .endsWith(folder.resolve("report.html") + "\n");
        assertThat(folder.resolve("assessment.json")).hasContent(first);
        assertThat(Schemas.violations("assessment", first)).isEmpty();
        assertThat(folder.resolve("report.html"))
                .content()
                .containsSubsequence("of calls in a test", "in the later ones", "are a ceiling");
        for (String result : List.of("ace.json", "flex/flex.json", "simulation/simulation.json", "assessment.json")) {
            assertThat(Json.mapper()
                            .readTree(folder.resolve(result).toFile())
                            .path("synthetic")
                            .asBoolean())
                    .as(result)
                    .isTrue();
        }
    }

    @Test
    void leavesAFolderOfTheUsersAlone() {
        write("store/mine.txt", "mine");

        CliRun.of("demo", "--output", folder).assertRefused("not an earlier demo");
        assertThat(folder.toFile().list()).containsExactly("store");
    }
}
