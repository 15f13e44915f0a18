package dev.headroom.ingest.format.kubernetes;

import dev.headroom.ingest.files.AttemptRow;
import dev.headroom.model.Attempt;
import dev.headroom.model.Span;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A pod's attempt, or what a split knows of a list that may go on in another: a running pod, a deletion, or only that
 * the part exists. Times are ISO text, since an instant would lose its nanoseconds between tasks.
 *
 * @param part null for an attempt that is complete
 * @param pod its {@linkplain Pod#identity identity}; empty if the row is of no pod or is complete
 * @param time when the running pod started, or without an attempt, when the pod is to be gone
 */
record PodRow(
        @Nullable Attempt attempt,
        @Nullable Part part,
        String pod,
        @Nullable String time) implements AttemptRow {
    /** How long a running pod lasts is not known in every split, so only its start counts. */
    @Override
    public @Nullable Span span() {
        Span whole = AttemptRow.super.span();
        return whole != null && attempt != null && attempt.state().unfinished()
                ? new Span(whole.from(), whole.from() + 1)
                : whole;
    }

    /** Which list a part belongs to. Within a split, a resumed list comes before an opened one. */
    enum Place {
        /** The one that an earlier split opened. */
        RESUMED,
        /** One that starts in this split. */
        OPENED,
        /** That of the file's pods outside any list. */
        LOOSE
    }

    /**
     * One split's part of a list.
     *
     * @param file tells the files of one input apart
     * @param offset where the split starts
     * @param latest the latest time in this part
     */
    record Part(int file, long offset, Place place, String latest) implements Serializable {}

    static PodRow complete(Attempt attempt) {
        return new PodRow(attempt, null, "", null);
    }
}
