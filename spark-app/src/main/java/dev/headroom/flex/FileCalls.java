package dev.headroom.flex;

import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/** The calls of {@code --calls FILE}, in time order. */
final class FileCalls {
    private final List<Entry> entries;

    private record Entry(Instant start, Instant end, SmallTable.Row row) {}

    /** The steps {@code [start, end)} that a call touches. */
    record Span(long start, long end) {}

    private FileCalls(List<Entry> entries) {
        this.entries = entries;
    }

    static Optional<Path> file(Settings settings, Storage storage) {
        return settings.optionalText("flex.calls.file").map(storage::path);
    }

    static FileCalls of(Settings settings, Storage storage, ZoneId zone, int usualMinutes) {
        return new FileCalls(file(settings, storage)
                .map(file -> read(new SmallTable(storage, file), zone, usualMinutes))
                .orElse(List.of()));
    }

    private static List<Entry> read(SmallTable table, ZoneId zone, int usualMinutes) {
        String startColumn = table.require("start", "start_time", "time");
        Optional<String> endColumn = table.column("end", "end_time");
        // A length under any other name must not be taken for the usual one.
        Optional<String> minutesColumn = endColumn.isPresent() || table.width() == 1
                ? Optional.empty()
                : Optional.of(table.require("minutes", "end"));
        List<Entry> entries = new ArrayList<>();
        for (SmallTable.Row row : table.rows()) {
            Instant start = row.time(startColumn, zone);
            double minutes = minutesColumn
                    .map(column -> row.number(column, 0, Rules.DAY_MINUTES))
                    .orElse((double) usualMinutes);
            Instant end = endColumn
                    .map(column -> row.time(column, zone))
                    .orElse(start.plusMillis(Math.round(60_000 * minutes)));
            if (end.toEpochMilli() <= start.toEpochMilli()
                    || Duration.between(start, end).compareTo(Duration.ofDays(1)) > 0) {
                throw row.fault("a call must end after it starts, and last at most a day");
            }
            entries.add(new Entry(start, end, row));
        }
        entries.sort(Comparator.comparing(Entry::start));
        return entries;
    }

    List<Span> spans(Clock clock) {
        List<Span> spans = new ArrayList<>();
        for (Entry entry : entries) {
            Span span = new Span(
                    clock.stepAt(entry.start().toEpochMilli()),
                    clock.stepAt(entry.end().toEpochMilli() - 1) + 1);
            if (!spans.isEmpty() && span.start() < spans.get(spans.size() - 1).end()) {
                throw entry.row()
                        .fault("this call shares a step of " + clock.stepMinutes() + " minutes with that on line "
                                + entries.get(spans.size() - 1).row().line() + "; make them one call");
            }
            spans.add(span);
        }
        return spans;
    }
}
