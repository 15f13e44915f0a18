package dev.headroom.core;

import java.util.List;
import java.util.Locale;

/**
 * A kind of warning. A package lists its kinds in an enum, and {@code WarningCodes} lists the enums. Users silence a
 * warning by its constant's name, so a released name must stay.
 */
public interface WarningCode {
    String name();

    /** Returns the text, in the form that {@link Message} describes. */
    String template();

    /** Returns the name as users see it, such as {@code low-coverage}. */
    default String code() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns a warning with a count of one that concerns every cluster and all time. */
    default Warning of(Object... arguments) {
        return new Warning(
                code(), Message.of(template(), arguments), 1, List.of(), null, null, null, WarningCondition.ALWAYS);
    }
}
