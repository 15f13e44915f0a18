package dev.headroom.ingest.join;

import dev.headroom.core.Warning;
import dev.headroom.model.Span;
import java.io.Serializable;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.TreeMap;

/** The times at which something was found, as one span for each month. */
final class Months implements Serializable {
    private static final long serialVersionUID = 1L;

    private final TreeMap<YearMonth, Span> spans = new TreeMap<>();

    void add(Span span) {
        spans.merge(YearMonth.from(Instant.ofEpochMilli(span.from()).atZone(ZoneOffset.UTC)), span, Span::spanning);
    }

    void merge(Months other) {
        other.spans.values().forEach(this::add);
    }

    /** Repeats a warning for each month, so that it is shown for these times only. */
    List<Warning> dating(Warning warning) {
        return spans.values().stream().map(span -> span.dating(warning)).toList();
    }
}
