package dev.headroom.ingest.join;

import dev.headroom.ingest.join.NodeTimeline.Gpu;
import dev.headroom.ingest.join.NodeTimeline.Holder;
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
final class TimelineReading {
    private static final int DAY_WORDS = 24 * 60 / Long.SIZE + 1;

    /** Keeps a pod that does nothing on a full GPU from holding nothing. */
    private static final double LEAST_REST = 1e-6;

    private final NodeTimeline node;
    private final double idleUtilization;
    private final Map<Account, Tally> tallies = new LinkedHashMap<>();
    private Map<Holder, Portion> open = new LinkedHashMap<>();
    private double heldHours;
    private double unheldHours;

    /** When a device has samples that name no job. */
    private record Presence(DeviceTrack track, Span span) implements SpanSweep.Lasting {}

    /**
     * A holder's part of a track.
     *
     * @param whole the track with the whole device's memory use
     *
     */
    private record Terms(DeviceTrack track, DeviceTrack whole, Tenure.Grounds grounds, double held, double work) {}

    private record Portion(Tenure tenure, Terms terms, Span span) {}

    private record Account(Holder holder, InputPath inputPath, Tenure.Grounds grounds) {}

    private static final class Tally {
        final List<HeldStretch> stretches = new ArrayList<>();
        final long[] observed = new long[DAY_WORDS];
        final long[] busy = new long[DAY_WORDS];

        @Nullable
        JobTag tag;

        long midnight;
        double workHours;
    }

    TimelineReading(NodeTimeline node, double idleUtilization) {
        this.node = node;
        this.idleUtilization = idleUtilization;
        node.devices().forEach(this::read);
    }

    private void read(Gpu device) {
        List<SpanSweep.Lasting> items = new ArrayList<>(device.tenures);
        for (DeviceTrack track : device.unlabelled) {
            if (device.unlabelled.size() + device.labelled.size() == 1) {
                items.add(new Presence(track, Span.ALWAYS));
            } else {
                track.runs().forEach(run -> items.add(new Presence(track, run.span())));
            }
        }
        SpanSweep.forEachPiece(items, this::read);
        open.values().forEach(this::sum);
        open.clear();
    }

    private void read(Span span, List<SpanSweep.Lasting> active) {
        DeviceTrack own = null;
        Map<Holder, Tenure> holders = new LinkedHashMap<>();
        for (SpanSweep.Lasting item : active) {
            if (item instanceof Presence presence) {
                own = own == null || presence.track().key().job() == null ? presence.track() : own;
            } else if (item instanceof Tenure tenure && !tenure.holder().reserves) {
                // A label and a map may both name one job.
                holders.merge(tenure.holder(), tenure, (first, second) -> second.track() == null ? first : second);
            }
        }
        List<Tenure> tenures = running(holders.values());
        if (tenures.isEmpty() && own != null) {
            unheldHours += own.workHours(span, own.utilization(span).sum());
        }
        Map<Holder, Portion> before = open;
        open = new LinkedHashMap<>();
        List<Terms> terms = terms(tenures, own, span);
        for (int i = 0; i < terms.size(); i++) {
            Tenure tenure = tenures.get(i);
            Portion earlier = before.get(tenure.holder());
            Span all = span;
            if (earlier != null
                    && earlier.span().to() == span.from()
                    && earlier.terms().equals(terms.get(i))) {
                all = span.spanning(earlier.span());
                before.remove(tenure.holder());
            }
            open.put(tenure.holder(), new Portion(tenure, terms.get(i), all));
        }
        before.values().forEach(this::sum);
    }

    /** A suspended job may keep its label while another works on its GPU. */
    private static List<Tenure> running(Collection<Tenure> tenures) {
        List<Tenure> running = new ArrayList<>(tenures);
        running.removeIf(tenure -> {
            TelemetryClaim claim = tenure.holder().claim;
            return claim != null
                    && claim.suspendedMillis() > 0
                    && tenures.stream()
                            .map(other -> other.holder().claim)
                            .anyMatch(other -> other != null && claim.suspendedFor(other));
        });
        return running;
    }

    /** For each tenure; none if the device has no samples now. */
    private List<Terms> terms(List<Tenure> tenures, @Nullable DeviceTrack own, Span span) {
        DeviceTrack common = own;
        boolean even = false;
        double parts = 0;
        for (Tenure tenure : tenures) {
            common = common != null ? common : tenure.track();
            even |= tenure.part() == 0;
            parts += tenure.part();
        }
        if (common == null || tenures.isEmpty()) {
            return List.of();
        }
        List<Terms> terms = ownValues(tenures, own, span);
        if (!terms.isEmpty()) {
            return terms;
        }
        // Attempts that follow one another meet in a sample that covers a whole step. Each gets it, and it is seen
        // once.
        boolean undivided = common.key().stepMillis() > 0;
        if (undivided && tenures.size() > 1) {
            heldHours -= (tenures.size() - 1)
                    * common.workHours(span, common.utilization(span).sum());
        }
        for (Tenure tenure : tenures) {
            DeviceTrack track = tenure.track() != null ? tenure.track() : common;
            double part = undivided ? 1 : even ? 1.0 / tenures.size() : tenure.part() / parts;
            terms.add(new Terms(track, track, tenure.grounds(), part, part));
        }
        return terms;
    }

    /**
     * Where each pod's series holds its own work, that is not divided, and the pod holds as much of the device as it
     * works, and an even part of the rest. None where the series are copies of the device's.
     */
    private List<Terms> ownValues(List<Tenure> tenures, @Nullable DeviceTrack own, Span span) {
        List<Terms> terms = new ArrayList<>();
        List<DeviceTrack> pods = new ArrayList<>();
        for (Tenure tenure : tenures) {
            if (tenure.track() != null
                    && Boolean.TRUE.equals(tenure.track().key().perPod())) {
                pods.add(tenure.track());
            }
        }
        if (pods.isEmpty()) {
            return terms;
        }
        List<DeviceTrack.Values> values =
                pods.stream().map(pod -> pod.utilization(span)).toList();
        DeviceTrack.Values device = own == null ? null : own.utilization(span);
        DeviceTrack.Values first = values.get(0);
        boolean differ = values.stream().anyMatch(pod -> pod.count() == first.count() && pod.sum() != first.sum());
        // Prometheus repeats an idle GPU's last value beside the copies that follow it.
        boolean beside = device != null && device.count() > 0 && (pods.size() == 1 || first.mean() < device.mean());
        if (!differ && !beside) {
            return terms;
        }
        double working = values.stream().mapToDouble(DeviceTrack.Values::mean).sum();
        double sum = values.stream().mapToDouble(DeviceTrack.Values::sum).sum();
        double rest = Math.max(LEAST_REST, 1 - working) / tenures.size();
        double others = device == null || device.sum() <= sum ? 0 : 1 - sum / device.sum();
        int withoutSeries = tenures.size() - pods.size();
        int next = 0;
        for (Tenure tenure : tenures) {
            DeviceTrack track = tenure.track();
            if (next < pods.size() && pods.get(next).equals(track)) {
                double held = values.get(next).mean() + rest;
                DeviceTrack pod = pods.get(next++);
                terms.add(new Terms(pod, own == null ? pod : own, tenure.grounds(), held, 1));
            } else {
                DeviceTrack whole = own == null ? pods.get(0) : own;
                terms.add(new Terms(whole, whole, tenure.grounds(), rest, others / withoutSeries));
            }
        }
        if (own != null && device != null && withoutSeries == 0) {
            unheldHours += others * own.workHours(span, device.sum());
        }
        return terms;
    }

    private void sum(Portion portion) {
        Terms terms = portion.terms();
        DeviceTrack track = terms.track();
        Span span = portion.span();
        int from = track.indexAt(span.from());
        int end = track.indexAt(span.to());
        if (from >= end) {
            return;
        }
        Series series = track.leading();
        Metric metric = series.key().metric();
        Tally tally = tallies.computeIfAbsent(
                new Account(portion.tenure().holder(), series.key().inputPath(), terms.grounds()),
                account -> new Tally());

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
        tally.tag = tally.tag != null ? tally.tag : portion.tenure().tag();
        DeviceTrack.Values power = track.values(Metric.POWER_WATTS, span);
        tally.stretches.add(new HeldStretch(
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
            Holder holder = account.holder();
            partials.add(new PartialUse(
                    holder.cluster,
                    holder.jobId,
                    holder.claim == null ? null : holder.claim.attemptId(),
                    account.inputPath(),
                    account.grounds(),
                    tally.tag,
                    tally.midnight,
                    counted * tally.workHours,
                    tally.stretches,
                    BitSet.valueOf(tally.observed).toByteArray(),
                    BitSet.valueOf(tally.busy).toByteArray()));
        });
        return partials;
    }
}
