package dev.headroom.ingest.join;

import dev.headroom.ingest.join.NodeTimeline.Gpu;
import dev.headroom.ingest.join.NodeTimeline.Owner;
import dev.headroom.model.JobTag;
import dev.headroom.model.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A time-sliced GPU may have one series, whose label moves among the jobs that share it. Each of those jobs holds the
 * GPU for its whole run, so it also gets a part of the samples that bear the other jobs' labels.
 */
final class MovingLabels {
    /** A pod's record may overlap its successor's label for this long without any sharing. */
    private static final long HANDOVER_MILLIS = 600_000;

    private MovingLabels() {}

    /** Adds to a device's timeline, if its label moves. */
    static void share(Gpu device) {
        if (device.labelled.size() < 2) {
            return;
        }
        // A pod's own values and a job-to-GPU map already say who shares the device.
        List<Allocation> labels = device.allocations.stream()
                .filter(allocation -> allocation.track() != null
                        && !Boolean.TRUE.equals(allocation.track().key().perPod()))
                .toList();
        Map<Owner, Span> labelled = new LinkedHashMap<>();
        labels.forEach(allocation -> labelled.merge(allocation.owner(), allocation.span(), Span::spanning));
        Map<Owner, Span> running = new LinkedHashMap<>();
        labelled.forEach((owner, span) -> {
            AttemptDay attemptDay = owner.attemptDay;
            if (attemptDay != null
                    && attemptDay.recorded() != null
                    && attemptDay.suspendedMillis() == 0
                    && owner.labelledOn.size() <= Math.max(1, Math.ceil(attemptDay.mostOnOneNode()))) {
                running.put(owner, attemptDay.recorded().spanning(span));
            }
        });
        List<SpanSweep.Interval> items = new ArrayList<>(labels);
        running.forEach((owner, span) -> items.add(new Running(owner, span)));
        List<Allocation> added = new ArrayList<>();
        SpanSweep.forEachPiece(items, (span, active) -> addForUnlabelled(span, active, added));
        if (moves(added, labelled)) {
            device.allocations.addAll(added);
        }
    }

    private record Running(Owner owner, Span span) implements SpanSweep.Interval {}

    /** Gives the samples under another job's label to each running job that has no label now. */
    private static void addForUnlabelled(Span span, List<SpanSweep.Interval> active, List<Allocation> added) {
        List<Allocation> labels = new ArrayList<>();
        for (SpanSweep.Interval item : active) {
            if (item instanceof Allocation allocation) {
                labels.add(allocation);
            }
        }
        for (SpanSweep.Interval item : active) {
            if (item instanceof Running job
                    && !labels.isEmpty()
                    && labels.stream().noneMatch(label -> label.owner().equals(job.owner()))) {
                Allocation other = labels.get(0);
                added.add(new Allocation(other.device(), job.owner(), span, 1, other.matchedBy(), null, other.track()));
            }
        }
    }

    /** Whether a job's label comes back after another's, or a pod runs on for long beside another's label. */
    private static boolean moves(List<Allocation> added, Map<Owner, Span> labelled) {
        Map<Owner, Long> besideOthers = new LinkedHashMap<>();
        for (Allocation allocation : added) {
            Owner owner = allocation.owner();
            DeviceSeries track = allocation.track();
            Span between = allocation.span().within(labelled.getOrDefault(owner, allocation.span()));
            if ((track != null && track.sampled(between))
                    || (JobTag.namesPod(owner.jobId)
                            && besideOthers.merge(owner, allocation.span().millis(), Long::sum) > HANDOVER_MILLIS)) {
                return true;
            }
        }
        return false;
    }
}
