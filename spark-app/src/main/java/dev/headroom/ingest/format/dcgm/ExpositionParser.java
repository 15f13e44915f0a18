package dev.headroom.ingest.format.dcgm;

import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.files.SplitInput;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Lines;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads scrapes whose samples have timestamps. Each line stands alone, so a file can be split anywhere. */
record ExpositionParser(SeriesIdentifier naming) implements SplitParser<Sighting> {
    private static final Pattern LINE = Pattern.compile("(?im)^[ \\t]*+(#[ \\t]*+(HELP|TYPE)[ \\t]++\\w++"
            + "|\\w++[ \\t]*+\\{.{0,2000}|\\{[^{\\n]{0,2000}\"[^\\n]{0,2000}\\}[ \\t]++[\\dN+-])");

    static boolean recognises(String head, ExporterTable exporters) {
        return LINE.matcher(head).results().map(MatchResult::group).anyMatch(exporters.signs());
    }

    @Override
    public void parse(SplitInput in, ParseOutput<Sighting> out) throws IOException {
        SeriesFeeds feeds = new SeriesFeeds(in.split().file(), naming, out);
        Map<String, Optional<SeriesFeeds.Feed>> feedBySeries = new HashMap<>();
        for (Lines lines = Lines.of(in); lines.next(); ) {
            String text = lines.text();
            try {
                ExpositionLine line = ExpositionLine.parse(text).orElse(null);
                if (line == null) {
                    out.skip(text.isBlank() ? "blank" : "comment");
                    continue;
                }
                Optional<SeriesFeeds.Feed> feed =
                        feedBySeries.computeIfAbsent(line.series(), unused -> feeds.open(line.name(), line.labels()));
                if (feed.isEmpty() || line.timestamp() == null) {
                    out.skip(feed.isEmpty() ? SeriesFeeds.OTHER_METRIC : SeriesFeeds.NO_TIME);
                } else {
                    feed.get().add(TelemetryValues.epochMillis(line.timestamp()), TelemetryValues.number(line.value()));
                    out.countRow();
                }
            } catch (BadRow e) {
                out.reject(lines.number(), e.reason(), text);
            }
        }
    }
}
