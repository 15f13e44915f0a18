package dev.headroom.ingest.join;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Numbers;
import dev.headroom.ingest.join.Allocation.MatchedBy;
import dev.headroom.ingest.join.NodeTimeline.Gpu;
import dev.headroom.ingest.join.NodeTimeline.Owner;
import dev.headroom.model.GpuAccess;
import dev.headroom.model.SeriesKey;
import dev.headroom.model.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Finds the owners of a node's unlabelled devices from the job records. The records do not say how a job's GPUs are
 * spread over its nodes, so a job with several nodes gets only candidates here.
 */
final class UnlabelledGpus {
    private final NodeTimeline node;
    private final double idleUtilization;
    private final int unseen;

    /** The times at which the node has a label that is in no record, as disjoint spans from start to end. */
    private final TreeMap<Long, Long> unrecordedLabels = new TreeMap<>();

    private final Set<Owner> served = new HashSet<>();
    private final Set<Owner> wanting = new HashSet<>();

    /** An attempt while it runs on this node. */
    private record RunningJob(Owner owner, AttemptDay attemptDay, Span span) implements SpanSweep.Interval {
        boolean fraction() {
            return attemptDay.holds(GpuAccess.Kind.FRACTION);
        }

        boolean multiNode() {
            return !fraction() && attemptDay.placements().size() > 1;
        }

        /** Returns how much of the attempt's request a device fills. */
        double counts(Gpu device) {
            return attemptDay.countsSize() && device.key.share() != SeriesKey.UNKNOWN_SHARE ? device.key.share() : 1;
        }
    }

    private UnlabelledGpus(NodeTimeline node, double idleUtilization) {
        this.node = node;
        this.idleUtilization = idleUtilization;
        unseen = node.unseenGpus();
    }

    /** Adds to the timeline. Returns whether an attempt got none of the samples that may be its own. */
    static boolean assign(NodeTimeline node, double idleUtilization) {
        List<SpanSweep.Interval> items = new ArrayList<>();
        for (Owner owner : node.owners()) {
            AttemptDay attemptDay = owner.attemptDay;
            if (attemptDay != null && attemptDay.recorded() != null && (owner.placed || !owner.labelledOn.isEmpty())) {
                items.add(new RunningJob(owner, attemptDay, NodeTimeline.onGrid(attemptDay.recorded(), node.key())));
            }
        }
        if (items.isEmpty() || node.devices().stream().allMatch(device -> device.unlabelled.isEmpty())) {
            return false;
        }
        UnlabelledGpus free = new UnlabelledGpus(node, idleUtilization);
        for (Gpu device : node.devices()) {
            items.addAll(device.allocations);
            device.allocations.forEach(free::noteUnrecorded);
        }
        SpanSweep.forEachPiece(items, free::assign);
        return !free.served.containsAll(free.wanting);
    }

    private void noteUnrecorded(Allocation allocation) {
        if (!allocation.owner().unrecorded || allocation.owner().reserves) {
            return;
        }
        long from = allocation.span().from();
        long to = allocation.span().to();
        for (Map.Entry<Long, Long> met = unrecordedLabels.floorEntry(to);
                met != null && met.getValue() >= from;
                met = unrecordedLabels.floorEntry(to)) {
            from = Math.min(from, met.getKey());
            to = Math.max(to, met.getValue());
            unrecordedLabels.remove(met.getKey());
        }
        unrecordedLabels.put(from, to);
    }

    /** Assigns the free devices during a span in which no attempt or label starts or ends. */
    private void assign(Span span, List<SpanSweep.Interval> active) {
        Set<Gpu> free = new LinkedHashSet<>(node.devices());
        Set<Gpu> reserved = new LinkedHashSet<>();
        Map<Owner, Set<Gpu>> held = new HashMap<>();
        List<RunningJob> jobs = new ArrayList<>();
        for (SpanSweep.Interval item : active) {
            if (item instanceof RunningJob job) {
                jobs.add(job);
            } else if (item instanceof Allocation allocation
                    && allocation.owner().reserves
                    && allocation.owner().unrecorded) {
                reserved.add(allocation.device());
            } else if (item instanceof Allocation allocation) {
                free.remove(allocation.device());
                held.computeIfAbsent(allocation.owner(), owner -> new HashSet<>())
                        .add(allocation.device());
            }
        }
        if (jobs.isEmpty() || !sampled(free, span)) {
            return;
        }
        Map<RunningJob, Double> lacking = new LinkedHashMap<>();
        List<Gpu> kept = new ArrayList<>();
        for (RunningJob job : jobs) {
            if (!displaced(job, jobs)) {
                double most = job.attemptDay().mostOnOneNode();
                double lacks = most - amount(job, held.getOrDefault(job.owner(), Set.of()));
                // A job keeps its GPUs for its whole run, also while no label says so.
                for (Gpu device : job.owner().labelledOn) {
                    if (free.contains(device) && (Numbers.below(0, lacks) || most == 0)) {
                        give(job, device, span, MatchedBy.RECORD);
                        kept.add(device);
                        lacks -= job.counts(device);
                    }
                }
                if (job.owner().placed && Numbers.below(0, lacks)) {
                    lacking.put(job, lacks);
                }
            }
        }
        kept.forEach(free::remove);
        reserved.retainAll(free);
        if (!reserved.isEmpty()) {
            // A reservation pod that is in no list still keeps its GPU for pods that have a group.
            Map<RunningJob, Double> grouped = new LinkedHashMap<>(lacking);
            grouped.keySet().removeIf(job -> job.attemptDay().groups().isEmpty());
            lacking.keySet().removeAll(grouped.keySet());
            free.removeAll(reserved);
            divide(grouped, reserved, 0, span);
        }
        divide(lacking, free, unseen, span);
    }

    /** Whether the attempt is suspended for another that needs its GPUs. */
    private boolean displaced(RunningJob job, List<RunningJob> jobs) {
        return job.attemptDay().suspendedMillis() > 0
                && jobs.stream()
                        .anyMatch(other -> job.attemptDay().suspendedFor(other.attemptDay())
                                && job.attemptDay().mostOnOneNode()
                                                + other.attemptDay().mostOnOneNode()
                                        > node.devices().size() + unseen);
    }

    /**
     * Divides free devices among the attempts that lack some.
     *
     * @param lacking for each attempt, the most that it can lack here
     * @param hidden how many more GPUs the node has that are without series
     */
    private void divide(Map<RunningJob, Double> lacking, Set<Gpu> free, int hidden, Span span) {
        if (lacking.isEmpty() || !sampled(free, span)) {
            return;
        }
        lacking.keySet().forEach(job -> wanting.add(job.owner()));
        // A multi-node job with a label here may have all its other GPUs elsewhere.
        List<RunningJob> certain = lacking.keySet().stream()
                .filter(job -> !job.multiNode() || job.owner().labelledOn.isEmpty())
                .toList();
        boolean mayShare = certain.size() == 1 || certain.stream().allMatch(RunningJob::fraction);
        if (!certain.isEmpty()
                && mayShare
                && certain.stream()
                        .noneMatch(job -> job.multiNode()
                                || Numbers.below(requireNonNull(lacking.get(job)), amount(job, free) + hidden))) {
            boolean wholeNode =
                    lacking.size() == 1 && free.size() == node.devices().size();
            certain.stream()
                    .filter(this::trusted)
                    .forEach(job -> give(job, free, span, wholeNode ? MatchedBy.RECORD : MatchedBy.ELIMINATION));
            return;
        }
        Collection<RunningJob> likely = certain.isEmpty() ? lacking.keySet() : certain;
        // If the free devices are all idle and alike, it makes no difference which of them are whose.
        boolean alike = hidden == 0
                && lacking.keySet().stream().noneMatch(RunningJob::fraction)
                && free.stream().map(device -> device.key.share()).distinct().count() == 1;
        boolean idle = alike && free.stream().allMatch(device -> idle(device, span));
        Gpu any = free.iterator().next();
        double wanted = certain.stream()
                .mapToDouble(job -> job.multiNode() ? 1 : requireNonNull(lacking.get(job)) / job.counts(any))
                .sum();
        boolean full = node.labelled() && Numbers.tidy(wanted) == free.size();
        for (RunningJob job : lacking.keySet()) {
            if (job.multiNode() && hidden == 0 && likely.size() == 1 && likely.contains(job) && trusted(job)) {
                give(job, free, span, MatchedBy.ONLY_CANDIDATE);
            } else if (idle) {
                boolean owned = full && certain.contains(job) && trusted(job);
                give(job, free, span, owned ? MatchedBy.IDLE_ON_FULL_NODE : MatchedBy.IDLE);
            } else if (job.multiNode() || (alike && !job.owner().labelledOn.isEmpty())) {
                give(job, free, span, MatchedBy.CONTESTED);
            }
        }
    }

    /** An attempt without labels is not trusted beside a label that is in no record, which may be its own under another id. */
    private boolean trusted(RunningJob job) {
        Map.Entry<Long, Long> last = unrecordedLabels.lowerEntry(job.span().to());
        return !job.owner().labelledOn.isEmpty()
                || last == null
                || last.getValue() <= job.span().from();
    }

    private boolean idle(Gpu device, Span span) {
        DeviceSeries track = device.unlabelledDuring(span);
        if (track == null) {
            return false;
        }
        DeviceSeries.Values values = track.utilization(span);
        return values.count() > 0 && !Numbers.below(idleUtilization, Math.max(values.mean(), track.video(span)));
    }

    private static boolean sampled(Set<Gpu> devices, Span span) {
        return devices.stream().anyMatch(device -> device.unlabelledDuring(span) != null);
    }

    /** Returns how much of the attempt's request these devices fill. A GPU that was sliced anew counts once. */
    private static double amount(RunningJob job, Collection<Gpu> devices) {
        if (!job.attemptDay().countsSize()) {
            return devices.size();
        }
        Map<String, Double> byCard = new HashMap<>();
        devices.forEach(device -> byCard.merge(device.key.gpu(), job.counts(device), Double::sum));
        return byCard.values().stream().mapToDouble(size -> Math.min(1, size)).sum();
    }

    private void give(RunningJob job, Set<Gpu> devices, Span span, MatchedBy matchedBy) {
        devices.forEach(device -> give(job, device, span, matchedBy));
    }

    private void give(RunningJob job, Gpu device, Span span, MatchedBy matchedBy) {
        if (device.unlabelled.isEmpty()) {
            return;
        }
        if (matchedBy.exclusive()) {
            served.add(job.owner());
        }
        double part = NodeTimeline.partOf(job.attemptDay(), device.unlabelled.get(0));
        (matchedBy.exclusive() ? device.allocations : device.candidates)
                .add(new Allocation(device, job.owner(), span, part, matchedBy, null, null));
    }
}
