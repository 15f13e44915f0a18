package dev.headroom.core;

import java.io.Serializable;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds up warnings by message, cluster and month, so that their number does not grow with the cases. */
public final class WarningTally implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Map<Key, Warning> folded = new HashMap<>();

    private record Key(String code, Message message, String place) implements Serializable {}

    public void add(Warning warning) {
        folded.merge(key(warning), warning, Warning::plus);
    }

    /** Adds a warning that may be about cases which are already counted. */
    public void addAgain(Warning warning) {
        folded.merge(key(warning), warning, Warning::union);
    }

    /** Takes back a warning that was added. */
    public void remove(Warning warning) {
        folded.computeIfPresent(key(warning), (key, sum) -> sum.count() > warning.count() ? sum.minus(warning) : null);
    }

    private Key key(Warning warning) {
        return new Key(
                warning.code(),
                warning.message(),
                month(warning.from()) + " " + month(warning.to()) + " " + warning.cluster());
    }

    private String month(@Nullable Instant time) {
        return time == null ? "" : YearMonth.from(time.atZone(ZoneOffset.UTC)).toString();
    }

    public void merge(WarningTally other) {
        other.folded.values().forEach(this::add);
    }

    /** Returns the warnings in an order that does not depend on how they came. */
    public List<Warning> toList() {
        return folded.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Comparator.comparing(Key::code)
                        .thenComparing(key -> key.message.parts().toString())
                        .thenComparing(Key::place)))
                .map(Map.Entry::getValue)
                .toList();
    }
}
