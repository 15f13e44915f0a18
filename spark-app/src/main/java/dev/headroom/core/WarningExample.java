package dev.headroom.core;

import java.io.Serializable;
import java.util.Comparator;

/** The heaviest examples are kept. Ties go by text, so the order in which they came does not matter. */
public record WarningExample(Message what, double weight) implements Serializable {
    static final Comparator<WarningExample> WORST_FIRST = Comparator.comparingDouble(
                    (WarningExample example) -> -example.weight)
            .thenComparing(example -> example.what.toString());
}
