package dev.headroom.core;

import java.io.Serializable;

/** A sum that does not depend on the order of its terms, so that any partitioning gives the same figure. */
public final class ExactSum implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int FRACTION_BITS = 60;
    private static final double ONE = 0x1p60;

    /** The whole part, and the fraction in units of 2^-60. */
    private final long[] parts = new long[2];

    public void add(double term) {
        add(parts, 0, term);
    }

    public void add(ExactSum other) {
        add(parts, 0, other.parts[0], other.parts[1]);
    }

    public double value() {
        return value(parts, 0);
    }

    static void add(long[] parts, int at, double term) {
        if (!Double.isFinite(term)) {
            // A cast would make NaN zero.
            throw new IllegalArgumentException("cannot sum " + term);
        }
        double floor = Math.floor(term);
        add(parts, at, (long) floor, (long) ((term - floor) * ONE));
    }

    static void add(long[] parts, int at, long whole, long fraction) {
        long fractions = parts[at + 1] + fraction;
        parts[at] = Math.addExact(parts[at], whole + (fractions >> FRACTION_BITS));
        parts[at + 1] = fractions & ((1L << FRACTION_BITS) - 1);
    }

    static double value(long[] parts, int at) {
        return parts[at] + parts[at + 1] / ONE;
    }
}
