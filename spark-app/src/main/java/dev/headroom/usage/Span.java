package dev.headroom.usage;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The time {@code [from, to)}, in milliseconds since the epoch. */
record Span(long from, long to) {
    static final Span ALWAYS = new Span(0, Long.MAX_VALUE);

    long millis() {
        return to - from;
    }

    /** What remains of this span without the others. */
    List<Span> without(List<Span> others) {
        List<Span> rest = new ArrayList<>();
        long reached = from;
        for (Span other :
                others.stream().sorted(Comparator.comparingLong(Span::from)).toList()) {
            if (other.from > reached && reached < to) {
                rest.add(new Span(reached, Math.min(to, other.from)));
            }
            reached = Math.max(reached, other.to);
        }
        if (reached < to) {
            rest.add(new Span(reached, to));
        }
        return rest;
    }
}
