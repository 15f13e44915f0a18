package dev.headroom.ingest.format.dcgm;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Text;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.files.SplitInput;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.Lines;
import dev.headroom.ingest.text.TimeReader;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@code dcgmi dmon} prints. That has no times: they stand before each line, on a line before a round, or
 * in the settings.
 */
record DmonParser(SeriesIdentifier naming, TimeReader times) implements SplitParser<Sighting> {
    private static final Pattern HEADER = Pattern.compile("(?m)^[^|\\n]{0,64}?# ?Entity\\h++([A-Z].*)");
    private static final Pattern UNITS = Pattern.compile("(.{0,64}[\\h,])?I[Dd](\\h[^\\d]*)?");
    private static final Pattern ROW = Pattern.compile(
            "\\[?(.{0,64}?)[]:,]?\\h*+" + "(?<![a-zA-Z])(GPU(?:-C?I)?|vGPU|Switch|Link|CPU|Core)\\h++(\\S++)\\h*+(.*)");
    private static final Pattern BLANKS = Pattern.compile("\\h++");
    /** A number alone would pass for a spreadsheet's date. */
    private static final Pattern STAMP = Pattern.compile(".*\\d:\\d\\d.*|\\d{10}[\\d.]*");

    static boolean recognises(String head) {
        return head.contains("Entity") && HEADER.matcher(head).find();
    }

    @Override
    public void parse(SplitInput in, ParseOutput<Sighting> out) throws IOException {
        Reading reading = new Reading(in.split().file(), out);
        for (Lines lines = Lines.of(in); lines.next(); ) {
            try {
                reading.add(Cells.trim(lines.text()));
            } catch (BadRow e) {
                out.reject(lines.number(), e.reason(), lines.text());
            }
        }
    }

    private final class Reading {
        private final String file;
        private final ParseOutput<Sighting> out;
        private final SeriesFeeds feeds;
        private final SampleClock clock;
        private final Map<List<String>, Optional<SeriesFeeds.Feed>> feedsByColumnAndGpu = new HashMap<>();
        private final Set<String> inRound = new HashSet<>();
        private List<String> columns = List.of();
        private @Nullable String stamp = naming.settings().dmonStart();
        private long rounds;

        Reading(String file, ParseOutput<Sighting> out) {
            this.file = file;
            this.out = out;
            feeds = new SeriesFeeds(file, naming, out);
            clock = new SampleClock(times, naming.settings(), out);
        }

        void add(String line) {
            Matcher header = HEADER.matcher(line);
            Matcher row = ROW.matcher(line);
            if (line.isEmpty()) {
                out.skip("blank");
            } else if (header.matches()) {
                columns = BLANKS.splitAsStream(header.group(1)).toList();
                out.skip("header");
            } else if (!columns.isEmpty() && row.matches()) {
                addRow(row.group(1).strip(), row.group(2), row.group(3), row.group(4));
            } else if (UNITS.matcher(line).matches()) {
                out.skip("header");
            } else if (STAMP.matcher(line).matches() && times.read(line).isPresent()) {
                restart(line);
            } else if (line.contains("dmon was stopped")) {
                restart(null);
            } else if (columns.isEmpty() || line.startsWith("#")) {
                out.skip(columns.isEmpty() ? "above the header" : "comment");
            } else {
                throw new BadRow("not a row of dcgmi dmon, such as 'GPU 0  75  185.300'");
            }
        }

        private void restart(@Nullable String time) {
            stamp = time;
            rounds = 0;
            inRound.clear();
            out.skip("comment");
        }

        private void addRow(String time, String entity, String id, String cells) {
            if (!entity.equals("GPU")) {
                // A slice's row says neither which GPU it is on nor its size.
                out.passOver("dmon's " + entity, id);
                out.skip(SeriesFeeds.OTHER_METRIC);
                return;
            }
            long millis = time.isEmpty() ? counted(id) : clock.millis(time);
            List<String> values = BLANKS.splitAsStream(cells).toList();
            if (values.size() != columns.size()) {
                throw new BadRow("the row has " + Text.count(values.size(), "value") + " for "
                        + Text.count(columns.size(), "column"));
            }
            for (int i = 0; i < values.size(); i++) {
                String value = values.get(i);
                feedsByColumnAndGpu
                        .computeIfAbsent(List.of(columns.get(i), id), key -> open(key.get(0), id))
                        .ifPresent(feed -> feed.add(millis, TelemetryValues.number(value)));
            }
            out.countRow();
        }

        private Optional<SeriesFeeds.Feed> open(String column, String gpu) {
            Map<String, String> labels = Map.of("gpu", gpu);
            return naming.settings()
                    .exporters()
                    .in(SeriesField.Place.DMON)
                    .filter(field -> field.name().equals(column))
                    .findFirst()
                    .map(field -> feeds.open(field, labels))
                    .orElseGet(() -> feeds.open(column, labels));
        }

        /** A GPU that comes again begins the next round. */
        private long counted(String gpu) {
            if (!inRound.add(gpu)) {
                rounds++;
                inRound.clear();
                inRound.add(gpu);
            }
            Duration interval = naming.settings().dmonInterval();
            if (stamp == null || (rounds > 0 && interval == null)) {
                throw new InputException(Message.of(
                        "{} is from dcgmi dmon, whose rows have no times. Say when it began and its"
                                + " delay (-d), as in {input.dmon.start}=2026-03-02T08:00:00Z {input.dmon.interval}=30s, or log each"
                                + " node with:{}",
                        file,
                        TelemetryCommands.DMON_LOG));
            }
            if (rounds == 1) {
                out.note(TelemetryWarning.DMON_TIMES.of());
            }
            return clock.millis(stamp) + (interval == null ? 0 : rounds * interval.toMillis());
        }
    }
}
