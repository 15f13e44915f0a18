package dev.headroom.grid.offer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.RealData;
import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.grid.workload.CallSource;
import dev.headroom.model.Span;
import dev.headroom.result.Simulation;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GivenInputsTest {
    private static final long MINUTE = 60_000;
    private static final long WEEK = CallSource.WEEK_MILLIS;

    @TempDir
    Path folder;

    private String write(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content).toString();
    }

    private static GivenFiles read(Object... pairs) {
        Settings settings = Settings.defaults();
        for (int i = 0; i < pairs.length; i += 2) {
            settings = settings.with("simulate." + pairs[i], pairs[i + 1].toString());
        }
        return GivenFiles.read(SimulationSettings.of(settings), Storage.standalone(), ZoneOffset.UTC);
    }

    private static List<Span> calls(Object... pairs) {
        return ((CallSource.Recorded) read(pairs).calls()).calls();
    }

    private static long millis(String time) {
        return Instant.parse(time).toEpochMilli();
    }

    @Test
    void callsThatTouchOrOverlapAreOne() throws IOException {
        String file = write(
                "calls.csv",
                "start,minutes\n2026-01-01T00:10,10\n2026-01-01T00:00,10\n2026-01-01T00:05,1\n2026-01-01T01:00,5\n");
        assertThat(calls("calls.file", file)).extracting(Span::millis).containsExactly(20 * MINUTE, 5 * MINUTE);
    }

    @Test
    void aSignalCallsWhileItIsBeyondItsLevelAndNotThroughAGap() throws IOException {
        String file = write("hz.csv", """
                time,frequency
                2026-01-01T00:00,50
                2026-01-01T00:01,49.6
                2026-01-01T00:02,49.7
                2026-01-01T00:03,49.5
                2026-01-01T00:04,49.5
                2026-01-01T09:00,50
                2026-01-01T09:01,NA
                """);
        assertThat(calls("calls.signal", file, "calls.below", 49.7))
                .extracting(Span::millis)
                .containsExactly(MINUTE, 2 * MINUTE);
        assertThat(calls("calls.signal", file, "calls.below", 49.7, "calls.hold", true))
                .containsExactly(new Span(millis("2026-01-01T00:01:00Z"), millis("2026-01-01T00:16:00Z")));
    }

    @Test
    void readsElexonsRecordsFromAPackedFile() throws IOException {
        Path file = folder.resolve("hz.csv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write("HDR,SYSTEM FREQUENCY DATA\nFREQ,20260101000000,50.1\nFREQ,20260101000015,49.1\nFTR,2"
                    .getBytes(StandardCharsets.UTF_8));
        }
        assertThat(calls("calls.signal", file, "calls.below", 49.7))
                .containsExactly(new Span(millis("2026-01-01T00:00:15Z"), millis("2026-01-01T00:00:30Z")));
    }

    @Test
    void theRealGridFilesWorkAsTheyAre() {
        Path grid = RealData.folder("grid");
        assertThat(calls("calls.file", grid.resolve("pjm-reserve-calls.csv"))).hasSize(640);
        assertThat(calls(
                        "calls.signal",
                        grid.resolve("gb-frequency-2019-08-09.csv"),
                        "calls.below",
                        49.7,
                        "calls.hold",
                        true))
                .hasSize(1);
        assertThat(calls("calls.signal", grid.resolve("gb-frequency-2018-10-10.csv"), "calls.below", 49.7))
                .isEmpty();
        assertThat(calls("calls.signal", grid.resolve("gb-frequency-2018-10-10.csv"), "calls.below", 49.79))
                .isNotEmpty();
        assertThat(calls("calls.signal", grid.resolve("gb-carbon-2023.csv.gz"), "calls.above", 250))
                .isNotEmpty();
        GivenFiles series = read(
                "what-if.energy-price", grid.resolve("ercot-price-2023.csv"),
                "what-if.carbon", grid.resolve("ercot-carbon-2023.csv.gz"));
        assertThat(series.price().mean(series.price().span())).isCloseTo(55.94, within(0.005));
        assertThat(series.carbon().column()).endsWith("(direct)");
        assertThat(series.price().span().from() - series.carbon().span().from()).isEqualTo(6 * 60 * MINUTE);
    }

    @Test
    void aFaultIsNamedWithItsFileLineAndCause() throws IOException {
        List<List<String>> faults = List.of(
                List.of("calls.file", "start,end\n2026-01-02,2026-01-01\n", "line 2: a call must end after"),
                List.of("what-if.carbon", "time,carbon\n2026-01-01,5\n2026-01-02,lots\n", "line 3: carbon is 'lots'"),
                List.of("what-if.carbon", "time,carbon\n2026-01-01,5\nsoon,5\n", "line 3: time is 'soon'"),
                List.of("what-if.carbon", "time,carbon\n2026-01-01,5\n2026-01-01,6\n", "line 3: line 2 gives another"),
                List.of("what-if.carbon", "time,a,b\n2026-01-01,5,5\n", "line 1: no column's name has"),
                List.of("what-if.file", "name,add_gpu\nbuy,64\n", "line 1: 'add_gpu' is no change"),
                List.of("what-if.file", "name,add_gpus\nbuy,64\nsell,many\n", "line 3: add-gpus is 'many'"),
                List.of("what-if.file", "name,right_size\nx,yes\n", "line 2: right-size is 'yes', not firm or all"),
                List.of("what-if.file", "name,add_gpus\nbuy,64\nTotal,64\n", "line 3: a row of totals"),
                List.of("what-if.file", "name,cap_watts\nx,\n", "line 2: the scenario changes nothing"));
        for (List<String> fault : faults) {
            String file = write("bad.csv", fault.get(1));
            assertThatThrownBy(() -> read(fault.get(0), file))
                    .isInstanceOf(InputException.class)
                    .hasMessageContainingAll("bad.csv", fault.get(2));
        }
        assertThatThrownBy(() -> read("what-if.scenarios", "add-gpus")).hasMessageContaining("needs one value");
        assertThatThrownBy(() -> read("what-if.scenarios", "add-gpus=h100:")).hasMessageContaining("as in h100:64");
        assertThatThrownBy(() -> read("what-if.scenarios", "price-above=9")).hasMessageContaining("follows a series");
    }

    @Test
    void aScenarioIsTheSameFromAFlagAndFromAFile() throws IOException {
        String file = write("s.csv", "Add GPUs;right_size;cap-watts;Remarks\nh100:-64;firm;;ask Finance\n");
        assertThat(read("what-if.file", file).scenarios())
                .isEqualTo(read("what-if.scenarios", "add-gpus=h100:-64 right-size=firm")
                        .scenarios());
    }

    @Test
    void aMoveKeepsTheWeekdayAndTheSeason() {
        Span record = new Span(millis("2010-01-01T00:00:00Z"), millis("2018-01-01T00:00:00Z"));
        Span period = new Span(millis("2020-09-01T00:00:00Z"), millis("2020-09-27T00:00:00Z"));
        List<Long> shifts = CallSource.shifts(record, period);

        assertThat(shifts).hasSizeGreaterThan(400).allMatch(shift -> shift % WEEK == 0);
        assertThat(Instant.ofEpochMilli(period.from() - shifts.get(0))).isEqualTo("2017-08-29T00:00:00Z");
    }

    @Test
    void randomCallsComeAtTheirRateAndNeverTouch() {
        CallSource rate = new CallSource.Rate(5000, 15 * MINUTE, 1);
        Span year = new Span(0, CallSource.YEAR_MILLIS);
        List<Span> calls = rate.draws(year, 1).get(0);

        assertThat(calls).hasSizeBetween(4800, 5200).isEqualTo(CallSource.merged(calls));
        assertThat(rate.freshDraws(year, 1).get(0)).isNotEqualTo(calls);
    }

    @Test
    void aThinStartOfTheRecordsIsWarmUpAndALaterLullIsNot() {
        double[] loads = {1, 2, 90, 100, 100, 0, 100, 100, 100, 100, 100, 100};
        assertThat(OfferSearch.filledAt(IntStream.range(0, loads.length)
                        .mapToObj(at -> new Simulation.Load(Instant.ofEpochMilli(at), loads[at]))
                        .toList()))
                .isEqualTo(2);
    }

    @Test
    void manyDrawsOnOneHistoryDoNotNarrowTheInterval() {
        Span period = new Span(0, 10 * WEEK);
        List<Span> daily = LongStream.range(0, 70)
                .mapToObj(day -> new Span(day * WEEK / 7, day * WEEK / 7 + 1))
                .toList();
        byte[] met = new byte[70];
        Arrays.fill(met, (byte) 1);
        CallExperiment.Outcome outcome = new CallExperiment.Outcome(met, 0, PricedHours.NONE, List.of());
        Answers answers = new Answers(1, Collections.nCopies(50, daily), Collections.nCopies(50, outcome));
        // Wilson's bound for 70 of 70.
        assertThat(answers.tested(period).low()).isCloseTo(0.948, within(0.001));

        // Misses in one stretch are one piece of evidence, not seven.
        Arrays.fill(met, 0, 7, (byte) 0);
        assertThat(answers.tested(period).share()).isEqualTo(0.9);
        assertThat(answers.tested(period).low()).isLessThan(0.6);
    }
}
