package dev.headroom.ingest.format.dcgm;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.files.SplitInput;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.CellSplitter;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.DelimitedTable;
import dev.headroom.ingest.text.Lines;
import dev.headroom.ingest.text.TableHeader;
import dev.headroom.ingest.text.TimeReader;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads Grafana's "Series joined by time": a column of times, and one for each series under its legend. */
record GrafanaParser(DelimitedTable table, SeriesIdentifier naming, TimeReader times) implements SplitParser<Sighting> {
    private static final String WITH_LABELS = "In the panel's query, leave out sum() and avg(), set the legend to"
            + " Verbose, and download \"Series joined by time\" again.";

    private static final Pattern LEGEND = Pattern.compile("[\\w:]*+ ?\\{.*\\}");
    private static final Pattern NUMBERED_GPU = Pattern.compile("(?i)gpu\\W{0,3}\\d");
    /** As Grafana names its downloads. */
    private static final Pattern DOWNLOAD = Pattern.compile("-data-(as-[a-zA-Z]+-)?20\\d\\d-");

    /** @param metric null where the legend has only labels */
    private record Legend(@Nullable String metric, Map<String, String> labels) {
        /** None for text of the user's own. */
        static Optional<Legend> of(String text) {
            if (!LEGEND.matcher(text).matches()) {
                return Optional.empty();
            }
            try {
                ExpositionLine series = new ExpositionLine(text, "", null);
                String name =
                        series.name().equals("Value") ? series.labels().getOrDefault("__name__", "") : series.name();
                return Optional.of(new Legend(name.isEmpty() ? null : name, series.labels()));
            } catch (BadRow e) {
                return Optional.empty();
            }
        }
    }

    /** Also a download whose legends name no series, so that it can be told what it lacks. */
    static Optional<DelimitedTable> table(InputFile file, Settings settings, ExporterTable exporters) {
        boolean download = DOWNLOAD.matcher(file.fileName()).find();
        Predicate<String> signs = exporters.signs();
        Predicate<String> ofGpu = name -> NUMBERED_GPU.matcher(name).find()
                || (LEGEND.matcher(name).matches() && (signs.test(name) || name.contains("GPU-")));
        Predicate<TableHeader> joined = header -> time(header) >= 0
                && header.width() > 1
                && (download || header.names().stream().anyMatch(ofGpu));
        return DelimitedTable.find(file, settings, header -> joined.test(header) ? 1 : 0, 1)
                .filter(table -> time(table.header()) == 0
                        || table.header().names().stream().anyMatch(LEGEND.asMatchPredicate()));
    }

    private static int time(TableHeader header) {
        return IntStream.range(0, header.width())
                .filter(i -> header.names().get(i).equalsIgnoreCase("Time"))
                .findFirst()
                .orElse(-1);
    }

    static SplitParser<Sighting> of(DelimitedTable found, InputFile file, Settings settings, SeriesIdentifier naming) {
        DelimitedTable table = withWholeHeader(found, file);
        return TimeReader.parser(file, settings, times -> new GrafanaParser(table, naming, times));
    }

    /** The legends of a thousand series are longer than a file's head. */
    private static DelimitedTable withWholeHeader(DelimitedTable table, InputFile file) {
        String header = file.study(in -> {
            for (Lines lines = Lines.of(in); lines.next(); ) {
                if (lines.number() == table.headerLine()) {
                    return lines.text();
                }
            }
            return "";
        });
        List<String> names =
                new CellSplitter(table.delimiter(), true).split(header).cells();
        return new DelimitedTable(
                table.delimiter(), new TableHeader(names), table.headerLine(), table.multiline(), true);
    }

    @Override
    public boolean splittable() {
        return table.splittable();
    }

    @Override
    public void parse(SplitInput in, ParseOutput<Sighting> out) throws IOException {
        Map<Integer, SeriesFeeds.Feed> feeds = open(in.split().file(), out);
        SampleClock clock = new SampleClock(times, naming.settings(), out);
        int time = time(table.header());
        boolean pointsMayGroup = table.mayGroupWithPoints();
        table.scan(in, out, row -> {
            if (!row.terminated() && row.width() < table.header().namedWidth()) {
                throw table.wrongWidth(row);
            }
            long millis = clock.millis(row.cell(time));
            feeds.forEach((column, feed) -> {
                String cell = row.cell(column);
                if (!Cells.isMissing(cell)) {
                    feed.add(millis, TelemetryValues.cell(cell, feed.field, pointsMayGroup, out::note));
                }
            });
            out.countRow();
        });
    }

    /** By column. */
    private Map<Integer, SeriesFeeds.Feed> open(String file, ParseOutput<Sighting> out) {
        SeriesFeeds all = new SeriesFeeds(file, naming, out);
        Map<Integer, SeriesFeeds.Feed> feeds = new LinkedHashMap<>();
        List<String> names = table.header().names();
        int time = time(table.header());
        String firstFault = null;
        for (int i = 0; i < names.size(); i++) {
            int column = i;
            if (column == time || names.get(column).isEmpty()) {
                continue;
            }
            try {
                Legend legend = Legend.of(names.get(column))
                        .orElseThrow(() -> new BadRow("it does not have the form NAME{label=\"value\"}"));
                all.open(legend.metric(), legend.labels()).ifPresent(feed -> feeds.put(column, feed));
            } catch (BadRow e) {
                out.passOver("(a legend that names no GPU)", column);
                if (firstFault == null) {
                    firstFault = "column " + (column + 1) + " is headed " + Text.quote(names.get(column)) + ": "
                            + e.reason();
                }
            }
        }
        if (firstFault != null && feeds.isEmpty()) {
            throw new InputException(
                    file + " has no legend that names a metric and a GPU; " + firstFault + ". " + WITH_LABELS);
        }
        if (firstFault != null) {
            out.note(TelemetryWarning.GRAFANA_COLUMNS.of(WITH_LABELS));
        }
        return feeds;
    }
}
