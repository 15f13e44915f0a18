package dev.headroom.core;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** An {@link ExactSum} for each constant of an enum. */
public final class Sums<E extends Enum<E>> implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Each sum's whole part and fraction. One array is cheaper to create and to serialize than an object for each. */
    private final long[] parts;

    public Sums(Class<E> figures) {
        parts = new long[2 * figures.getEnumConstants().length];
    }

    public void add(E figure, double term) {
        ExactSum.add(parts, 2 * figure.ordinal(), term);
    }

    public Sums<E> merge(Sums<E> other) {
        for (int at = 0; at < parts.length; at += 2) {
            ExactSum.add(parts, at, other.parts[at], other.parts[at + 1]);
        }
        return this;
    }

    public double of(E figure) {
        return ExactSum.value(parts, 2 * figure.ordinal());
    }

    /** For a sum of ones. */
    public long count(E figure) {
        return Math.round(of(figure));
    }

    public @Nullable Double ratio(E numerator, E denominator) {
        return Numbers.ratio(of(numerator), of(denominator));
    }

    /** The sum, or null where {@code evidence} shows that nothing is known of it. */
    public @Nullable Double ifAny(E evidence, E figure) {
        return of(evidence) > 0 ? of(figure) : null;
    }
}
