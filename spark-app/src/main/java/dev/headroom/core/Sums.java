package dev.headroom.core;

import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An {@link ExactSum} for each constant of an enum. */
public final class Sums<E extends Enum<E>> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final ExactSum[] sums;

    public Sums(Class<E> figures) {
        sums = new ExactSum[figures.getEnumConstants().length];
        Arrays.setAll(sums, any -> new ExactSum());
    }

    public void add(E figure, double term) {
        sums[figure.ordinal()].add(term);
    }

    public Sums<E> merge(Sums<E> other) {
        for (int i = 0; i < sums.length; i++) {
            sums[i].add(other.sums[i]);
        }
        return this;
    }

    public double of(E figure) {
        return sums[figure.ordinal()].value();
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
