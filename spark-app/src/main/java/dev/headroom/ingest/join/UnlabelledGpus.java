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

/** Adds to a timeline the devices that nothing names, where the records leave no doubt whose they are. */
final class UnlabelledGpus {
    private final NodeTimeline node;
    private final double idleUtilization;
    private final int unseen;
    private final TreeMap<Long, Long> unrecordedLabels = new TreeMap<>();
    private final Set<Owner> served = new HashSet<>();
    private final Set<Owner> wanting = new HashSet<>();

    /** An attempt's time on the node. */
    private record RunningJob(Owner owner, AttemptDay attemptDay, Span span) implements SpanSweep.Interval {
        boolean fraction() {
            return attemptDay.holds(GpuAccess.Kind.FRACTION);
        }

        /** A plain count is one of devices, whether they are GPUs or slices. */
        boolean bySize() {
            return !fraction() && (attemptDay.sliced() || attemptDay.gpus() != Math.rint(attemptDay.gpus()));
        }

        double wants() {
            return fraction() ? requireNonNull(attemptDay.access()).devices() : attemptDay.gpusPerNode();
        }

        double counts(Gpu device) {
            return bySize() && device.key.share() != SeriesKey.UNKNOWN_SHARE ? device.key.share() : 1;
        }
    }

    private UnlabelledGpus(NodeTimeline node, double idleUtilization) {
        this.node = node;
        this.idleUtilization = idleUtilization;
        unseen = node.unseenGpus();
    }

    /** Returns whether an attempt was left without any of the samples that may be its own. */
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

    /** Keeps the times of labels that no record has, as starts with their ends, apart. */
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
        if (jobs.isEmpty() || free.stream().noneMatch(device -> sampled(device, span))) {
            return;
        }
        Map<RunningJob, Double> lacking = new LinkedHashMap<>();
        List<Gpu> kept = new ArrayList<>();
        for (RunningJob job : jobs) {
            if (!displaced(job, jobs)) {
                double lacks = job.wants() - amount(job, held.getOrDefault(job.owner(), Set.of()));
                // A job keeps its GPUs for its whole run, also while no label says so.
                for (Gpu device : job.owner().labelledOn) {
                    if (free.contains(device) && (Numbers.below(0, lacks) || job.wants() == 0)) {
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
            // A reservation that no list shows is still one for pods of a group.
            Map<RunningJob, Double> grouped = new LinkedHashMap<>(lacking);
            grouped.keySet().removeIf(job -> job.attemptDay().groups().isEmpty());
            lacking.keySet().removeAll(grouped.keySet());
            free.removeAll(reserved);
            divide(grouped, reserved, 0, span);
        }
        divide(lacking, free, unseen, span);
    }

    /** Whether it is suspended for another that needs its GPUs. */
    private boolean displaced(RunningJob job, List<RunningJob> jobs) {
        return job.attemptDay().suspendedMillis() > 0
                && jobs.stream()
                        .anyMatch(other -> job.attemptDay().suspendedFor(other.attemptDay())
                                && job.wants() + other.wants() > node.devices().size() + unseen);
    }

    private void divide(Map<RunningJob, Double> lacking, Set<Gpu> free, int hidden, Span span) {
        if (lacking.isEmpty() || free.stream().noneMatch(device -> sampled(device, span))) {
            return;
        }
        wanting.addAll(lacking.keySet().stream().map(RunningJob::owner).toList());
        boolean mayShare = lacking.size() == 1 || lacking.keySet().stream().allMatch(RunningJob::fraction);
        if (mayShare
                && lacking.entrySet().stream()
                        .noneMatch(one -> Numbers.below(one.getValue(), amount(one.getKey(), free) + hidden))) {
            lacking.keySet().stream()
                    .filter(this::trusted)
                    .forEach(job -> free.forEach(device -> give(job, device, span, MatchedBy.RECORD)));
        } else if (hidden == 0 && idleAlike(lacking, free, span)) {
            List<Gpu> rest = new ArrayList<>(free);
            double wanted = lacking.entrySet().stream()
                    .mapToDouble(one -> one.getValue() / one.getKey().counts(rest.get(0)))
                    .sum();
            boolean allOwned = node.labelled() && Numbers.tidy(wanted) == free.size();
            lacking.forEach((job, lacks) -> {
                for (double left = lacks; !rest.isEmpty() && !Numbers.below(left, job.counts(rest.get(0))); ) {
                    left -= job.counts(rest.get(0));
                    give(
                            job,
                            rest.remove(0),
                            span,
                            allOwned && trusted(job) ? MatchedBy.IDLE_REST : MatchedBy.IDLE_ALIKE);
                }
            });
        }
    }

    /** An attempt that bears no label, beside a label that no record has, may be that job under another name. */
    private boolean trusted(RunningJob job) {
        Map.Entry<Long, Long> last = unrecordedLabels.lowerEntry(job.span().to());
        return !job.owner().labelledOn.isEmpty()
                || last == null
                || last.getValue() <= job.span().from();
    }

    /** If every free device is idle and of one size, it makes no difference which of them are whose. */
    private boolean idleAlike(Map<RunningJob, Double> lacking, Set<Gpu> free, Span span) {
        return lacking.keySet().stream().noneMatch(RunningJob::fraction)
                && free.stream().map(device -> device.key.share()).distinct().count() == 1
                && free.stream().allMatch(device -> idle(device, span));
    }

    private boolean idle(Gpu device, Span span) {
        DeviceSeries.Values values =
                device.unlabelled.isEmpty() ? null : device.unlabelled.get(0).utilization(span);
        return values != null && values.count() > 0 && !Numbers.below(idleUtilization, values.mean());
    }

    private static boolean sampled(Gpu device, Span span) {
        return device.unlabelled.stream().anyMatch(track -> track.sampled(span));
    }

    /** A GPU that was sliced anew during the day is still one GPU. */
    private static double amount(RunningJob job, Collection<Gpu> devices) {
        if (!job.bySize()) {
            return devices.size();
        }
        Map<String, Double> byCard = new HashMap<>();
        devices.forEach(device -> byCard.merge(device.key.gpu(), job.counts(device), Double::sum));
        return byCard.values().stream().mapToDouble(size -> Math.min(1, size)).sum();
    }

    private void give(RunningJob job, Gpu device, Span span, MatchedBy matchedBy) {
        if (device.unlabelled.isEmpty()) {
            return;
        }
        if (matchedBy == MatchedBy.RECORD) {
            served.add(job.owner());
        }
        double part = NodeTimeline.partOf(job.attemptDay(), device.unlabelled.get(0));
        device.allocations.add(new Allocation(device, job.owner(), span, part, matchedBy, null, null));
    }
}
