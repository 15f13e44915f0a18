package dev.headroom.ingest.join;

import dev.headroom.ingest.join.Allocation.MatchedBy;
import dev.headroom.ingest.join.NodeTimeline.Gpu;
import dev.headroom.ingest.join.NodeTimeline.Owner;
import dev.headroom.model.JobTag;
import dev.headroom.model.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A time-sliced GPU may have one series, whose label moves among the jobs that share it. Each of those jobs holds the
 * GPU for its whole run, so it also gets a part of the samples that bear the other jobs' labels.
 */
final class MovingLabels {
    /** A pod's record may overlap its successor's label for this long without any sharing. */
    private static final long HANDOVER_MILLIS = 600_000;

    /** A pod may end a little after midnight without another label. This share of its own samples is let pass. */
    private static final double MOST_UNDER_OTHER_LABELS = 0.1;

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

    /** Notes the devices that a pod without a label on this day may have shared. Its other days tell which is its own. */
    static void addCandidates(Owner pod, List<Gpu> devices) {
        Span run = pod.attemptDay == null || pod.attemptDay.suspendedMillis() > 0 ? null : pod.attemptDay.recorded();
        if (run == null || !pod.placed || !pod.labelledOn.isEmpty() || !JobTag.namesPod(pod.jobId)) {
            return;
        }
        for (Gpu device : devices) {
            for (Allocation other : device.allocations) {
                Span both = other.span().within(run);
                DeviceSeries track = other.track();
                if (track != null && !Boolean.TRUE.equals(track.key().perPod()) && both.millis() > HANDOVER_MILLIS) {
                    device.candidates.add(new Allocation(device, pod, both, 1, MatchedBy.OTHER_LABEL, null, track));
                }
            }
        }
    }

    /**
     * Returns an attempt's partial sums without those under other pods' labels. It returns none if the attempt's own
     * device bore such a label on other days, since the days with its own label may then hold the other pod's work too.
     */
    static List<PartialUse> withoutOtherLabels(List<PartialUse> partials) {
        if (partials.stream().noneMatch(partial -> partial.matchedBy() == MatchedBy.OTHER_LABEL)) {
            return partials;
        }
        Map<String, Long> own = samplesByDevice(partials, MatchedBy.LABEL);
        boolean shared = samplesByDevice(partials, MatchedBy.OTHER_LABEL).entrySet().stream()
                .anyMatch(device -> own.containsKey(device.getKey())
                        && device.getValue() > MOST_UNDER_OTHER_LABELS * own.get(device.getKey()));
        return shared
                ? List.of()
                : partials.stream()
                        .filter(partial -> partial.matchedBy() != MatchedBy.OTHER_LABEL)
                        .toList();
    }

    private static Map<String, Long> samplesByDevice(List<PartialUse> partials, MatchedBy matchedBy) {
        return partials.stream()
                .filter(partial -> partial.matchedBy() == matchedBy)
                .flatMap(partial -> partial.sampleSums().stream())
                .collect(Collectors.groupingBy(SampleSums::device, Collectors.summingLong(SampleSums::samples)));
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
