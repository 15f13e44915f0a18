package dev.headroom.ingest.text;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Settings;
import dev.headroom.core.Times;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.model.Span;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a time in any form that programs and spreadsheets write.
 *
 * @param zone applies where the text names none
 * @param order null where it is not known, so that a date that depends on it is no time
 * @param witness is shown each time, while a file is studied for its order
 */
public record TimeReader(
        ZoneId zone, @Nullable DateOrder order, @Nullable Consumer<String> witness) implements Serializable {
    public static final TimeReader UTC = new TimeReader(ZoneOffset.UTC, null);

    private static final int LONGEST_TIME = 64;
    private static final double FIRST_UNIX_COUNT = 1e5;
    private static final Instant FIRST_COUNTED = Instant.parse("1990-01-01T00:00:00Z");
    private static final Instant LAST_COUNTED = Instant.parse("2101-01-01T00:00:00Z");

    private static final String CLOCK = "(?:(?:[ ,T]+| at )(?<hour>\\d\\d?):(?<rest>\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?)"
            + " ?(?<half>[AP]\\.?M\\.?)?)? ?(?<zone>Z|UTC|GMT|[+-]\\d\\d:?\\d\\d)?";
    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?";
    private static final String YEAR = "(?<year>\\d{4}|\\d\\d)";
    private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th)?";
    private static final String MONTH_NAME = "(?<month>[a-z]{3,9})\\.?";
    /** With dashes the year has four digits, since 26-03-04 may start with it. */
    private static final Pattern EITHER_ORDER =
            form("(?<day>\\d\\d?)(?:/|-(?=\\d+-\\d{4}))(?<month>\\d\\d?)[/-]" + YEAR + CLOCK);

    private static final List<Pattern> CERTAIN_FORMS = List.of(
            form("(?<day>\\d\\d?)\\. ?(?<month>\\d\\d?)\\. ?" + YEAR + CLOCK),
            form("(?<year>\\d{4})[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)" + CLOCK),
            form("(?<year>(?:19|20)\\d\\d)(?<month>\\d\\d)(?<day>\\d\\d)" + CLOCK),
            form(WEEKDAY + DAY + "[-./ ]+" + MONTH_NAME + "[-/, ]+" + YEAR + CLOCK),
            form(WEEKDAY + MONTH_NAME + "[- ]+" + DAY + "[-, ]+" + YEAR + CLOCK),
            form(WEEKDAY + MONTH_NAME + " +" + DAY + CLOCK + " " + YEAR));
    private static final Pattern COMPACT = Pattern.compile("^(\\d{8}T\\d\\d)(\\d\\d)(\\d\\d)");
    private static final Pattern REGION = Pattern.compile("(?<=[\\dZ])\\[[\\w/+-]+]$");

    private static final Pattern YEAR_LAST =
            Pattern.compile("(?<![\\d/-])\\d\\d?(?:/\\d\\d?[/-]\\d\\d|-\\d\\d?-\\d{4})");
    /** Two digits from here on are a year of the last century, as in POSIX: 1/1/70 is where Unix time starts. */
    private static final int FIRST_SHORT_YEAR = 69;

    public TimeReader(ZoneId zone, @Nullable DateOrder order) {
        this(zone, order, null);
    }

    private static Pattern form(String pattern) {
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE);
    }

    /** The orders in which this is a date, if the order matters to it; else none. */
    static Set<DateOrder> possibleFor(String text) {
        if (text.length() > LONGEST_TIME || !(isDateMark(text, 1) || isDateMark(text, 2))) {
            return Set.of();
        }
        Matcher parts = EITHER_ORDER.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group("day")) == Integer.parseInt(parts.group("month"))) {
            return Set.of();
        }
        return Stream.of(DateOrder.values())
                .filter(order ->
                        new TimeReader(ZoneOffset.UTC, order).read(text).isPresent())
                .collect(Collectors.toSet());
    }

    /**
     * The parser of a file whose times are in the user's zone, or in UTC. If the file's head has a date such as
     * 03/04/2026, a first parser reads the whole file on the driver, for the order of day and month.
     */
    public static <T extends Record> SplitParser<T> parser(
            InputFile file, Settings settings, Function<TimeReader, SplitParser<T>> parserFor) {
        return parser(file, settings, ZoneOffset.UTC, parserFor);
    }

    /** The same, for a format with a zone of its own. */
    public static <T extends Record> SplitParser<T> parser(
            InputFile file, Settings settings, ZoneId usual, Function<TimeReader, SplitParser<T>> parserFor) {
        ZoneId zone = settings.zone().orElse(usual);
        DateOrder order = TextSettings.of(settings).dateOrder();
        if (order == null && YEAR_LAST.matcher(file.head()).find()) {
            order = file.study(in -> {
                DateEvidence dates = new DateEvidence();
                parserFor
                        .apply(new TimeReader(zone, null, text -> dates.add(in.lineCount(), "a time", text)))
                        .parse(in, ParseOutput.discarding());
                return dates.order(file.name());
            });
        }
        return parserFor.apply(new TimeReader(zone, order));
    }

    /** Empty for what is no time. */
    public Optional<Instant> read(String text) {
        if (text.length() > LONGEST_TIME) {
            return Optional.empty();
        }
        double count = count(text);
        Optional<Instant> time = Double.isNaN(count) ? Times.parseIso(text, zone) : counted(count);
        if (time.isPresent()) {
            return time;
        }
        if (witness != null) {
            witness.accept(text);
            return roughly(text);
        }
        // As nvidia-smi writes every sample's time.
        return text.indexOf('/') == 4
                ? Times.parseIso(text.replace('/', '-'), zone).or(() -> readOtherForms(text))
                : readOtherForms(text);
    }

    /** For telling a time from other text, before the file's order of day and month is known. */
    public static Optional<Instant> roughly(String text) {
        return new TimeReader(ZoneOffset.UTC, DateOrder.DAY_FIRST)
                .read(text)
                .or(() -> new TimeReader(ZoneOffset.UTC, DateOrder.MONTH_FIRST).read(text));
    }

    /** Throws {@link BadRow} for what is no time. */
    public Instant require(String column, String text) {
        return read(text)
                .orElseThrow(() -> BadRow.value(
                        column,
                        text,
                        Cells.isRounded(text)
                                ? "exact: a spreadsheet has rounded it"
                                : possibleFor(text).size() > 1
                                        ? "one date: set input.date-order=day-first or =month-first"
                                        : "a time such as 2026-03-04 15:30:00"));
    }

    /** Whether a time depends on the zone in which it is read. */
    public boolean isLocal(String text) {
        boolean plain = text.length() == 19 && text.charAt(4) == '-' && text.charAt(16) == ':';
        return plain
                || (!(count(text) >= FIRST_UNIX_COUNT)
                        && !new TimeReader(ZoneOffset.UTC, order)
                                .read(text)
                                .equals(new TimeReader(ZoneOffset.MAX, order).read(text)));
    }

    /** The other moment that a time read from this text may mean, in the hour that repeats; else the same. */
    public Instant laterReading(String text, Instant time) {
        Instant later = zone.getRules().isFixedOffset()
                ? time
                : time.atZone(zone).withLaterOffsetAtOverlap().toInstant();
        return !later.equals(time) && isLocal(text) ? later : time;
    }

    /**
     * Returns the first pass of the hour that repeats in autumn, if a run was read as lying wholly in that pass from local
     * times, and so may as well lie in the second. Else returns null.
     */
    public @Nullable Span repeatedHour(String startText, @Nullable Instant start, @Nullable Instant end) {
        if (start == null || end == null || laterReading(startText, start).equals(start)) {
            return null;
        }
        ZoneOffsetTransition change = zone.getRules().nextTransition(start);
        long at = change.getInstant().toEpochMilli();
        return end.toEpochMilli() < at ? new Span(at + change.getDuration().toMillis(), at) : null;
    }

    /** Unix time in seconds, milliseconds, microseconds or nanoseconds, which its size tells apart. */
    public static double unixMillis(double count) {
        return count < 1e11 ? 1e3 * count : count < 1e14 ? count : count < 1e17 ? count / 1e3 : count / 1e6;
    }

    private static double count(String text) {
        return text.indexOf('-') >= 0 || Cells.isRounded(text) ? Double.NaN : Cells.number(text.replace(',', '.'));
    }

    private Optional<Instant> readOtherForms(String written) {
        String text = COMPACT.matcher(REGION.matcher(written).replaceFirst("")).replaceFirst("$1:$2:$3");
        Matcher either = EITHER_ORDER.matcher(text);
        if (either.matches()) {
            Set<DateOrder> orders = order == null ? possibleFor(text) : Set.of(order);
            return orders.size() > 1 ? Optional.empty() : time(either, orders.contains(DateOrder.MONTH_FIRST));
        }
        for (Pattern form : CERTAIN_FORMS) {
            Matcher parts = form.matcher(text);
            if (parts.matches()) {
                return time(parts, false);
            }
        }
        return Optional.empty();
    }

    private Optional<Instant> time(Matcher parts, boolean swapped) {
        String month = parts.group(swapped ? "day" : "month").toUpperCase(Locale.ROOT);
        String year = parts.group("year");
        String century = year.length() > 2 ? "" : Integer.parseInt(year) < FIRST_SHORT_YEAR ? "20" : "19";
        String date = century + year + "-" + monthNumber(month) + "-" + parts.group(swapped ? "month" : "day");
        int hour = Integer.parseInt(requireNonNullElse(parts.group("hour"), "0"));
        String half = parts.group("half");
        if (half != null && hour <= 12) {
            hour = hour % 12 + (Character.toUpperCase(half.charAt(0)) == 'P' ? 12 : 0);
        }
        String offset = requireNonNullElse(parts.group("zone"), "").toUpperCase(Locale.ROOT);
        return Times.parseIso(date + " " + hour + ":" + requireNonNullElse(parts.group("rest"), "00") + offset, zone);
    }

    private static String monthNumber(String month) {
        return Stream.of(Month.values())
                .filter(known -> known.name().startsWith(month))
                .findFirst()
                .map(known -> Integer.toString(known.getValue()))
                .orElse(month);
    }

    /** A spreadsheet's days or a Unix time: between 1990 and 2100 their ranges lie far apart. */
    private Optional<Instant> counted(double count) {
        Instant time = count < FIRST_UNIX_COUNT
                ? LocalDate.of(1899, 12, 30)
                        .atStartOfDay()
                        .plusSeconds(Math.round(count * 86_400))
                        .atZone(zone)
                        .toInstant()
                : Instant.ofEpochMilli(Math.round(unixMillis(count)));
        return time.isBefore(FIRST_COUNTED) || !time.isBefore(LAST_COUNTED) ? Optional.empty() : Optional.of(time);
    }

    private static boolean isDateMark(String text, int at) {
        return text.startsWith("/", at) || text.startsWith("-", at);
    }
}
