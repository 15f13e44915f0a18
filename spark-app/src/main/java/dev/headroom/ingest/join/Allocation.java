package dev.headroom.ingest.join;

import dev.headroom.model.JobTag;
import dev.headroom.model.Span;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a node's timeline: who held a device, when, and how much of it.
 *
 * @param part its weight among those who hold the device together; 0 where unknown, and all then get the same
 * @param tag the label that names the holder, if one does
 * @param track the series that bear that label; null where the device's own series are read
 */
record Allocation(
        NodeTimeline.Gpu device,
        NodeTimeline.Owner owner,
        Span span,
        double part,
        MatchedBy matchedBy,
        @Nullable JobTag tag,
        @Nullable DeviceSeries track)
        implements SpanSweep.Interval {

    /** Why the device is taken to be the holder's, the surest first. */
    enum MatchedBy {
        /** A label, a job-to-GPU map or a reservation says so. */
        LABEL,
        /** The records name the device, or leave it no other owner. */
        RECORD,
        /** On a node with labels, several attempts lack as many devices as are free, and all of those are idle. */
        IDLE_REST,
        /** The holder lacks a device, and all that could be it are idle. */
        IDLE_ALIKE
    }
}
