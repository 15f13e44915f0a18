package dev.headroom.core;

import java.io.Serializable;

/** A sum that does not depend on the order of its terms, so that any partitioning gives the same figure. */
public final class ExactSum implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int FRACTION_BITS = 60;
    private static final double ONE = 0x1p60;

    private long whole;
    private long fraction;

    public void add(double term) {
        if (!Double.isFinite(term)) {
            // A cast would make NaN zero.
            throw new IllegalArgumentException("cannot sum " + term);
        }
        double floor = Math.floor(term);
        add((long) floor, (long) ((term - floor) * ONE));
    }

    public void add(ExactSum other) {
        add(other.whole, other.fraction);
    }

    private void add(long wholePart, long fractionPart) {
        fraction += fractionPart;
        whole = Math.addExact(whole, wholePart + (fraction >> FRACTION_BITS));
        fraction &= (1L << FRACTION_BITS) - 1;
    }

    public double value() {
        return whole + fraction / ONE;
    }
}
