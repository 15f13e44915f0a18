package dev.headroom.grid.solver;

import java.math.BigInteger;
import java.util.Arrays;

/**
 * The multiples of the largest unit that divides some amounts. Every sum of the amounts lies on it, so limits and
 * bounds may be rounded down to it.
 *
 * @param unit 0 if the amounts share no unit of at most {@value #MAX_DECIMALS} decimals
 */
record Lattice(double unit) {
    private static final int MAX_DECIMALS = 3;
    private static final int MAX_PACKED_UNITS = 1 << 15;

    static Lattice of(double[] amounts) {
        double[] distinct = Arrays.stream(amounts).distinct().toArray();
        for (int decimals = 0; decimals <= MAX_DECIMALS; decimals++) {
            double scale = Math.pow(10, decimals);
            if (Arrays.stream(distinct).allMatch(amount -> Math.rint(amount * scale) / scale == amount)) {
                BigInteger divisor = Arrays.stream(distinct)
                        .mapToObj(amount -> BigInteger.valueOf(Math.round(amount * scale)))
                        .reduce(BigInteger.ZERO, BigInteger::gcd);
                return new Lattice(divisor.doubleValue() / scale);
            }
        }
        return new Lattice(0);
    }

    /** Rounds down, but not for rounding noise. */
    double floor(double value) {
        return unit == 0 ? value : unit * Math.floor((value + 1e-6 + 1e-9 * Math.abs(value)) / unit);
    }

    /** At least the largest sum of some of these jobs' sizes that is within the limit, and at most the limit. */
    double fullest(double limit, int[] jobs, double[] size) {
        if (unit == 0) {
            return limit;
        }
        double units = Math.floor((limit + Problem.TOLERANCE) / unit);
        if (units > MAX_PACKED_UNITS) {
            return Math.min(limit, units * unit);
        }
        int target = (int) units;
        long[] reachable = new long[target / Long.SIZE + 1];
        reachable[0] = 1;
        int top = 0;
        for (int i = 0; i < jobs.length && !isSet(reachable, target); i++) {
            double item = Math.rint(size[jobs[i]] / unit);
            if (item <= target) {
                top = Math.min(top + (int) item, target);
                addShifted(reachable, (int) item, top / Long.SIZE);
            }
        }
        while (!isSet(reachable, top)) {
            top--;
        }
        return Math.min(limit, top * unit);
    }

    private static boolean isSet(long[] bits, int index) {
        return (bits[index / Long.SIZE] >>> index & 1) != 0;
    }

    private static void addShifted(long[] bits, int shift, int lastWord) {
        int words = shift / Long.SIZE;
        int rest = shift % Long.SIZE;
        for (int word = lastWord; word >= words; word--) {
            long carried = rest > 0 && word > words ? bits[word - words - 1] >>> (Long.SIZE - rest) : 0;
            bits[word] |= bits[word - words] << rest | carried;
        }
    }
}
