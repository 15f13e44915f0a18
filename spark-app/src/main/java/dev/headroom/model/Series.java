package dev.headroom.model;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Packed samples of one series within one UTC day.
 *
 * @param date such as 2026-03-02
 * @param times runs of (first, gap, count) as big-endian ints, in milliseconds since midnight
 * @param values three little-endian bytes each, in the {@link Metric}'s units; all ones for a dropped value
 */
public record Series(String date, SeriesKey key, byte[] times, byte[] values) {
    public static final int DAY_MILLIS = 86_400_000;

    /** A scrape whose value was dropped. It is kept because it tells the series' step. */
    public static final int MISSING = 0xFFFFFF;

    public static String dateOf(long epochDay) {
        return LocalDate.ofEpochDay(epochDay).toString();
    }

    public long midnightMillis() {
        // LocalDate.parse takes longer than summing the day's samples.
        return DAY_MILLIS
                * LocalDate.of(
                                Integer.parseInt(date, 0, 4, 10),
                                Integer.parseInt(date, 5, 7, 10),
                                Integer.parseInt(date, 8, 10, 10))
                        .toEpochDay();
    }

    /** How many samples there are, the dropped ones too. */
    public int size() {
        return values.length / 3;
    }

    public int[] unpackTimes() {
        int[] unpacked = new int[size()];
        ByteBuffer runs = ByteBuffer.wrap(times);
        for (int filled = 0; runs.hasRemaining(); ) {
            int first = runs.getInt();
            int gap = runs.getInt();
            int count = runs.getInt();
            for (int end = filled + count, time = first; filled < end; time += gap) {
                unpacked[filled++] = time;
            }
        }
        return unpacked;
    }

    public int units(int index) {
        // Read with the byte before it, which the first lacks.
        return index == 0
                ? (values[0] & 0xFF) | (values[1] & 0xFF) << 8 | (values[2] & 0xFF) << 16
                : (int) SeriesPacker.INTS.get(values, 3 * index - 1) >>> Byte.SIZE;
    }

    public void unpackUnits(int[] target, int from) {
        int size = size();
        target[from] = units(0);
        for (int i = 1; i < size; i++) {
            target[from + i] = (int) SeriesPacker.INTS.get(values, 3 * i - 1) >>> Byte.SIZE;
        }
    }

    /** One series from pieces of it: in time order, each time once. Of two values for one time, the larger stays. */
    public static Series merge(List<Series> pieces) {
        Series first = pieces.get(0);
        if (pieces.size() == 1) {
            return first;
        }
        List<Series> inOrder = pieces.stream()
                .sorted(Comparator.comparingInt(Series::firstTime))
                .toList();
        if (IntStream.range(1, inOrder.size())
                .allMatch(i -> inOrder.get(i - 1).lastTime() < inOrder.get(i).firstTime())) {
            // The usual case: neighbouring splits cut one day in two.
            return new Series(first.date, first.key, joined(inOrder, Series::times), joined(inOrder, Series::values));
        }
        return sorted(pieces);
    }

    private int firstTime() {
        return ByteBuffer.wrap(times).getInt();
    }

    private int lastTime() {
        ByteBuffer lastRun = ByteBuffer.wrap(times).position(times.length - 3 * Integer.BYTES);
        return lastRun.getInt() + lastRun.getInt() * (lastRun.getInt() - 1);
    }

    private static byte[] joined(List<Series> pieces, Function<Series, byte[]> part) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        pieces.forEach(piece -> all.writeBytes(part.apply(piece)));
        return all.toByteArray();
    }

    /** From pieces whose samples may be in any order. */
    static Series sorted(List<Series> pieces) {
        Series first = pieces.get(0);
        long[] samples = new long[pieces.stream().mapToInt(Series::size).sum()];
        int count = 0;
        for (Series piece : pieces) {
            int[] pieceTimes = piece.unpackTimes();
            for (int i = 0; i < pieceTimes.length; i++) {
                // Adding one sorts a dropped value below every real one.
                samples[count++] = (long) pieceTimes[i] << 24 | ((piece.units(i) + 1) & MISSING);
            }
        }
        return SeriesPacker.packSorted(first.date, first.key, samples);
    }
}
