package dev.headroom.ingest.format;

import dev.headroom.core.Times;
import dev.headroom.core.Warning;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How long an attempt ran, in traces that give its start and end. */
public final class RunTime {
    /** The note for an attempt that was under way and has no run time. */
    public static final Warning UNKNOWN = FormatWarning.RUN_TIME_UNKNOWN.of();

    /** Less than this between a span and a run time is a prologue or an epilogue. */
    private static final double LEAST_SUSPENSION_SECONDS = 60;

    private static final double LEAST_OVERRUN_SECONDS = 6 * 3600;
    private static final double LONGEST_RUN_SECONDS = 365 * 86_400;

    private RunTime() {}

    /** The time suspended, where a record gives only the span from start to end and the run time. */
    public static @Nullable Double suspended(@Nullable Double span, @Nullable Double run) {
        return span == null || run == null || span - run < LEAST_SUSPENSION_SECONDS ? null : span - run;
    }

    /** Whether an attempt that seems to have run so long and to run still has rather lost the record of its end. */
    public static boolean runaway(double seconds, @Nullable Double limitSeconds) {
        return limitSeconds == null
                ? seconds > LONGEST_RUN_SECONDS
                : seconds > limitSeconds + Math.max(limitSeconds, LEAST_OVERRUN_SECONDS);
    }

    /** Unknown where either time is, or where they are the wrong way round. */
    public static @Nullable Double seconds(@Nullable Instant start, @Nullable Instant end) {
        return start == null || end == null || end.isBefore(start) ? null : Times.secondsBetween(start, end);
    }
}
