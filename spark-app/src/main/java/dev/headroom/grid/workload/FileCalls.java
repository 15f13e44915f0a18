package dev.headroom.grid.workload;

import dev.headroom.core.Storage;
import dev.headroom.core.Times;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.DateOrder;
import dev.headroom.ingest.text.SmallTable;
import dev.headroom.ingest.text.TimeReader;
import dev.headroom.model.Span;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The calls of {@code --calls FILE}, in time order. */
public final class FileCalls {
    private static final List<String> START = List.of("start", "start_time", "time");
    private static final List<String> END = List.of("end", "end_time");
    private static final List<String> LENGTH = List.of("minutes", "end");

    private final SmallTable table;
    private final List<Entry> entries = new ArrayList<>();

    private record Entry(Instant start, Instant end, long line) {}

    /** The steps {@code [start, end)} that a call touches. */
    public record Steps(long start, long end) {}

    private FileCalls(SmallTable table, ZoneId zone, @Nullable DateOrder order, double usualMinutes) {
        this.table = table;
        String startColumn = table.require(START);
        Optional<String> endColumn = table.column(END);
        // A length under any other name must not be taken for the usual one.
        Optional<String> minutesColumn =
                endColumn.isPresent() || table.width() == 1 ? Optional.empty() : Optional.of(table.require(LENGTH));
        TimeReader times = table.times(
                zone,
                order,
                Stream.concat(Stream.of(startColumn), endColumn.stream()).toList());
        table.forEach(row -> {
            Instant start = row.time(startColumn, times);
            double seconds =
                    minutesColumn.map(column -> row.seconds(column, 60)).orElse(60 * usualMinutes);
            Instant end = endColumn.map(column -> row.time(column, times)).orElse(Times.plusSeconds(start, seconds));
            if (end.toEpochMilli() <= start.toEpochMilli()
                    || Duration.between(start, end).compareTo(Duration.ofDays(1)) > 0) {
                throw new BadRow("a call must end after it starts, and last at most a day");
            }
            entries.add(new Entry(start, end, row.line()));
        });
        entries.sort(Comparator.comparing(Entry::start));
    }

    /** @param usualMinutes the length of a call for which the file gives none */
    public static FileCalls read(
            Storage storage, Path file, ZoneId zone, @Nullable DateOrder order, double usualMinutes) {
        List<String> columns =
                Stream.of(START, END, LENGTH).flatMap(List::stream).distinct().toList();
        return new FileCalls(new SmallTable(storage, file, columns), zone, order, usualMinutes);
    }

    /** As the file gives them; they may overlap. */
    public List<Span> times() {
        return entries.stream()
                .map(entry -> new Span(entry.start().toEpochMilli(), entry.end().toEpochMilli()))
                .toList();
    }

    /** @param stepAt gives the step in which a time lies */
    public List<Steps> steps(LongUnaryOperator stepAt, int stepMinutes) {
        List<Steps> spans = new ArrayList<>();
        for (Entry entry : entries) {
            Steps span = new Steps(
                    stepAt.applyAsLong(entry.start().toEpochMilli()),
                    stepAt.applyAsLong(entry.end().toEpochMilli() - 1) + 1);
            if (!spans.isEmpty() && span.start() < spans.get(spans.size() - 1).end()) {
                throw table.fault(
                        entry.line(),
                        "this call shares a step of " + stepMinutes + " minutes with that on line "
                                + entries.get(spans.size() - 1).line() + "; make them one call");
            }
            spans.add(span);
        }
        return spans;
    }
}
