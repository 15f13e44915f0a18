package dev.headroom.ingest.join;

import dev.headroom.ingest.join.NodeTimeline.Gpu;
import dev.headroom.ingest.join.NodeTimeline.Owner;
import dev.headroom.model.JobTag;
import dev.headroom.model.Metric;
import dev.headroom.model.Series;
import dev.headroom.model.Span;
import dev.headroom.result.InputPath;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Divides each device's samples among those who held it, and sums them. */
final class SampleAggregator {
    private static final int DAY_WORDS = 24 * 60 / Long.SIZE + 1;

    /** Keeps a pod that does nothing on a full GPU from holding nothing. */
    private static final double LEAST_REST = 1e-6;

    private final NodeTimeline node;
    private final double idleUtilization;
    private final Map<SumsKey, Accumulator> tallies = new LinkedHashMap<>();
    private Map<Owner, OpenShare> open = new LinkedHashMap<>();
    private double heldHours;
    private double unheldHours;

    /** When a device has samples that name no job. */
    private record UnlabelledSpan(DeviceSeries track, Span span) implements SpanSweep.Interval {}

    /**
     * A holder's part of a track.
     *
     * @param whole the track with the whole device's memory use
     *
     */
    private record Share(
            DeviceSeries track, DeviceSeries whole, Allocation.MatchedBy matchedBy, double held, double work) {}

    private record OpenShare(Allocation allocation, Share terms, Span span) {}

    private record SumsKey(Owner owner, InputPath inputPath, Allocation.MatchedBy matchedBy) {}

    private static final class Accumulator {
        final List<SampleSums> sampleSums = new ArrayList<>();
        final long[] observed = new long[DAY_WORDS];
        final long[] busy = new long[DAY_WORDS];

        @Nullable
        JobTag tag;

        long midnight;
        double workHours;
    }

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
        open.values().forEach(this::sum);
        open.clear();
    }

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
            unheldHours += own.workHours(span, own.utilization(span).sum());
        }
        Map<Owner, OpenShare> before = open;
        open = new LinkedHashMap<>();
        List<Share> terms = terms(allocations, own, span);
        for (int i = 0; i < terms.size(); i++) {
            Allocation allocation = allocations.get(i);
            OpenShare earlier = before.get(allocation.owner());
            Span all = span;
            if (earlier != null
                    && earlier.span().to() == span.from()
                    && earlier.terms().equals(terms.get(i))) {
                all = span.spanning(earlier.span());
                before.remove(allocation.owner());
            }
            open.put(allocation.owner(), new OpenShare(allocation, terms.get(i), all));
        }
        before.values().forEach(this::sum);
    }

    /** A suspended job may keep its label while another works on its GPU. */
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

    /** For each tenure; none if the device has no samples now. */
    private List<Share> terms(List<Allocation> allocations, @Nullable DeviceSeries own, Span span) {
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
        List<Share> terms = ownValues(allocations, own, span);
        if (!terms.isEmpty()) {
            return terms;
        }
        // Attempts that follow one another meet in a sample that covers a whole step. Each gets it, and it is seen
        // once.
        boolean undivided = common.key().stepMillis() > 0;
        if (undivided && allocations.size() > 1) {
            heldHours -= (allocations.size() - 1)
                    * common.workHours(span, common.utilization(span).sum());
        }
        for (Allocation allocation : allocations) {
            DeviceSeries track = allocation.track() != null ? allocation.track() : common;
            double part = undivided ? 1 : even ? 1.0 / allocations.size() : allocation.part() / parts;
            terms.add(new Share(track, track, allocation.matchedBy(), part, part));
        }
        return terms;
    }

    /**
     * Where each pod's series holds its own work, that is not divided, and the pod holds as much of the device as it
     * works, and an even part of the rest. None where the series are copies of the device's.
     */
    private List<Share> ownValues(List<Allocation> allocations, @Nullable DeviceSeries own, Span span) {
        List<Share> terms = new ArrayList<>();
        List<DeviceSeries> pods = new ArrayList<>();
        for (Allocation allocation : allocations) {
            if (allocation.track() != null
                    && Boolean.TRUE.equals(allocation.track().key().perPod())) {
                pods.add(allocation.track());
            }
        }
        if (pods.isEmpty()) {
            return terms;
        }
        List<DeviceSeries.Values> values =
                pods.stream().map(pod -> pod.utilization(span)).toList();
        DeviceSeries.Values device = own == null ? null : own.utilization(span);
        DeviceSeries.Values first = values.get(0);
        boolean differ = values.stream().anyMatch(pod -> pod.count() == first.count() && pod.sum() != first.sum());
        // Prometheus repeats an idle GPU's last value beside the copies that follow it.
        boolean beside = device != null && device.count() > 0 && (pods.size() == 1 || first.mean() < device.mean());
        if (!differ && !beside) {
            return terms;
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
                terms.add(new Share(pod, own == null ? pod : own, allocation.matchedBy(), held, 1));
            } else {
                DeviceSeries whole = own == null ? pods.get(0) : own;
                terms.add(new Share(whole, whole, allocation.matchedBy(), rest, others / withoutSeries));
            }
        }
        if (own != null && device != null && withoutSeries == 0) {
            unheldHours += others * own.workHours(span, device.sum());
        }
        return terms;
    }

    private void sum(OpenShare pending) {
        Share terms = pending.terms();
        DeviceSeries track = terms.track();
        Span span = pending.span();
        int from = track.indexAt(span.from());
        int end = track.indexAt(span.to());
        if (from >= end) {
            return;
        }
        Series series = track.leading();
        Metric metric = series.key().metric();
        Accumulator tally = tallies.computeIfAbsent(
                new SumsKey(pending.allocation().owner(), series.key().inputPath(), terms.matchedBy()),
                account -> new Accumulator());

        int idleUnits = metric.toUnits(idleUtilization);
        int samples = 0;
        int peak = 0;
        long total = 0;
        for (int i = from; i < end; ) {
            int word = track.millisOfDay(i) / PartialUse.MINUTE_MILLIS / Long.SIZE;
            int wordEnd = Math.min(
                    end, track.indexAt(track.midnightMillis() + (word + 1L) * Long.SIZE * PartialUse.MINUTE_MILLIS));
            long observed = 0;
            long busy = 0;
            for (; i < wordEnd; i++) {
                int units = series.units(i);
                if (units != Series.MISSING) {
                    samples++;
                    total += units;
                    peak = Math.max(peak, units);
                    long minute = 1L << (track.millisOfDay(i) / PartialUse.MINUTE_MILLIS);
                    observed |= minute;
                    // The sign says "busy" without a branch that noisy data would defeat.
                    busy |= minute & ((idleUnits - units) >> 31);
                }
            }
            tally.observed[word] |= observed;
            tally.busy[word] |= busy;
        }
        double sum = metric.fromUnits((double) total);
        double hours = terms.work() * track.workHours(span, sum);
        heldHours += hours;
        tally.workHours += hours;
        tally.midnight = track.midnightMillis();
        tally.tag = tally.tag != null ? tally.tag : pending.allocation().tag();
        DeviceSeries.Values power = track.values(Metric.POWER_WATTS, span);
        tally.sampleSums.add(new SampleSums(
                series.key(),
                track.stepMillis(),
                track.time(from),
                track.time(end - 1),
                end - from,
                samples,
                terms.held(),
                terms.work(),
                sum,
                metric.fromUnits(peak),
                track.values(Metric.MEMORY_USED_MIB, span).peak(),
                track.memoryMib(terms.whole(), span),
                power.count(),
                power.sum(),
                power.least(),
                power.peak()));
    }

    NodeTimeline node() {
        return node;
    }

    double heldHours() {
        return heldHours;
    }

    double unheldHours() {
        return unheldHours;
    }

    /** Only the share {@code counted} of their work is work that no other source has seen. */
    List<PartialUse> partials(double counted) {
        List<PartialUse> partials = new ArrayList<>();
        tallies.forEach((account, tally) -> {
            Owner owner = account.owner();
            partials.add(new PartialUse(
                    owner.cluster,
                    owner.jobId,
                    owner.attemptDay == null ? null : owner.attemptDay.attemptId(),
                    account.inputPath(),
                    account.matchedBy(),
                    tally.tag,
                    tally.midnight,
                    counted * tally.workHours,
                    tally.sampleSums,
                    BitSet.valueOf(tally.observed).toByteArray(),
                    BitSet.valueOf(tally.busy).toByteArray()));
        });
        return partials;
    }
}
