package dev.headroom.ingest.format.dcgm;

import dev.headroom.core.Warning;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.DecimalMark;
import dev.headroom.ingest.text.TimeReader;
import dev.headroom.model.Metric;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The numbers and times of telemetry, from text. */
final class TelemetryValues {
    private static final Pattern WITH_UNIT = Pattern.compile("(\\d(?:[\\d.,\\h]{0,40}\\d)?)\\h*+([%A-Za-z]*+)");

    /** September 2001: anything earlier is a counter or a number cut short, not the time of a GPU's sample. */
    private static final double EARLIEST_MILLIS = 1e12;

    private static final double LATEST_MILLIS = 7e12;

    private TelemetryValues() {}

    /** NaN for what is not a plain decimal number. */
    static double number(String text) {
        return Cells.number(text.strip());
    }

    /** A Unix time in any unit. */
    static long epochMillis(String text) {
        double millis = TimeReader.unixMillis(number(text));
        if (!(millis >= EARLIEST_MILLIS && millis < LATEST_MILLIS)) {
            throw BadRow.value("the timestamp", text, "a Unix time of this century");
        }
        return Math.round(millis);
    }

    /** A sample cannot be placed in the hour that repeats when clocks go back. */
    static long timeMillis(String text, TimeReader times) {
        Instant time = times.require("the timestamp", text);
        if (!times.laterReading(text, time).equals(time)) {
            throw BadRow.value("the timestamp", text, "one moment: that hour came twice in " + times.zone());
        }
        if (time.toEpochMilli() < EARLIEST_MILLIS) {
            throw BadRow.value("the timestamp", text, "a time of this century");
        }
        return time.toEpochMilli();
    }

    /** A cell with or without its unit, in the field's own unit; NaN for [N/A] and the like. */
    static double cell(String text, SeriesField field, boolean pointsMayGroup, Consumer<Warning> note) {
        // Prometheus's own exponents, in lower case, are exact.
        if (field.unit() == SeriesUnit.JOB_ID && text.contains("E") && Cells.isRounded(text)) {
            note.accept(TelemetryWarning.ROUNDED_JOB_IDS.of());
            return Double.NaN;
        }
        double plain = Cells.number(text);
        if (!Double.isNaN(plain) && !(pointsMayGroup && DecimalMark.isAmbiguous(text))) {
            return plain;
        }
        Matcher parts = WITH_UNIT.matcher(text);
        if (!parts.matches()) {
            return Double.NaN;
        }
        String number = parts.group(1).replace('\u00A0', ' ').replace('\u202F', ' ');
        SeriesUnit unit = parts.group(2).isEmpty()
                ? field.unit()
                : SeriesUnit.written(parts.group(2), field.metric()).orElse(null);
        if (unit == null) {
            return Double.NaN;
        }
        double value = DecimalMark.isAmbiguous(number)
                ? settled(number, field.metric(), unit, pointsMayGroup, note)
                : DecimalMark.POINT.read(number);
        return unit == field.unit()
                ? value
                : unit.inMetricUnits(value) / field.unit().inMetricUnits(1);
    }

    /** Reads 1,234 or 1.234 where the field or the table leaves it one meaning. */
    private static double settled(
            String number, Metric metric, SeriesUnit unit, boolean pointsMayGroup, Consumer<Warning> note) {
        boolean comma = number.contains(",");
        double grouped = Cells.number(number.replace(comma ? "," : ".", ""));
        if (comma && unit.whole()) {
            return grouped;
        }
        if ((comma || pointsMayGroup) && metric.possible(unit.inMetricUnits(grouped))) {
            note.accept(TelemetryWarning.AMBIGUOUS_NUMBERS.of());
            return Double.NaN;
        }
        return grouped / 1000;
    }
}
