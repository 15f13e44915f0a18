package dev.headroom.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A constant that files and settings spell in lower case. */
public interface Labelled {
    /** The constant's own name. */
    String name();

    /** As JSON, CSV and DataFrames have it. */
    @JsonValue
    default String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
