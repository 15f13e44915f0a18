package dev.headroom.ingest.join;

import dev.headroom.ingest.join.NodeTimeline.Gpu;
import dev.headroom.ingest.join.NodeTimeline.Owner;
import dev.headroom.ingest.join.UseSums.Share;
import dev.headroom.model.Span;
import dev.headroom.result.InputPath;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Divides each device's samples among its owners on a node's timeline, and adds them up. */
final class SampleAggregator {
    /** An idle pod on a fully used GPU still holds this much of it. */
    private static final double LEAST_REST = 1e-6;

    private final NodeTimeline node;
    private final double idleUtilization;
    private final Map<SumsKey, UseSums> sums = new LinkedHashMap<>();
    private final Map<Source, OpenShare> open = new LinkedHashMap<>();
    private final TimeBins unheldWork = new TimeBins(TimeBins.FINE_MILLIS);
    private final TimeBins repeatedWork = new TimeBins(TimeBins.FINE_MILLIS);
    private double unheldHours;
    private double repeatedHours;

    /** A time in which a device has unlabelled samples. */
    private record UnlabelledSpan(DeviceSeries track, Span span) implements SpanSweep.Interval {}

    /** An owner's share of a series that may still grow in time, and is added up once it cannot. */
    private record OpenShare(Allocation allocation, Share share, Span span) {}

    private record Source(Owner owner, DeviceSeries track) {}

    /** Each candidate device gets sums of its own, so that it can be chosen or left out later. */
    private record SumsKey(
            Owner owner,
            InputPath inputPath,
            Allocation.MatchedBy matchedBy,
            @Nullable Gpu candidate) {}

    SampleAggregator(NodeTimeline node, double idleUtilization) {
        this.node = node;
        this.idleUtilization = idleUtilization;
        node.devices().forEach(this::read);
    }

    private void read(Gpu device) {
        List<SpanSweep.Interval> items = new ArrayList<>(device.allocations);
        for (DeviceSeries track : device.unlabelled) {
            if (device.unlabelled.size() + device.labelled.size() == 1) {
                items.add(new UnlabelledSpan(track, Span.ALWAYS));
            } else {
                track.runs().forEach(run -> items.add(new UnlabelledSpan(track, run.span())));
            }
        }
        SpanSweep.forEachPiece(items, this::read);
        closeAll();
        for (Allocation candidate : device.candidates) {
            DeviceSeries track =
                    candidate.track() != null ? candidate.track() : device.unlabelledDuring(candidate.span());
            if (track != null) {
                extend(candidate, new Share(track, track, candidate.matchedBy(), 1, 1), candidate.span());
            }
        }
        closeAll();
    }

    private void closeAll() {
        open.values().forEach(this::sum);
        open.clear();
    }

    /** Adds a span to the owner's open share of the series, if the share is the same and no sample lies between. */
    private void extend(Allocation allocation, Share share, Span span) {
        Source source = new Source(allocation.owner(), share.track());
        OpenShare earlier = open.get(source);
        if (earlier != null
                && earlier.share().equals(share)
                && !share.track().sampled(new Span(earlier.span().to(), span.from()))) {
            open.put(source, new OpenShare(earlier.allocation(), share, span.spanning(earlier.span())));
            return;
        }
        if (earlier != null) {
            sum(earlier);
        }
        open.put(source, new OpenShare(allocation, share, span));
    }

    /** Divides a span in which no owner starts or ends. */
    private void read(Span span, List<SpanSweep.Interval> active) {
        DeviceSeries own = null;
        Map<Owner, Allocation> owners = new LinkedHashMap<>();
        for (SpanSweep.Interval item : active) {
            if (item instanceof UnlabelledSpan unlabelled) {
                own = own == null || unlabelled.track().key().job() == null ? unlabelled.track() : own;
            } else if (item instanceof Allocation allocation && !allocation.owner().reserves) {
                // A label and a map may both name one job.
                owners.merge(
                        allocation.owner(), allocation, (first, second) -> second.track() == null ? first : second);
            }
        }
        List<Allocation> allocations = running(owners.values());
        if (allocations.isEmpty() && own != null) {
            unheldHours += addWork(unheldWork, own, span, 1);
        }
        List<Share> shares = shares(allocations, own, span);
        for (int i = 0; i < shares.size(); i++) {
            extend(allocations.get(i), shares.get(i), span);
        }
    }

    /** Adds a multiple of a series' work to time bins, and returns its GPU-hours. */
    private static double addWork(TimeBins bins, DeviceSeries track, Span span, double factor) {
        double hours = factor * track.workHours(span, track.utilization(span).sum());
        // Most time without an owner has no work, and the plain sum shows that more cheaply.
        if (hours > 0) {
            track.addTo(bins, track.key().metric(), span, factor);
        }
        return hours;
    }

    /** Leaves out a suspended job that keeps its label while another works on its GPU. */
    private static List<Allocation> running(Collection<Allocation> allocations) {
        List<Allocation> running = new ArrayList<>(allocations);
        running.removeIf(allocation -> {
            AttemptDay attemptDay = allocation.owner().attemptDay;
            return attemptDay != null
                    && attemptDay.suspendedMillis() > 0
                    && allocations.stream()
                            .map(other -> other.owner().attemptDay)
                            .anyMatch(other -> other != null && attemptDay.suspendedFor(other));
        });
        return running;
    }

    /** Returns a share for each owner; none if the device has no samples now. */
    private List<Share> shares(List<Allocation> allocations, @Nullable DeviceSeries own, Span span) {
        DeviceSeries common = own;
        boolean even = false;
        double parts = 0;
        for (Allocation allocation : allocations) {
            common = common != null ? common : allocation.track();
            even |= allocation.part() == 0;
            parts += allocation.part();
        }
        if (common == null || allocations.isEmpty()) {
            return List.of();
        }
        List<Share> shares = ownValues(allocations, own, span);
        if (!shares.isEmpty()) {
            return shares;
        }
        // Consecutive attempts meet in a sample that covers a whole step. Each gets all of it, but the total counts it
        // once.
        boolean undivided = common.key().stepMillis() > 0;
        if (undivided && allocations.size() > 1) {
            repeatedHours += addWork(repeatedWork, common, span, allocations.size() - 1);
        }
        for (Allocation allocation : allocations) {
            DeviceSeries track = allocation.track() != null ? allocation.track() : common;
            double part = undivided ? 1 : even ? 1.0 / allocations.size() : allocation.part() / parts;
            shares.add(new Share(track, track, allocation.matchedBy(), part, part));
        }
        return shares;
    }

    /**
     * Returns the shares where each pod's series holds its own work, and none where the series are copies of the
     * device's. Such a pod holds as much of the device as it works, and an equal part of the rest.
     */
    private List<Share> ownValues(List<Allocation> allocations, @Nullable DeviceSeries own, Span span) {
        List<Share> shares = new ArrayList<>();
        List<DeviceSeries> pods = new ArrayList<>();
        for (Allocation allocation : allocations) {
            if (allocation.track() != null
                    && Boolean.TRUE.equals(allocation.track().key().perPod())) {
                pods.add(allocation.track());
            }
        }
        if (pods.isEmpty()) {
            return shares;
        }
        List<DeviceSeries.Values> values =
                pods.stream().map(pod -> pod.utilization(span)).toList();
        DeviceSeries.Values device = own == null ? null : own.utilization(span);
        DeviceSeries.Values first = values.get(0);
        boolean differ = values.stream().anyMatch(pod -> pod.count() == first.count() && pod.sum() != first.sum());
        // Prometheus repeats an idle GPU's last value beside the copies that follow it.
        boolean beside = device != null && device.count() > 0 && (pods.size() == 1 || first.mean() < device.mean());
        if (!differ && !beside) {
            return shares;
        }
        double working = values.stream().mapToDouble(DeviceSeries.Values::mean).sum();
        double sum = values.stream().mapToDouble(DeviceSeries.Values::sum).sum();
        double rest = Math.max(LEAST_REST, 1 - working) / allocations.size();
        double others = device == null || device.sum() <= sum ? 0 : 1 - sum / device.sum();
        int withoutSeries = allocations.size() - pods.size();
        int next = 0;
        for (Allocation allocation : allocations) {
            DeviceSeries track = allocation.track();
            if (next < pods.size() && pods.get(next).equals(track)) {
                double held = values.get(next).mean() + rest;
                DeviceSeries pod = pods.get(next++);
                shares.add(new Share(pod, own == null ? pod : own, allocation.matchedBy(), held, 1));
            } else {
                DeviceSeries whole = own == null ? pods.get(0) : own;
                shares.add(new Share(whole, whole, allocation.matchedBy(), rest, others / withoutSeries));
            }
        }
        if (own != null && device != null && withoutSeries == 0) {
            unheldHours += addWork(unheldWork, own, span, others);
        }
        return shares;
    }

    private void sum(OpenShare pending) {
        Share share = pending.share();
        Allocation allocation = pending.allocation();
        if (share.track().sampled(pending.span())) {
            SumsKey account = new SumsKey(
                    allocation.owner(),
                    share.track().key().inputPath(),
                    share.matchedBy(),
                    share.matchedBy().candidate() ? allocation.device() : null);
            sums.computeIfAbsent(
                            account, key -> new UseSums(key.owner(), key.inputPath(), key.matchedBy(), idleUtilization))
                    .add(share, pending.span(), allocation.tag());
        }
    }

    NodeTimeline node() {
        return node;
    }

    /** Returns the GPU-hours of work on devices that had an owner. */
    double heldHours() {
        double hours = -repeatedHours;
        for (UseSums ofOwner : sums.values()) {
            hours += ofOwner.workHours();
        }
        return hours;
    }

    double unheldHours() {
        return unheldHours;
    }

    /** Adds the share {@code counted} of the node's work to the day's. */
    void addTo(WorkBins day, double counted) {
        sums.values().forEach(ofOwner -> day.addAttributed(ofOwner.work(), counted * ofOwner.workHours()));
        day.addAttributed(repeatedWork, -counted * repeatedHours);
        day.addNotAttributed(unheldWork, counted * unheldHours);
    }

    /** {@code counted} is the share of the node's work that no other source of telemetry has seen. */
    List<PartialUse> partials(double counted) {
        return sums.values().stream().map(ofOwner -> ofOwner.toPartial(counted)).toList();
    }
}
