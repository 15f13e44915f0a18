package dev.headroom.report;

import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A chart's scale. It has few enough ticks for a phone.
 *
 * @param format words a value for a tooltip
 */
record Axis(String title, double least, double most, List<Tick> ticks, DoubleFunction<String> format) {
    private static final int MOST_TICKS = 5;
    private static final int MOST_CATEGORY_LABELS = 10;
    private static final long HOUR = 3600;
    private static final long DAY = 24 * HOUR;
    private static final List<Long> TIME_STEPS =
            List.of(HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, DAY, 2 * DAY, 4 * DAY, 7 * DAY, 10 * DAY, 14 * DAY);

    record Tick(double value, String label) {}

    /** From zero to a round number at or above {@code largest}. */
    static Axis numbers(String title, double largest) {
        return rounded(title, largest, Axis::compact, Text::number);
    }

    /** The same for fractions, shown as percentages. */
    static Axis percents(String title, double largest) {
        return rounded(title, largest, value -> compact(100 * value) + "%", Text::percent);
    }

    private static Axis rounded(
            String title, double largest, DoubleFunction<String> label, DoubleFunction<String> format) {
        double top = largest > 0 ? largest : 1;
        double power = Math.pow(10, Math.floor(Math.log10(top / MOST_TICKS)));
        double step = DoubleStream.of(1, 2, 5, 10)
                .map(factor -> factor * power)
                .filter(size -> Numbers.ceil(top / size) <= MOST_TICKS)
                .findFirst()
                .orElseThrow();
        int steps = (int) Numbers.ceil(top / step);
        return new Axis(
                title,
                0,
                steps * step,
                IntStream.rangeClosed(0, steps)
                        .mapToObj(i -> new Tick(i * step, label.apply(i * step)))
                        .toList(),
                format);
    }

    private static String compact(double value) {
        if (value >= 1e6) {
            return compact(value / 1e6) + "M";
        }
        return value >= 1e4
                ? compact(value / 1e3) + "k"
                : new BigDecimal(value, new MathContext(4)).stripTrailingZeros().toPlainString();
    }

    /** Category {@code i} stands at the value {@code i}. Of many, only some are labelled. */
    static Axis categories(String title, List<String> names) {
        int every = names.size() <= MOST_CATEGORY_LABELS ? 1 : (names.size() + MOST_TICKS) / (MOST_TICKS + 1);
        List<Tick> ticks = IntStream.range(0, names.size())
                .filter(i -> i % every == 0)
                .mapToObj(i -> new Tick(i, names.get(i)))
                .toList();
        return new Axis(title, -0.5, names.size() - 0.5, ticks, value -> names.get((int) Math.round(value)));
    }

    /** Values are Unix seconds. Without {@code calendar} they count from an arbitrary origin, and read as days. */
    static Axis time(Instant from, Instant to, ZoneId zone, boolean calendar) {
        long first = from.getEpochSecond();
        long last = Math.max(first + 1, to.getEpochSecond());
        if (!calendar) {
            List<Tick> days = numbers("", (last - first) / (double) DAY).ticks.stream()
                    .map(day -> new Tick(first + day.value * DAY, day.label))
                    .filter(day -> day.value <= last)
                    .toList();
            return new Axis(
                    "Days from the start",
                    (double) first,
                    (double) last,
                    days,
                    value -> "Day " + Text.number((value - first) / DAY));
        }
        DateTimeFormatter full =
                DateTimeFormatter.ofPattern("d MMM yyyy HH:mm", Locale.ENGLISH).withZone(zone);
        return new Axis(
                "",
                (double) first,
                (double) last,
                calendarTicks(from.atZone(zone), last),
                value -> full.format(Instant.ofEpochSecond((long) value)));
    }

    private static List<Tick> calendarTicks(ZonedDateTime from, long last) {
        long span = last - from.toEpochSecond();
        long step = TIME_STEPS.stream()
                .filter(size -> span <= size * MOST_TICKS)
                .findFirst()
                .orElse(0L);
        long months = 1 + span / (31 * DAY * MOST_TICKS);
        ZonedDateTime midnight = from.truncatedTo(ChronoUnit.DAYS);
        DateTimeFormatter label =
                DateTimeFormatter.ofPattern(step == 0 ? "MMM yyyy" : step < DAY ? "HH:mm" : "d MMM", Locale.ENGLISH);
        return Stream.iterate(
                        step == 0
                                ? midnight.withDayOfMonth(1)
                                : step >= DAY && midnight.isBefore(from) ? midnight.plusDays(1) : midnight,
                        time -> time.toEpochSecond() <= last,
                        time -> step == 0
                                ? time.plusMonths(months)
                                : step < DAY ? time.plusSeconds(step) : time.plusDays(step / DAY))
                .filter(time -> !time.isBefore(from))
                .map(time -> new Tick((double) time.toEpochSecond(), label.format(time)))
                .toList();
    }

    /** Where a value lies, from 0 to 100. */
    double percent(double value) {
        return 100 * (Math.max(least, Math.min(most, value)) - least) / (most - least);
    }
}
