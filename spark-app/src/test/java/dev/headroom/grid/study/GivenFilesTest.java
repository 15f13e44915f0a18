package dev.headroom.grid.study;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.fleet.CapacityFile;
import dev.headroom.grid.workload.FileCalls;
import dev.headroom.ingest.text.SmallTable;
import dev.headroom.model.Capacity;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GivenFilesTest {
    private static final Storage STORAGE = Storage.standalone();
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    @TempDir
    Path folder;

    private FlexSettings file(String key, String content, String encoding) throws IOException {
        Path file = Files.writeString(folder.resolve("given.csv"), content, Charset.forName(encoding));
        return FlexSettings.of(
                Settings.defaults().with("flex.calls.minutes", 30).with(key, file.toString()));
    }

    private CapacityFile capacity(String content, String encoding) throws IOException {
        return CapacityFile.of(
                file("flex.capacity", content, encoding).workload().fleet(), STORAGE, BERLIN);
    }

    private List<FileCalls.Steps> calls(String content) throws IOException {
        return Flex.fileCalls(file("flex.calls.file", content, "UTF-8"), STORAGE, BERLIN)
                .orElseThrow()
                .steps(StepClock.from(LocalDate.of(2026, 1, 1), 15, BERLIN)::stepAt, 15);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "date,capacity\n2026-01-01,8\n2026-01-03,16\n",
                "date,vcA,vcB,total\n2026-01-01,4,4,8\n2026-01-03,8,8,16",
                "sep=;\r\nDate;GPUs;\r\n\r\n\"2026-01-01\"; 8 ;\r\n2026-01-03;16;\r\n;;\r\n",
                "Capacity\nExported,2026-02-01\n\ndate|nodes|gpus\n2026-01-01|1|8\n2026-01-03|2|16\n",
                "```csv\ndate,gpus\n2026-01-01,8\n2026-01-03,16\n```\n",
                "# by hand\rsince\tgpus\r2026-01-01 00:00\t8\rsince\tgpus\r2026-01-02T23:00Z\t16.0\r"
            })
    void capacityIsReadAsPeopleSaveIt(String content) throws IOException {
        for (String encoding : List.of("UTF-8", "UTF-16LE", "UTF-16BE")) {
            assertThat(capacity("\uFEFF" + content, encoding).sizes("c", null, Capacity.Unit.GPUS))
                    .containsExactly(
                            new Capacity("c", Capacity.Unit.GPUS, Instant.parse("2025-12-31T23:00:00Z"), 8),
                            new Capacity("c", Capacity.Unit.GPUS, Instant.parse("2026-01-02T23:00:00Z"), 16));
        }
    }

    @Test
    void oneFileSizesSeveralClustersInSeveralUnits() throws IOException {
        CapacityFile given = capacity("cluster,gpus,cpus\nAlpha,8,512\nbeta,,64\n", "UTF-8");
        assertThat(given.sizes("alpha", null, Capacity.Unit.CPUS))
                .extracting(Capacity::amount)
                .containsExactly(512.0);
        assertThat(given.sizes("beta", null, Capacity.Unit.CPUS))
                .extracting(Capacity::amount)
                .containsExactly(64.0);
        assertThat(given.sizes("beta", null, Capacity.Unit.GPUS)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /                                  | is empty
            date,gpus/                         | has a header but no rows
            day,size/2026-01-01,8              | needs a column named gpus
            date,gpus/2026-01-01,-8            | line 2: gpus is '-8', not zero or more
            date,gpus/2026-01-01               | line 2: gpus is empty
            date,gpus/2026-01-01,1,080         | line 2: the row has 3 cells for 2 columns
            date,gpus/31.02.2026,8             | line 2: date is '31.02.2026', not a time
            day,gpus/2026-01-01,8/2026-01-02,9 | line 3: an earlier row gives another capacity, and there is no column
            date;gpus/2026-01-01;1.080         | line 2: gpus is '1.080', which is ambiguous
            date\tgpus/2026-01-01\t1.080       | line 2: gpus is '1.080', which is ambiguous
            cluster,gpus/a,8/,9                | line 3: cluster is empty
            2026-01-01,8/date,gpus/2026-01-02,9 | needs a header
            gpus,GPUs/8,9                      | has two columns named gpus
            """)
    void aFaultyCapacityFileIsRefused(String lines, String message) {
        assertThatThrownBy(() -> capacity(lines.replace('/', '\n'), "UTF-8"))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("given.csv", message);
    }

    @Test
    void callsAreSortedAndCoverEveryStepThatTheyTouch() throws IOException {
        assertThat(calls("start,minutes\n2026-01-02 00:10,10\n2026-01-01 01:00,15\n"))
                .containsExactly(new FileCalls.Steps(4, 5), new FileCalls.Steps(96, 98));
        assertThat(calls("Start Time,End Time\n2026-01-01 01:00,2026-01-01 02:00\n"))
                .containsExactly(new FileCalls.Steps(4, 8));
        assertThat(calls("start\n2026-01-01 01:00\n")).containsExactly(new FileCalls.Steps(4, 6));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            start,minutes/2026-01-01 01:00,20/2026-01-01 01:25,5 | line 3: this call shares a step
            start,end/2026-01-01 01:00,2026-01-01 00:00          | line 2: a call must end after it starts
            start;minutes/2026-01-01 01:00;1.200                 | line 2: minutes is '1.200', which is ambiguous
            start,hours/2026-01-01 01:00,2                       | needs a column named minutes or end
            """)
    void aFaultyCallFileIsRefused(String lines, String message) {
        assertThatThrownBy(() -> calls(lines.replace('/', '\n')))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("given.csv", message);
    }

    @Test
    void datesNumbersAndDurationsAreReadAsInAnyTable() throws IOException {
        assertThat(capacity("date;gpus\n02/04/2026;1\u00A0640\n25/03/2026;16,0\n", "windows-1252")
                        .sizes("c", null, Capacity.Unit.GPUS))
                .containsExactly(
                        new Capacity("c", Capacity.Unit.GPUS, Instant.parse("2026-04-01T22:00:00Z"), 1640),
                        new Capacity("c", Capacity.Unit.GPUS, Instant.parse("2026-03-24T23:00:00Z"), 16));
        assertThat(calls("start,minutes\n01.01.2026 01:00,0 days 00:45:00\n"))
                .containsExactly(new FileCalls.Steps(4, 7));
        assertThatThrownBy(() -> calls("start\n02/01/2026 00:00\n"))
                .hasMessageContainingAll("line 2: start is '02/01/2026 00:00'", "input.date-order");
        FlexSettings dayFirst = FlexSettings.of(Settings.defaults()
                .with("input.date-order", "day-first")
                .with("flex.calls.file", folder.resolve("given.csv").toString()));
        assertThat(Flex.fileCalls(dayFirst, STORAGE, BERLIN)
                        .orElseThrow()
                        .times()
                        .get(0)
                        .from())
                .isEqualTo(Instant.parse("2026-01-01T23:00:00Z").toEpochMilli());
    }

    @Test
    void aWorkbooksSheetIsFoundByItsColumns() throws IOException {
        Path file = folder.resolve("given.xlsx");
        try (InputStream in = getClass().getResourceAsStream("/tables/openpyxl.xlsx")) {
            Files.copy(in, file);
        }
        List<Double> seconds = new ArrayList<>();

        new SmallTable(STORAGE, STORAGE.path(file.toString()), List.of("start", "took"))
                .forEach(row -> seconds.add(row.line() == 4 ? row.seconds("took", 60) : null));

        assertThat(seconds).containsExactly(26 * 3600.0, null);
        assertThatThrownBy(() -> new SmallTable(STORAGE, STORAGE.path(file.toString()), List.of("date", "gpus")))
                .hasMessageContaining("given.xlsx holds 0 tables");
    }
}
