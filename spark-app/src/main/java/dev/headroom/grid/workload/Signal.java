package dev.headroom.grid.workload;

import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.DateOrder;
import dev.headroom.ingest.text.SmallTable;
import dev.headroom.ingest.text.TableHeader;
import dev.headroom.ingest.text.TimeReader;
import dev.headroom.model.Span;
import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoublePredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A series of frequency, price or carbon intensity. A reading holds until the next, or for one step before a gap. */
public record Signal(String column, long[] starts, long[] ends, double[] values) implements Serializable {
    /** So many usual steps without a reading are a gap. */
    private static final int STEPS_IN_GAP = 4;

    private static final List<String> TIME =
            List.of("datetime utc", "utc time", "time utc", "datetime", "timestamp", "time", "start", "dtm", "date");
    private static final List<String> USUAL_VALUES = List.of("frequency", "frequency hz", "price", "carbon", "value");
    private static final DateTimeFormatter ELEXON_TIME = DateTimeFormatter.ofPattern("uuuuMMddHHmmss");

    private record Reading(long millis, double value, long line) {}

    public static Signal constant(double value) {
        return new Signal("", new long[] {Long.MIN_VALUE / 4}, new long[] {Long.MAX_VALUE / 4}, new double[] {value});
    }

    /**
     * Reads a table with a time and a value, or Elexon's {@code FREQ} records.
     *
     * @param named the value's column, if the user named one
     * @param words else the first column whose name has one of these is taken, or the only one
     */
    public static Signal read(
            Storage storage,
            Path file,
            ZoneId zone,
            @Nullable DateOrder order,
            @Nullable String named,
            List<String> words) {
        SmallTable table = new SmallTable(
                storage,
                file,
                Stream.concat(TIME.stream(), USUAL_VALUES.stream()).toList(),
                text -> text.replaceFirst("\\A\uFEFF?HDR,.*", "record,time,frequency"));
        boolean elexon = table.names().equals(List.of("record", "time", "frequency"));
        String time = table.require(TIME);
        String value = named != null ? table.require(List.of(named)) : valueColumn(table, time, words);
        TimeReader times = table.times(time.contains("utc") ? ZoneOffset.UTC : zone, order, List.of(time));
        List<Reading> readings = new ArrayList<>();
        table.forEach(row -> {
            if (elexon && row.cell(0).equals("FTR")) {
                return;
            }
            Instant at = elexon ? elexonTime(row.cell(time), zone) : row.time(time, times);
            if (!readings.isEmpty() && readings.get(readings.size() - 1).millis() >= at.toEpochMilli()) {
                // The hour that repeats when the clocks go back.
                at = times.laterReading(row.cell(time), at);
            }
            readings.add(new Reading(
                    at.toEpochMilli(), Cells.isMissing(row.cell(value)) ? Double.NaN : row.number(value), row.line()));
        });
        return of(table, value, readings);
    }

    private static Instant elexonTime(String text, ZoneId zone) {
        try {
            return LocalDateTime.parse(text, ELEXON_TIME).atZone(zone).toInstant();
        } catch (DateTimeException e) {
            throw BadRow.value("time", text, "a time such as 20181010103745");
        }
    }

    private static String valueColumn(SmallTable table, String time, List<String> words) {
        List<String> others = table.names().stream()
                .filter(name -> !name.isEmpty() && !TableHeader.normalise(name).equals(TableHeader.normalise(time)))
                .toList();
        return others.stream()
                .filter(name -> others.size() == 1 || words.stream().anyMatch(TableHeader.normalise(name)::contains))
                .findFirst()
                .orElseThrow(() -> table.fault(
                        table.headerLine(), "no column's name has " + String.join(" or ", words) + " in it"));
    }

    private static Signal of(SmallTable table, String column, List<Reading> given) {
        given.sort(Comparator.comparingLong(Reading::millis));
        List<Reading> readings = new ArrayList<>();
        for (Reading reading : given) {
            Reading last = readings.isEmpty() ? null : readings.get(readings.size() - 1);
            if (last == null || last.millis() < reading.millis()) {
                readings.add(reading);
            } else if (Double.compare(last.value(), reading.value()) != 0) {
                throw table.fault(reading.line(), "line " + last.line() + " gives another value for the same time");
            }
        }
        int[] known = IntStream.range(0, readings.size())
                .filter(i -> !Double.isNaN(readings.get(i).value()))
                .toArray();
        if (known.length < 2) {
            throw table.fault(table.headerLine(), "a series needs two values or more under " + Text.quote(column));
        }
        long[] steps = IntStream.range(1, readings.size())
                .mapToLong(i -> readings.get(i).millis() - readings.get(i - 1).millis())
                .toArray();
        long usual = Arrays.stream(steps).sorted().toArray()[(steps.length - 1) / 2];
        return new Signal(
                column,
                Arrays.stream(known).mapToLong(i -> readings.get(i).millis()).toArray(),
                Arrays.stream(known)
                        .mapToLong(i -> readings.get(i).millis()
                                + (i < steps.length && steps[i] <= STEPS_IN_GAP * usual ? steps[i] : usual))
                        .toArray(),
                Arrays.stream(known).mapToDouble(i -> readings.get(i).value()).toArray());
    }

    public boolean isConstant() {
        return values.length == 1;
    }

    public Span span() {
        return new Span(starts[0], ends[ends.length - 1]);
    }

    public Signal moved(long millis) {
        return new Signal(
                column,
                Arrays.stream(starts).map(time -> time + millis).toArray(),
                Arrays.stream(ends).map(time -> time + millis).toArray(),
                values);
    }

    /** The times in which the value passes a test, in order. */
    public List<Span> where(DoublePredicate test) {
        return CallSource.merged(IntStream.range(0, values.length)
                .filter(i -> test.test(values[i]))
                .mapToObj(i -> new Span(starts[i], ends[i]))
                .toList());
    }

    /** The sum of value times milliseconds, with {@code unknown} for the value where there is none. */
    public double integral(long from, long to, double unknown) {
        int found = Arrays.binarySearch(starts, from);
        double sum = 0;
        long covered = 0;
        for (int i = found >= 0 ? found : Math.max(0, -found - 2); i < starts.length && starts[i] < to; i++) {
            long millis = Math.max(0, Math.min(to, ends[i]) - Math.max(from, starts[i]));
            sum += values[i] * millis;
            covered += millis;
        }
        return sum + unknown * (to - from - covered);
    }

    /** The share of a period in which the value is known. */
    public double coverage(Span period) {
        long unknown = period.without(where(value -> true)).stream()
                .mapToLong(Span::millis)
                .sum();
        return 1 - (double) unknown / period.millis();
    }

    /** Over the part of a period in which it is known. */
    public double mean(Span period) {
        return integral(period.from(), period.to(), 0) / period.millis() / coverage(period);
    }
}
