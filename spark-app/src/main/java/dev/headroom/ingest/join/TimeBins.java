package dev.headroom.ingest.join;

import dev.headroom.model.DailyWork;
import dev.headroom.model.Span;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Weighted sums of values in equal bins of time. Bins are numbered from 1970, so in every time zone an hour starts
 * where a bin does. A weight is in GPU-seconds.
 */
final class TimeBins {
    static final int FINE_MILLIS = DailyWork.STEP_MILLIS;
    static final int COARSE_MILLIS = 3 * FINE_MILLIS;
    private static final long LONGEST_FINE_RUN_MILLIS = 4 * 3_600_000;
    private static final int HEADER_BYTES = 3 * Integer.BYTES;
    private static final double UNITS_PER_WEIGHT = 4;

    private final int binMillis;
    private int first;
    private double[] sums = new double[0];
    private double[] weights = sums;

    TimeBins(int binMillis) {
        this.binMillis = binMillis;
    }

    /** Returns the width of bin for a run. Long runs get wider bins, to keep the store small. */
    static int widthFor(long runMillis) {
        return runMillis > LONGEST_FINE_RUN_MILLIS ? COARSE_MILLIS : FINE_MILLIS;
    }

    int binMillis() {
        return binMillis;
    }

    int binOf(long epochMillis) {
        return (int) (epochMillis / binMillis);
    }

    /** Returns the time of the bins that there is room for. */
    Span span() {
        return new Span((long) first * binMillis, (long) (first + sums.length) * binMillis);
    }

    /** Makes room for a span of time. Values can be added only where there is room. */
    void reserve(Span time) {
        int from = binOf(time.from());
        int end = binOf(Math.max(time.from(), time.to() - 1)) + 1;
        if (sums.length == 0) {
            first = from;
        }
        int grownFirst = Math.min(first, from);
        int length = Math.max(first + sums.length, end) - grownFirst;
        if (length > sums.length) {
            sums = moved(sums, first - grownFirst, length);
            weights = moved(weights, first - grownFirst, length);
            first = grownFirst;
        }
    }

    private static double[] moved(double[] values, int offset, int length) {
        double[] moved = new double[length];
        System.arraycopy(values, 0, moved, offset, values.length);
        return moved;
    }

    void add(int bin, double sum, double weight) {
        sums[bin - first] += sum;
        weights[bin - first] += weight;
    }

    /** Spreads a sum and its weight evenly over the time {@code [from, to)}. */
    void spread(long from, long to, double sum, double weight) {
        for (long start = from; start < to; ) {
            int bin = binOf(start);
            long end = Math.min(to, (bin + 1L) * binMillis);
            double share = (double) (end - start) / (double) (to - from);
            add(bin, share * sum, share * weight);
            start = end;
        }
    }

    /** Adds other bins, of any width, with their sums multiplied by a factor. */
    void add(TimeBins other, double factor) {
        if (other.sums.length == 0) {
            return;
        }
        reserve(other.span());
        for (int i = 0; i < other.sums.length; i++) {
            if (other.binMillis == binMillis) {
                add(other.first + i, factor * other.sums[i], other.weights[i]);
            } else {
                long from = (long) (other.first + i) * other.binMillis;
                spread(from, from + other.binMillis, factor * other.sums[i], other.weights[i]);
            }
        }
    }

    /** Adds other bins, scaled so that their sums come to a total. */
    void addAsTotal(TimeBins other, double total) {
        double present = 0;
        for (double sum : other.sums) {
            present += sum;
        }
        if (total != 0) {
            add(other, present == 0 ? 0 : total / present);
        }
        if (total != 0 && present == 0 && other.sums.length > 0) {
            // Packing rounded every mean to zero.
            spread(other.span().from(), other.span().to(), total, 0);
        }
    }

    double sum(int bin) {
        return bin < first || bin >= first + sums.length ? 0 : sums[bin - first];
    }

    double weight(int bin) {
        return bin < first || bin >= first + sums.length ? 0 : weights[bin - first];
    }

    /** Packs each bin's mean into two bytes. The weights follow as runs of (weight, length), since they seldom change. */
    byte[] pack(double unitsPerValue) {
        if (sums.length == 0) {
            return new byte[0];
        }
        ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + 3 * Character.BYTES * sums.length)
                .putInt(binMillis)
                .putInt(first)
                .putInt(sums.length);
        for (int i = 0; i < sums.length; i++) {
            out.putChar(weights[i] > 0 ? clamped(unitsPerValue * sums[i] / weights[i]) : 0);
        }
        for (int from = 0, end = 0; from < sums.length; from = end) {
            while (end < sums.length && weights[end] == weights[from]) {
                end++;
            }
            out.putChar(weights[from] > 0 ? clamped(Math.max(1, UNITS_PER_WEIGHT * weights[from])) : 0);
            out.putChar((char) (end - from));
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    private static char clamped(double units) {
        return (char) Math.min(Character.MAX_VALUE, (int) (units + 0.5));
    }

    static TimeBins unpack(byte[] packed, double unitsPerValue) {
        if (packed.length == 0) {
            return new TimeBins(FINE_MILLIS);
        }
        ByteBuffer in = ByteBuffer.wrap(packed);
        TimeBins bins = new TimeBins(in.getInt());
        bins.first = in.getInt();
        bins.sums = new double[in.getInt()];
        bins.weights = new double[bins.sums.length];
        in.position(HEADER_BYTES + Character.BYTES * bins.sums.length);
        for (int i = 0; in.hasRemaining(); ) {
            double weight = in.getChar() / UNITS_PER_WEIGHT;
            double perUnit = weight / unitsPerValue;
            for (int end = i + in.getChar(); i < end; i++) {
                bins.weights[i] = weight;
                bins.sums[i] = perUnit * in.getChar(HEADER_BYTES + Character.BYTES * i);
            }
        }
        return bins;
    }
}
