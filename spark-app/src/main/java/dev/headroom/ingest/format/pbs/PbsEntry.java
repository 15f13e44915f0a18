package dev.headroom.ingest.format.pbs;

import dev.headroom.ingest.files.AttemptRow;
import dev.headroom.model.Attempt;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A line of an accounting log, or a job of qstat's.
 *
 * @param file tells the files of one input apart
 * @param stamp the line's own time, which is local and may have been read in the wrong zone; null for qstat and a store
 * @param metered whether the attempt's run time is its walltime, not its end minus its start
 * @param attempt null where the line shows only that the log went on
 */
record PbsEntry(
        Kind kind,
        String id,
        int file,
        @Nullable Instant stamp,
        boolean metered,
        @Nullable Attempt attempt) implements AttemptRow {

    /** Returns the S record of a stored attempt that has no end yet, so that later logs can continue it. */
    static PbsEntry stillRunning(Attempt stored) {
        Attempt started =
                stored.asReported().toBuilder().runSeconds(null).logEnd(null).build();
        return new PbsEntry(Kind.STARTED, stored.jobId(), -1, null, false, started);
    }

    /** Those of a log are in the order in which they can happen within one second. */
    enum Kind {
        QUEUED,
        STARTED,
        RERUN,
        /** An R that gives no end, so that only its stamp tells of one. */
        BARE_RERUN,
        DELETED,
        ENDED,
        OTHER,
        LISTED
    }
}
