package dev.headroom.energy;

import dev.headroom.trace.Run;
import dev.headroom.trace.Selection;
import java.io.Serializable;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stretch of time {@code [from, to)} in Unix milliseconds. */
public record Stretch(long from, long to) implements Serializable {

    /** The part of a run inside the window, placed as the window places its hours. */
    public static Optional<Stretch> of(Run run, Selection selection) {
        Instant start = Selection.startOf(run);
        if (start == null) {
            return Optional.empty();
        }
        long from = start.toEpochMilli();
        long to = run.endTime() != null ? run.endTime().toEpochMilli() : from + Math.round(1000 * run.seconds());
        Stretch inside = new Stretch(
                selection.from() == null
                        ? from
                        : Math.max(from, selection.from().toEpochMilli()),
                selection.to() == null ? to : Math.min(to, selection.to().toEpochMilli()));
        return inside.to > inside.from ? Optional.of(inside) : Optional.empty();
    }

    /** From the earlier start to the later end. */
    public Stretch spanning(@Nullable Stretch other) {
        return other == null ? this : new Stretch(Math.min(from, other.from), Math.max(to, other.to));
    }

    public double hours() {
        return (to - from) / 3.6e6;
    }
}
