package dev.headroom.ingest.format.jobtable;

import dev.headroom.core.Message;
import dev.headroom.core.Text;
import dev.headroom.core.Warning;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.Durations;
import dev.headroom.model.JobState;
import dev.headroom.model.Label;
import dev.headroom.model.Span;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One job's cells as numbers, times and names. A fault in a required column costs the row; elsewhere, only the value. */
final class JobValues {
    /** Ten years. */
    private static final double LONGEST_MINUTES = 10 * 366 * 24 * 60;

    private static final double LARGEST_COUNT = 1e7;
    private static final double LARGEST_OTHER = 1e10;
    /** Programs write dates beyond these, such as 1900-01-00 and 9999-12-31, where they have none. */
    private static final Instant EARLIEST = Instant.parse("1969-12-31T00:00:00Z");

    private static final Instant LATEST = Instant.parse("2200-01-01T00:00:00Z");
    private static final Pattern MINUTES = Pattern.compile("(?i)(?<=\\d) ?min(?:s|utes?)?$");
    private static final Pattern SHEET_ERROR = Pattern.compile("#[A-Z/0]{2,12}[!?]");

    private final JobCells job;
    private final ValueStyle style;
    private final List<Warning> notes = new ArrayList<>();

    JobValues(JobCells job, ValueStyle style) {
        this.job = job;
        this.style = style;
    }

    /** Warnings, which count only if the row is kept. */
    List<Warning> notes() {
        return notes;
    }

    static String withoutUnit(JobColumn column, String text) {
        if (text.isEmpty() || Character.isDigit(text.charAt(text.length() - 1))) {
            return text;
        }
        return switch (column) {
            case DURATION_MINUTES, TIME_LIMIT_MINUTES -> MINUTES.matcher(text).replaceFirst("");
            case MEMORY_SHARE ->
                text.endsWith("%") ? text.substring(0, text.length() - 1).strip() : text;
            default -> text;
        };
    }

    @Nullable
    String name(JobColumn column) {
        String text = job.get(column);
        boolean chosen = column == JobColumn.USER || column == JobColumn.ACCOUNT || column == JobColumn.JOB_NAME;
        return chosen && JobWords.isName(text, style.gaps()) ? text : JobWords.name(text);
    }

    /** In the column's own unit. */
    @Nullable
    Double amount(JobColumn column) {
        String text = JobWords.plain(job.get(column));
        if (text.isEmpty()) {
            return null;
        }
        boolean required = JobColumn.REQUIRED.contains(column);
        if (required ? Cells.isMissing(text) : Durations.isNone(text)) {
            return null;
        }
        double value = number(column, text);
        String expected = unmet(column, value);
        if (expected == null) {
            return value;
        }
        if (required
                && !(column == JobColumn.USED_GPUS && SHEET_ERROR.matcher(text).matches())) {
            throw BadRow.value(column.label(), job.get(column), expected);
        }
        noteUnreadable(column, expected);
        return null;
    }

    /** What the value should have been; null if it is. */
    private static @Nullable String unmet(JobColumn column, double value) {
        if (Double.isNaN(value)) {
            return column == JobColumn.TIME_LIMIT ? "hours:minutes:seconds" : "a number";
        }
        if (value < 0) {
            return "zero or more";
        }
        return value > most(column) ? "a plausible amount (at most " + Text.number(most(column)) + ")" : null;
    }

    private double number(JobColumn column, String text) {
        boolean inMinutes = column == JobColumn.DURATION_MINUTES || column == JobColumn.TIME_LIMIT_MINUTES;
        double seconds = inMinutes || column == JobColumn.TIME_LIMIT || column == JobColumn.LIMIT_SECONDS
                ? Durations.seconds(text)
                : Double.NaN;
        if (column == JobColumn.TIME_LIMIT || seconds >= 0) {
            return column == JobColumn.LIMIT_SECONDS ? seconds : seconds / 60;
        }
        double value = style.decimalMark().read(withoutUnit(column, text));
        boolean percent = text.endsWith("%")
                || (column == JobColumn.MEMORY_SHARE && job.columns().inPercent(column));
        return percent ? value / 100 : value;
    }

    private static double most(JobColumn column) {
        return switch (column) {
            case DURATION_MINUTES, TIME_LIMIT_MINUTES, TIME_LIMIT -> LONGEST_MINUTES;
            case LIMIT_SECONDS -> 60 * LONGEST_MINUTES;
            case REQUESTED_GPUS, USED_GPUS, NODES -> LARGEST_COUNT;
            case MEMORY_SHARE -> 1;
            default -> LARGEST_OTHER;
        };
    }

    @Nullable
    Instant time(JobColumn column) {
        String text = JobWords.plain(job.get(column));
        if (Cells.isMissing(text)) {
            return null;
        }
        Optional<Instant> time =
                style.times().read(text).filter(found -> found.isAfter(EARLIEST) && found.isBefore(LATEST));
        if (time.isEmpty()) {
            noteUnreadable(column, "a time such as 2026-03-04T15:30:00");
        }
        return time.orElse(null);
    }

    /** See {@link dev.headroom.ingest.text.TimeReader#repeatedHour}. */
    @Nullable
    Span repeatedHour(@Nullable Instant start, @Nullable Instant end) {
        return style.times().repeatedHour(job.get(JobColumn.START_TIME), start, end);
    }

    private void noteUnreadable(JobColumn column, String expected) {
        notes.add(JobTableWarning.TABLE_BAD_VALUES.of(column.label(), expected));
    }

    JobState state() {
        Optional<JobState> state = JobWords.state(job.get(JobColumn.STATE));
        if (state.isEmpty() && Cells.isMissing(job.get(JobColumn.STATE))) {
            notes.add(JobTableWarning.TABLE_NO_STATE.of());
        } else if (state.isEmpty()) {
            notes.add(JobTableWarning.TABLE_ODD_STATES.of().example(Message.quoted(job.get(JobColumn.STATE))));
        }
        return state.orElse(JobState.UNKNOWN);
    }

    List<Label> labels() {
        List<Label> labels = new ArrayList<>();
        for (int place : job.columns().labelPlaces()) {
            String value = JobWords.name(job.at(place));
            if (value != null) {
                labels.add(new Label(job.columns().names().get(place), value));
            }
        }
        return labels;
    }
}
