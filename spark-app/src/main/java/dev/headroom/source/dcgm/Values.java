package dev.headroom.source.dcgm;

import dev.headroom.core.Times;
import dev.headroom.source.BadRow;
import dev.headroom.source.delimited.Cells;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The numbers and times of telemetry, from text. */
final class Values {
    private static final Pattern WITH_UNIT = Pattern.compile("([\\d.,]++)\\h*+([%A-Za-z]*+)");
    private static final Pattern GROUPED = Pattern.compile("\\d{1,3}(,\\d{3}){1,2}(\\.\\d+)?");
    private static final Pattern ROUNDED_BY_SPREADSHEET = Pattern.compile("\\d[.,]\\d{1,5}E\\+\\d+");

    /** September 2001: anything earlier is a counter or a number cut short, not the time of a GPU's sample. */
    private static final double EARLIEST_MILLIS = 1e12;

    private static final double LATEST_MILLIS = 7e12;

    private Values() {}

    /** NaN for what is not a plain decimal number. */
    static double number(String text) {
        return Cells.number(text.strip());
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

    /** Whether a time is a date and a clock reading, not a Unix time. */
    static boolean isCalendar(String text) {
        return text.indexOf(':') >= 0 || text.indexOf('/') >= 0 || text.indexOf('-') > 0;
    }

    /** Whether a calendar time depends on the zone in which it is read. */
    static boolean isLocal(String text) {
        return !calendar(text, ZoneOffset.UTC).equals(calendar(text, ZoneOffset.MAX));
    }

    /** Unix time, ISO 8601, or nvidia-smi's 2026/03/02 08:00:00.000. */
    static long timeMillis(String text, ZoneId zone) {
        if (!isCalendar(text)) {
            if (text.indexOf('E') >= 0 && ROUNDED_BY_SPREADSHEET.matcher(text).matches()) {
                throw BadRow.value("the timestamp", text, "exact: a spreadsheet has rounded it");
            }
            return epochMillis(text.replace(',', '.'));
        }
        ZonedDateTime time = calendar(text, zone).atZone(zone);
        if (!time.equals(time.withLaterOffsetAtOverlap()) && isLocal(text)) {
            throw BadRow.value("the timestamp", text, "one moment: that hour came twice in " + zone);
        }
        return time.toInstant().toEpochMilli();
    }

    private static Instant calendar(String text, ZoneId zone) {
        return Times.parseIso(text.replace('/', '-'), zone)
                .orElseThrow(
                        () -> BadRow.value("the timestamp", text, "Unix time or a time that starts with its year"));
    }

    /** A cell with or without its unit, in the field's own unit; NaN for [N/A] and the like. */
    static double cell(String text, Field field) {
        double plain = Cells.number(text);
        if (!Double.isNaN(plain)) {
            return plain;
        }
        Matcher parts = WITH_UNIT.matcher(text);
        if (!parts.matches()) {
            return Double.NaN;
        }
        String unit = parts.group(2);
        boolean memory = field.unit().equals("MiB");
        // Memory comes in whole MiB, so a comma there groups thousands; elsewhere it is a decimal comma.
        boolean grouped = memory && GROUPED.matcher(parts.group(1)).matches();
        double value = Cells.number(parts.group(1).replace(",", grouped ? "" : "."));
        if (unit.isEmpty() || unit.equalsIgnoreCase(field.unit())) {
            return value;
        }
        return unit.equals("%") && field.metric().isUtilization() ? value / 100 : Double.NaN;
    }
}
