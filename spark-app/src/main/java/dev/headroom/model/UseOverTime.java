package dev.headroom.model;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How a run's work and energy are spread over its time. It holds only the shape of the two curves: the {@link
 * Measurement} has their means, so the parts of a run always add up to the whole.
 *
 * @param packed big-endian: the number of the first step since 1970 (4 bytes), the minutes in a step (1), the number of
 *     curves (1), and then each curve with 2 unsigned bytes for a step. Utilization comes first, then power if known
 */
public record UseOverTime(byte[] packed) implements Serializable {
    /** A utilization of 1 is stored as this, which keeps whole percents and most of their means exact. */
    public static final double UNITS_PER_UTILIZATION = 60_000;

    public static final double UNITS_PER_WATT = 10;

    private static final int HEADER_BYTES = 6;
    private static final int MINUTE_MILLIS = 60_000;

    /** Receives a piece of a run, with its utilization and its power as multiples of the run's means. */
    public interface Visitor {
        void visit(Span time, double utilizationFactor, double powerFactor);
    }

    /**
     * Packs curves whose steps are counted from 1970. Returns null if both are flat, since the means then say it all.
     *
     * @param watts of one GPU
     */
    public static @Nullable UseOverTime of(
            int firstStep, int stepMillis, double[] utilization, double @Nullable [] watts) {
        int curves = watts == null ? 1 : 2;
        ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + Character.BYTES * curves * utilization.length)
                .putInt(firstStep)
                .put((byte) (stepMillis / MINUTE_MILLIS))
                .put((byte) curves);
        boolean varies = put(out, utilization, UNITS_PER_UTILIZATION);
        varies |= watts != null && put(out, watts, UNITS_PER_WATT);
        return varies ? new UseOverTime(out.array()) : null;
    }

    /** Rounds up, so that scaling a curve to its mean never lifts a step above 100%. Returns whether the curve varies. */
    private static boolean put(ByteBuffer out, double[] curve, double unitsPerValue) {
        int start = out.position();
        boolean varies = false;
        for (double value : curve) {
            char units = (char) Math.min(Character.MAX_VALUE, Math.ceil(value * unitsPerValue - 1e-6));
            out.putChar(units);
            varies |= units != out.getChar(start);
        }
        return varies;
    }

    /** Whether the bytes have the layout above. Those in a user's DataFrame may not. */
    public boolean wellFormed() {
        return packed.length > HEADER_BYTES
                && packed[4] > 0
                && (packed[5] == 1 || packed[5] == 2)
                && (packed.length - HEADER_BYTES) % (Character.BYTES * packed[5]) == 0;
    }

    /** Visits a part of a run in order of time. Before the first sample and after the last, the means apply. */
    public void forEachStep(Span run, Span part, Visitor visitor) {
        ByteBuffer in = ByteBuffer.wrap(packed);
        long stepMillis = (long) packed[4] * MINUTE_MILLIS;
        long origin = in.getInt(0) * stepMillis;
        int steps = (packed.length - HEADER_BYTES) / Character.BYTES / packed[5];
        Span sampled = new Span(origin, origin + steps * stepMillis).within(run);
        int powerOffset = packed[5] == 2 ? Character.BYTES * steps : 0;
        double work = 0;
        double energy = 0;
        for (long from = sampled.from(); from < sampled.to(); ) {
            int step = (int) ((from - origin) / stepMillis);
            long to = Math.min(sampled.to(), origin + (step + 1) * stepMillis);
            int at = HEADER_BYTES + Character.BYTES * step;
            work += (double) in.getChar(at) * (double) (to - from);
            energy += powerOffset == 0 ? 0 : (double) in.getChar(at + powerOffset) * (double) (to - from);
            from = to;
        }
        double millis = (double) sampled.millis();
        for (long from = part.from(); from < part.to(); ) {
            long to;
            if (from < sampled.from() || from >= sampled.to()) {
                to = from < sampled.from() ? Math.min(part.to(), sampled.from()) : part.to();
                visitor.visit(new Span(from, to), 1, 1);
            } else {
                int step = (int) ((from - origin) / stepMillis);
                to = Math.min(Math.min(part.to(), sampled.to()), origin + (step + 1) * stepMillis);
                int at = HEADER_BYTES + Character.BYTES * step;
                visitor.visit(
                        new Span(from, to),
                        work == 0 ? 1 : in.getChar(at) * millis / work,
                        energy == 0 ? 1 : in.getChar(at + powerOffset) * millis / energy);
            }
            from = to;
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof UseOverTime use && Arrays.equals(packed, use.packed);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(packed);
    }

    @Override
    public String toString() {
        return "UseOverTime[" + packed.length + " bytes, hash " + hashCode() + "]";
    }
}
