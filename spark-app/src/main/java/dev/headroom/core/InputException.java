package dev.headroom.core;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * The input, a setting or the output place is at fault. The message says what could not be done, where and why.
 * This class is public API.
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's own hidden tag.
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The message before it is worded. */
    private final Message parts;

    public InputException(String message) {
        super(message);
        parts = Message.worded(message);
    }

    public InputException(String message, Throwable cause) {
        super(message, cause);
        parts = Message.worded(message);
    }

    /**
     * For a message that names settings.
     *
     * @hidden
     */
    @Internal
    public InputException(Message message) {
        this(message, null);
    }

    /**
     * For such a message with a cause.
     *
     * @hidden
     */
    @Internal
    public InputException(Message message, @Nullable Throwable cause) {
        super(message.toString(), cause);
        parts = message;
    }

    private InputException(InputException original) {
        super(Wording.API.of(original.parts), original.getCause());
        parts = original.parts;
        setStackTrace(original.getStackTrace());
    }

    /**
     * Returns the message before it is worded, to be part of a warning or of another error.
     *
     * @hidden
     */
    @Internal
    public Message parts() {
        return parts;
    }

    /**
     * The message for the command line, whose users have flags where a program has settings.
     *
     * @hidden
     */
    @Internal
    public String withFlags() {
        return parts.toString();
    }

    /**
     * A failed file operation, such as {@code "read jobs.csv"}, with the system's reason.
     *
     * @hidden
     */
    @Internal
    public static InputException cannot(String action, Exception cause) {
        String reason = requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
        if (cause instanceof AccessDeniedException) {
            reason = "permission denied";
        }
        return new InputException(
                "cannot " + action + ": "
                        + S3Faults.reason(cause)
                                .orElse(reason.lines().findFirst().orElse("")),
                cause);
    }

    /**
     * Finds the input fault that Spark or a library wrapped, if there is one.
     *
     * @hidden
     */
    @Internal
    public static Optional<InputException> behind(Throwable thrown) {
        return Optional.ofNullable(ExceptionUtils.throwableOfType(thrown, InputException.class));
    }

    /**
     * Runs a call of the API. An input fault, even from one of its tasks, is thrown as itself and names settings.
     *
     * @hidden
     */
    @Internal
    public static <T> T unwrapping(Supplier<T> work) {
        try {
            return work.get();
        } catch (Exception e) {
            Optional<InputException> fault = behind(e);
            if (fault.isPresent()) {
                throw new InputException(fault.get());
            }
            throw e;
        }
    }

    /**
     * For Spark jobs that failed: an input fault where a file or the input was the cause, else our own.
     *
     * @hidden
     */
    @Internal
    public static RuntimeException ofFailed(String action, Exception failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof InputException fault) {
                return fault;
            }
            if (cause instanceof IOException fault) {
                return cannot(action, fault);
            }
        }
        return new IllegalStateException("cannot " + action, failure);
    }
}
