package dev.headroom.tools.collect;

import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.ExecutionException;

/** Why a tool gave nothing. The cause is always in our own words, since a tool's may repeat a credential. */
final class Unavailable extends Exception {
    private static final long serialVersionUID = 1L;

    private final Kind kind;

    enum Kind {
        /** The tool is not installed, or nothing of its kind listens. */
        ABSENT,
        /** Asking for less may help. */
        TOO_LARGE,
        /** The tool answered in full, and has no data for the period. */
        EMPTY,
        /** The answer is kept, but it may lack some data. */
        PARTIAL,
        /** A command ended with a status other than 0. */
        REFUSED,
        FAILED
    }

    Unavailable(Kind kind, String cause) {
        super(cause, null, false, false);
        this.kind = kind;
    }

    Unavailable(String cause) {
        this(Kind.FAILED, cause);
    }

    /** Names only the class of what was thrown. */
    Unavailable(String cause, ExecutionException failure) {
        this(cause + " ("
                + requireNonNullElse(failure.getCause(), failure).getClass().getSimpleName() + ")");
    }

    Kind kind() {
        return kind;
    }

    String cause() {
        return String.valueOf(getMessage());
    }
}
