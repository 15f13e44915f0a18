package dev.headroom.ingest.format.dcgm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExporterTableTest {
    private static final Path DOCS = Path.of("../docs");
    private static final ExporterTable TABLE = ExporterSettings.of(Settings.defaults());

    @Test
    void everyQueryInTheManualIsBuiltFromTheTable() throws IOException {
        Pattern query = Pattern.compile("query=\\{(.*)}");
        try (Stream<Path> docs = Files.list(DOCS)) {
            for (Path page :
                    docs.filter(file -> file.toString().endsWith(".md")).toList()) {
                assertThat(query.matcher(Files.readString(page)).results().map(found -> found.group(1)))
                        .as(page.toString())
                        .isSubsetOf(TABLE.matcher(), TABLE.matcher("dcgm"::equals));
            }
        }
        assertThat(DOCS.resolve("telemetry.md")).content().contains("query={" + TABLE.matcher() + "}");
    }

    @Test
    void aSiteCanAddANameAnExporterOrALabel() {
        Settings site = Settings.defaults()
                .with("exporters.dcgm.metrics.site_busy", "gpu_util ratio")
                .with("exporters.mine.metrics.card_draw", "power kilowatts")
                .with("exporters.mine.labels.index", "slot,bay")
                .with("exporters.mine.labels.job", "task")
                .with("exporters.labels.host", "machine");
        String scrape = Container.EXPOSITION.write("""
                site_busy{machine='g1',gpu='0',hpc_job='7'} 0.5
                card_draw{machine='g1',bay='2',task='8'} 0.25
                """);

        assertThat(Samples.recognised(scrape)).isFalse();
        assertThat(Samples.of(Samples.parse("a", scrape, site)))
                .containsExactly("g1:0 7 GPU_UTIL +0 0.5", "g1:2 8 POWER_WATTS +0 250.0");
        assertThat(ExporterSettings.of(site).matcher()).contains("|site_busy|", "|card_draw|");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "mine.metrics.x                | busy percent     | one of gpu_util, ",
                "mine.metrics.x                | gpu_util         | gpu_util and then ratio or percent",
                "mine.metrics.x                | power percent    | watts or milliwatts",
                "mine.metrics.\"x.*\"          | power watts      | no metric's name",
                "mine.metric.x                 | power watts      | unknown setting 'exporters.mine.metric'",
                "mine.labels.gpu               | slot             | there are metric, job, cluster, host, index",
                "mine.metrics.dcgm_power_usage | power milliwatts | both have 'dcgm_power_usage'",
                "mine                          | 5                | must be a table"
            })
    void refusesWhatWouldBeMisread(String key, String value, String words) {
        assertThatThrownBy(() -> ExporterSettings.of(Settings.defaults().with("exporters." + key, value)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(words);
    }
}
