package dev.headroom.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @TempDir
    Path folder;

    private Settings withFile(String content) throws IOException {
        return Settings.defaults()
                .withPreset("ptl-0.3")
                .withFile(
                        Storage.standalone(),
                        Files.writeString(folder.resolve("my.conf"), content).toString());
    }

    @Test
    void laterLayersOutrankEarlierOnes() throws IOException {
        Settings settings =
                withFile("headroom.ace { short-minutes = 2, top = 3 }").with("ace.top", "4");

        assertThat(settings.isSet("ace.threshold")).as("the preset's null").isFalse();
        assertThat(settings.describe("ace"))
                .containsEntry("ace.short-minutes", 2)
                .containsEntry("ace.top", 4L);
    }

    @Test
    void aDefaultIsChosenByAFlagButNotByAFileThatRepeatsIt() throws IOException {
        Settings settings = withFile(DefaultsText.of(null) + "\nace.short-minutes = 2");

        assertThat(
                        Settings.defaults()
                                .describe("input", "select", "ace", "flex", "compare", "collect")
                                .keySet()
                                .stream()
                                .filter(settings::isChosen))
                .containsExactly("ace.short-minutes");
        assertThat(settings.with("ace.top", settings.text("ace.top")).isChosen("ace.top"))
                .isTrue();
    }

    @Test
    void anUnknownKeyNamesItsLineAndItsNeighbours() {
        assertThatThrownBy(() -> withFile("ace {\n  treshold = 0.5\n}"))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("my.conf, line 2", "'ace.treshold'", "threshold");
    }

    @ParameterizedTest
    @ValueSource(strings = {"40", "-0.1", "NaN", "half"})
    void aValueOutOfRangeNamesTheRange(String value) {
        assertThatThrownBy(
                        () -> Settings.defaults().with("ace.threshold", value).fraction("ace.threshold"))
                .hasMessage("setting ace.threshold must be a number from 0 to 1, not '" + value + "'");
    }

    @Test
    void anOpenTableTakesNewKeys() {
        assertThat(Settings.defaults()
                        .with("ace.workload-thresholds.rendering", 0.2)
                        .keys("ace.workload-thresholds"))
                .contains("rendering", "mixed")
                .doesNotContain("*");
    }

    @Test
    void thePrintedDefaultsLoadAsTheDefaults() throws IOException {
        String file = Files.writeString(folder.resolve("all.conf"), DefaultsText.of(null))
                .toString();
        Settings loaded = Settings.defaults().withFile(Storage.standalone(), file);

        assertThat(loaded.describe("input", "ace", "flex"))
                .isEqualTo(Settings.defaults().describe("input", "ace", "flex"));
        assertThat(DefaultsText.of("ace")).contains("# A job below this").doesNotContain("split-size");
    }

    @Test
    void everyExampleOfSettingsLoads() {
        assertThat(Settings.defaults()
                        .withFile(Storage.standalone(), "../conf/cluster.example.conf")
                        .zone())
                .contains(ZoneId.of("Europe/Berlin"));
    }
}
