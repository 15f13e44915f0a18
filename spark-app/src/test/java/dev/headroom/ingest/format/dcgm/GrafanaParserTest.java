package dev.headroom.ingest.format.dcgm;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.Parsed;
import dev.headroom.ingest.format.Mutations;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GrafanaParserTest {
    private static final String LEGEND = "\"DCGM_FI_DEV_GPU_UTIL{Hostname=\"\"g01\"\", gpu=\"\"0\"\"}\"";
    private static final Settings BERLIN = Settings.defaults().with("input.zone", "Europe/Berlin");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"Time\"," + LEGEND + "\r\n2026-03-02 09:00:00,20.5\r\n2026-03-02 09:01:00,",
                "sep=,\r\n\"Time\"," + LEGEND + "\r\n1772438400000,20.5%\r\n1772438460000,undefined",
                "Time;" + LEGEND + "\n2026-03-02 09:00:00;20,5\n2026-03-02 09:01:00\n",
                "Time,\"{__name__=\"\"DCGM_FI_DEV_GPU_UTIL\"\", Hostname=\"\"g01\"\", gpu=\"\"0\"\"}\"\n1772438400000,20.5"
            })
    void readsEachWayOfDownloading(String content) {
        Parsed<?> parsed = Samples.parse("panel.csv", content, BERLIN);

        assertThat(Samples.recognised(content)).isTrue();
        assertThat(Samples.of(parsed)).containsExactly("g01:0 null GPU_UTIL +0 0.205");
        assertThat(parsed.faults()).isEmpty();
        assertThat(parsed.counts().samplesDropped()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "DCGM_FI_DEV_FB_USED_BYTES, 20.5 GiB, 20992.0",
        "DCGM_FI_DEV_FB_USED, 2 GiB, 2048.0",
        "DCGM_FI_DEV_POWER_USAGE, 1.2 kW, 1200.0",
        "DCGM_FI_DEV_GPU_UTIL_RATIO, 70%, 0.7"
    })
    void readsFormattedValuesInTheUnitThatTheyShow(String metric, String cell, String value) {
        String content = "Time," + LEGEND.replace("DCGM_FI_DEV_GPU_UTIL", metric) + "\n1772438400000," + cell;

        assertThat(Samples.of(Samples.parse(content)))
                .singleElement()
                .asString()
                .endsWith(" " + value);
    }

    @Test
    void readsAHeaderThatIsLongerThanTheFilesHead() {
        int series = 6000;
        String header = IntStream.range(0, series)
                .mapToObj(host -> LEGEND.replace("g01", "g" + host))
                .collect(joining(",", "\"Time\",", "\n"));

        assertThat(header.length()).isGreaterThan(InputFile.HEAD_BYTES);
        assertThat(Samples.of(Samples.parse(header + "1772438400000" + ",5".repeat(series))))
                .hasSize(series)
                .contains("g5999:0 null GPU_UTIL +0 0.05");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "panel.csv | GPU 0,GPU 1 | column 2 is headed 'GPU 0'",
                "Load-data-as-joinbyfield-2026-03-02 08_00_00.csv | north,south | column 2 is headed 'north'",
                "panel.csv | DCGM_FI_DEV_GPU_UTIL{},x | names no GPU"
            })
    void legendsThatNameNoSeriesAreExplained(String file, String legends, String words) {
        assertThatThrownBy(() -> Samples.parse(file, "\"Time\"," + legends + "\n1772438400000,1,2", BERLIN))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(words, "Verbose");
    }

    @Test
    void aColumnThatNamesNoSeriesIsLeftOutWithAWarning() {
        Parsed<?> parsed = Samples.parse("Time,Average," + LEGEND + "\n1772438400000,1,2");

        assertThat(Samples.of(parsed)).containsExactly("g01:0 null GPU_UTIL +0 0.02");
        assertThat(parsed.notes()).singleElement().asString().contains("were left out");
    }

    @Test
    void leavesOtherTablesOfTimesAlone() {
        assertThat(Samples.recognised("Time,GPUs\n2026-03-02 08:00:00,64")).isFalse();
    }

    @Test
    void survivesDamageAndSplits() {
        Mutations.checkLines(
                "panel.csv",
                "Time," + LEGEND + "\n1772438400000,20\n1772438460000,\n1772438520000,30\n",
                file -> DcgmSource.parser(file, BERLIN, null, UnitCheck.NONE),
                Samples::total);
    }
}
