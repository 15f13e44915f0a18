package dev.headroom.report;

import dev.headroom.core.Text;
import java.util.Arrays;
import java.util.Locale;

/** Text for a terminal, line by line. Every value is made printable on its way in, as {@link Html} escapes it. */
final class Terminal {
    private final StringBuilder text = new StringBuilder();

    /** Fills a constant format, which may hold line breaks, and ends the line. */
    Terminal line(String format, Object... values) {
        Object[] safe = Arrays.stream(values)
                .map(value -> value instanceof String words ? Text.printable(words) : value)
                .toArray();
        text.append(String.format(Locale.ROOT, format, safe).stripTrailing()).append('\n');
        return this;
    }

    /** What a summary's first line says of its data. */
    static String synthetic(boolean synthetic) {
        return synthetic ? " (synthetic data)" : "";
    }

    /** Nothing where the value is empty. */
    Terminal field(String label, String value) {
        return value.isEmpty() ? this : line("  %-15s %s", label, value);
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
