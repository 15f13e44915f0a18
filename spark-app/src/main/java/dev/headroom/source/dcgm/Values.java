package dev.headroom.source.dcgm;

import dev.headroom.core.Times;
import dev.headroom.source.BadRow;
import java.time.Instant;
import java.time.ZoneId;
import java.util.regex.Pattern;

/** The numbers and times of telemetry, from text. */
final class Values {
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");
    private static final int EXACT_DIGITS = 15;

    /** September 2001: anything earlier is a counter or a number cut short, not the time of a GPU's sample. */
    private static final double EARLIEST_MILLIS = 1e12;

    private static final double LATEST_MILLIS = 7e12;

    private Values() {}

    /** NaN for what is not a plain decimal number. */
    static double number(String text) {
        long digits = 0;
        double scale = 0;
        boolean plain = !text.isEmpty() && text.length() <= EXACT_DIGITS && !text.equals(".");
        for (int i = 0; plain && i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= '0' && c <= '9') {
                digits = 10 * digits + (c - '0');
                scale *= 10;
            } else {
                plain = c == '.' && scale == 0;
                scale = 1;
            }
        }
        if (plain) {
            return digits / Math.max(1, scale);
        }
        String stripped = text.strip();
        return DECIMAL.matcher(stripped).matches() ? Double.parseDouble(stripped) : Double.NaN;
    }

    /** Unix time in seconds, milliseconds, microseconds or nanoseconds, which its size tells apart. */
    static long epochMillis(String text) {
        double time = number(text);
        double millis = time < 1e11 ? 1e3 * time : time < 1e14 ? time : time < 1e17 ? time / 1e3 : time / 1e6;
        if (!(millis >= EARLIEST_MILLIS && millis < LATEST_MILLIS)) {
            throw BadRow.value("the timestamp", text, "a Unix time of this century");
        }
        return Math.round(millis);
    }

    /** Unix time, ISO 8601, or nvidia-smi's 2026/03/02 08:00:00.000. */
    static long timeMillis(String text, ZoneId zone) {
        if (text.length() < 8 || (text.charAt(4) != '-' && text.charAt(4) != '/')) {
            if (text.indexOf(':') < 0) {
                return epochMillis(text);
            }
        }
        return Times.parseIso(text.replace('/', '-'), zone)
                .map(Instant::toEpochMilli)
                .orElseThrow(
                        () -> BadRow.value("the timestamp", text, "Unix time or a time that starts with its year"));
    }
}
