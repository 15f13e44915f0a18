package dev.headroom.ingest.join;

import dev.headroom.model.JobTag;
import dev.headroom.model.Span;
import org.jspecify.annotations.Nullable;

/**
 * Says that an owner held a device for a span of time.
 *
 * @param part the owner's weight among those who share the device; 0 if unknown, and then all get equal parts
 * @param tag the label that names the owner, if there is one
 * @param track the labelled series to read; null to read the device's unlabelled series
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

    /** How the device was matched to its owner, the surest way first. */
    enum MatchedBy {
        /** A label, a job-to-GPU map or a reservation names the owner. */
        LABEL,
        /** The record names the device or takes the whole node, or the device has the owner's label at another time. */
        RECORD,
        /** The attempt lacks as many devices as have no other owner. */
        ELIMINATION,
        /** The attempt has several nodes, and no other attempt is likely to own this unlabelled device. */
        ONLY_CANDIDATE,
        /** The node's unlabelled devices are all idle, and the records leave none of them free. */
        IDLE_ON_FULL_NODE,
        /** The node's unlabelled devices are all idle, and this one may be the attempt's. */
        IDLE,
        /** The device may be the attempt's or another's. */
        CONTESTED,
        /** The device bears another pod's label on a day on which this pod bears none. */
        OTHER_LABEL;

        /** Whether only the attempt's other nodes and days can settle it, which {@link DeviceChoice} does. */
        boolean candidate() {
            return compareTo(ONLY_CANDIDATE) >= 0;
        }

        /** Whether no other attempt gets the same samples, unless they share the device. */
        boolean exclusive() {
            return compareTo(ONLY_CANDIDATE) <= 0;
        }
    }
}
