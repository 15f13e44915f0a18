package dev.headroom.core;

import org.jspecify.annotations.Nullable;

/** Comparisons and ratios with the rules that every figure follows. */
public final class Numbers {
    private static final double ROUNDING_NOISE = 1e-9;

    private Numbers() {}

    /** A value on a threshold is not below it, whatever floating point makes of 1.2 / 3. */
    public static boolean below(double value, double threshold) {
        return value < threshold - ROUNDING_NOISE;
    }

    /** Rounds up, but not for rounding noise. */
    public static double ceil(double value) {
        return Math.ceil(value - ROUNDING_NOISE);
    }

    /** Removes rounding noise from a value that should be whole, such as a weighted mean of eights. */
    public static double tidy(double value) {
        double whole = Math.rint(value);
        return Math.abs(value - whole) < ROUNDING_NOISE ? whole : value;
    }

    /** Undefined, not zero, where there is nothing to divide by. */
    public static @Nullable Double ratio(double numerator, double denominator) {
        return denominator > 0 ? numerator / denominator : null;
    }

    /** Unknown where either factor is. */
    public static @Nullable Double product(@Nullable Double first, @Nullable Double second) {
        return first == null || second == null ? null : first * second;
    }

    /** The larger of two values that may be unknown. */
    public static @Nullable Double max(@Nullable Double first, @Nullable Double second) {
        return first == null || (second != null && second > first) ? second : first;
    }

    /** The linearly interpolated percentile of sorted values, as NumPy and Spark SQL define it. */
    public static double percentile(double[] sorted, double fraction) {
        double position = fraction * (sorted.length - 1);
        int lower = (int) position;
        int upper = Math.min(lower + 1, sorted.length - 1);
        return sorted[lower] + (position - lower) * (sorted[upper] - sorted[lower]);
    }
}
