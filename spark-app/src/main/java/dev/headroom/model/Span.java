package dev.headroom.model;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Warning;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** The time {@code [from, to)}, in milliseconds since the epoch. */
public record Span(long from, long to) implements Serializable {
    public static final Span ALWAYS = new Span(0, Long.MAX_VALUE);

    public long millis() {
        return to - from;
    }

    public double hours() {
        return millis() / 3.6e6;
    }

    /** Returns the time from an attempt's start to its end, as far as they are known; null if it has no time. */
    public static @Nullable Span of(Attempt attempt) {
        Instant start = ObjectUtils.firstNonNull(attempt.startTime(), attempt.submitTime(), attempt.endTime());
        if (start == null) {
            return null;
        }
        long from = start.toEpochMilli();
        long to = attempt.endTime() != null
                ? attempt.endTime().toEpochMilli()
                : from + (long) (1000 * requireNonNullElse(attempt.runSeconds(), 0.0));
        return new Span(from, Math.max(from + 1, to));
    }

    /** Returns the warning as one about this time. */
    public Warning dating(Warning warning) {
        return warning.during(Instant.ofEpochMilli(from), Instant.ofEpochMilli(Math.max(from, to - 1)));
    }

    /** From the earlier start to the later end. */
    public Span spanning(@Nullable Span other) {
        return other == null ? this : new Span(Math.min(from, other.from), Math.max(to, other.to));
    }

    /** The part of this span in the other; of no length if there is none. */
    public Span within(Span other) {
        long start = Math.max(from, other.from);
        return new Span(start, Math.max(start, Math.min(to, other.to)));
    }

    /** What remains of this span without the others. */
    public List<Span> without(List<Span> others) {
        if (others.isEmpty()) {
            return from < to ? List.of(this) : List.of();
        }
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
