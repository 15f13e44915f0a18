package dev.headroom.ingest.format.dcgm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.ingest.files.Parsed;
import dev.headroom.ingest.format.Mutations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DmonParserTest {
    private static final String FIRST = """
            #Entity   GPUTL             TMPTR        POWER
            ID                           C            W
            GPU 0     75                68           185.300
            GPU 1     N/A               30           60.000
            GPU-I 4   N/A               N/A          N/A
            """;
    /** dmon repeats its header every 15 rounds. */
    private static final String SECOND = FIRST.replace("75 ", "25 ");

    private static final Settings COUNTED =
            Settings.defaults().with("input.dmon.start", "2026-03-02T08:00:00Z").with("input.dmon.interval", "30s");

    private static Parsed<?> assertReadsTheLog(String log, Settings settings) {
        Parsed<?> parsed = Samples.parse("dmon-g01.log", log, settings);

        assertThat(Samples.recognised(log)).isTrue();
        assertThat(parsed.faults()).isEmpty();
        assertThat(Samples.of(parsed))
                .containsExactly(
                        "g01:0 null GPU_UTIL +0 0.75",
                        "g01:0 null GPU_UTIL +30 0.25",
                        "g01:0 null POWER_WATTS +0 185.3",
                        "g01:0 null POWER_WATTS +30 185.3",
                        "g01:1 null POWER_WATTS +0 60.0",
                        "g01:1 null POWER_WATTS +30 60.0");
        assertThat(parsed.counts().seriesPassedOver()).isEqualTo(Map.of("TMPTR", 2L, "dmon's GPU-I", 1L));
        return parsed;
    }

    @ParameterizedTest
    @CsvSource({
        "'1772438400 ', '1772438430 '",
        "'[2026-03-02 08:00:00] ', '[2026-03-02 08:00:30] '",
        "'2026-03-02T09:00:00+01:00,', '2026-03-02T09:00:30+01:00,'"
    })
    void readsATimeBeforeEachLine(String first, String second) {
        assertReadsTheLog(FIRST.replaceAll("(?m)^", first) + SECOND.replaceAll("(?m)^", second), Settings.defaults());
    }

    @Test
    void readsATimeBeforeEachRound() {
        assertThat(assertReadsTheLog("1772438400\n" + FIRST + "2026-03-02T08:00:30Z\n" + SECOND, Settings.defaults())
                        .notes())
                .isEmpty();
    }

    @Test
    void countsRoundsFromAGivenStartAndSaysSo() {
        assertThat(assertReadsTheLog(FIRST + SECOND, COUNTED).notes())
                .singleElement()
                .asString()
                .contains("counted from its start");
    }

    @Test
    void neverInventsATime() {
        assertRefused(FIRST, Settings.defaults());
        assertRefused("1772438400\n" + FIRST + SECOND, Settings.defaults());
        assertRefused(FIRST + "\n\ndmon was stopped do to receiving a signal\n" + SECOND, COUNTED);
    }

    private static void assertRefused(String log, Settings settings) {
        assertThatThrownBy(() -> Samples.parse("g01.log", log, settings))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("g01.log", "input.dmon.start", "date +%s");
    }

    @Test
    void aDamagedRowMovesNoOther() {
        Parsed<?> parsed = Samples.parse("g01.log", FIRST.replace("68 ", "") + SECOND, COUNTED);

        assertThat(parsed.faults()).containsExactly("3: the row has 2 values for 3 columns");
        assertThat(Samples.of(parsed)).contains("g01:0 null GPU_UTIL +30 0.25");
        Mutations.checkLines("g01.log", FIRST + SECOND, file -> DcgmSource.parser(file, COUNTED, null, UnitCheck.NONE));
    }

    @Test
    void theManualShowsTheCommandThatMessagesGive() throws IOException {
        assertThat(Files.readString(Path.of("../docs/telemetry.md"))).contains(TelemetryCommands.DMON_LOG.strip());
    }
}
