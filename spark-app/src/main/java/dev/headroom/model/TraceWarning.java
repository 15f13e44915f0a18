package dev.headroom.model;

import dev.headroom.core.WarningCode;

/** The warnings about a trace as a whole, which any command may show. */
public enum TraceWarning implements WarningCode {
    SHORT_KEY("privacy.key has fewer than {} characters, so it can be guessed, and the names"
            + " behind the pseudonyms with it; make a key with `openssl rand -hex 32`."),
    LATEST_NOT_WRITTEN("The store is written, but its folder {}, for other programs, is missing or out"
            + " of date until the next ingest: {}"),
    SYNTHETIC("This is synthetic data. The figures describe no real cluster."),

    REJECTED_ROWS("{n} {} {n row/rows} could not be read and {n is/are} left out{rows}"),
    DROPPED_VALUES("Dropped {n telemetry value} as impossible, unreadable or not a number."),
    EXPORT_GAP("The exports{} do not cover {examples}. Unless no job came then, jobs and their"
            + " hours are missing: add an export of that time. Exports may overlap."),
    OUTSIDE_PERIOD("The records cover {}, and {} ran outside that period: {}{}. {} {select.from}"
            + " and {select.to} set the period."),
    RELATIVE_TIMES("This trace counts time from an arbitrary origin, taken as 1970-01-01, so its"
            + " dates and hours are not real ones."),
    EARLIER_RELEASE("{}");

    private final String template;

    TraceWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
