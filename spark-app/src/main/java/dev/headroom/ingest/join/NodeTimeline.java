package dev.headroom.ingest.join;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.ingest.join.Allocation.MatchedBy;
import dev.headroom.model.GpuAccess;
import dev.headroom.model.JobTag;
import dev.headroom.model.Metric;
import dev.headroom.model.Series;
import dev.headroom.model.SeriesKey;
import dev.headroom.model.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * Says who held which device of one node during one day, when, and how much of it. Labels, job-to-GPU maps,
 * reservations and records each add {@link Allocation}s. {@link MovingLabels} and {@link UnlabelledGpus} add what follows.
 */
final class NodeTimeline {
    private final List<Gpu> devices = new ArrayList<>();
    private final List<Owner> owners = new ArrayList<>();
    private final IdentityHashMap<AttemptDay, Owner> byAttempt = new IdentityHashMap<>();
    private final Map<Map.Entry<String, Span>, Owner> byLabel = new HashMap<>();
    private final List<AttemptIndex.Placed> placed = new ArrayList<>();
    private final AttemptIndex attemptDays;
    private final String defaultCluster;
    private Span extent;
    private boolean labelled;

    /** A GPU or a MIG slice. */
    static final class Gpu {
        final SeriesKey key;
        final List<Allocation> allocations = new ArrayList<>();

        /** Attempts that may have held the device. They take nothing from its owners. */
        final List<Allocation> candidates = new ArrayList<>(0);

        /** The series that name no job. The device's own come before those labelled with a reservation or a Slurm pod. */
        final List<DeviceSeries> unlabelled = new ArrayList<>(1);

        final List<DeviceSeries> labelled = new ArrayList<>(0);

        private Gpu(SeriesKey key) {
            this.key = key;
        }

        /** Returns the first unlabelled series that has a sample in a span. */
        @Nullable
        DeviceSeries unlabelledDuring(Span span) {
            for (DeviceSeries track : unlabelled) {
                if (track.sampled(span)) {
                    return track;
                }
            }
            return null;
        }
    }

    /** The owner of samples: an attempt, or a label that matches no attempt at that time. */
    static final class Owner {
        final String cluster;
        final String jobId;
        final @Nullable AttemptDay attemptDay;

        /** The devices on which a label, a map or a reservation names it. */
        final Set<Gpu> labelledOn = new LinkedHashSet<>();

        /** Whether the records put it on this node without saying on which GPUs. */
        boolean placed;

        /** Whether no record of the day has its label. */
        boolean unrecorded;

        /** Whether it only keeps the device for a group of pods. */
        boolean reserves;

        private Owner(String cluster, String jobId, @Nullable AttemptDay attemptDay) {
            this.cluster = cluster;
            this.jobId = jobId;
            this.attemptDay = attemptDay;
        }
    }

    NodeTimeline(List<List<DeviceSeries>> view, AttemptIndex attemptDays, String defaultCluster) {
        this.attemptDays = attemptDays;
        this.defaultCluster = defaultCluster;
        extent = view.get(0).get(0).extent();
        view.forEach(this::addDevice);
        devices.forEach(MovingLabels::share);
        for (AttemptIndex.Placed one : attemptDays.on(key().host())) {
            if (one.attemptDay().fits(key())) {
                placed.add(one);
                addRecord(one);
            }
        }
        owners.forEach(owner -> MovingLabels.addCandidates(owner, devices));
    }

    private void addDevice(List<DeviceSeries> tracks) {
        Gpu device = new Gpu(tracks.get(0).key());
        devices.add(device);
        int step = Integer.MAX_VALUE;
        for (DeviceSeries track : tracks) {
            extent = extent.spanning(track.extent());
            if (track.key().metric() != Metric.HELD) {
                step = Math.min(step, track.stepMillis());
            }
        }
        for (DeviceSeries track : tracks) {
            JobTag tag = track.key().job();
            if (tag == null) {
                track.limitStep(step);
                device.unlabelled.add(0, track);
                continue;
            }
            List<AttemptDay> matches = attemptDays.withLabel(tag.id(), track.key());
            if (GpuAccess.reserves(tag.id())
                    || matches.stream().anyMatch(match -> match.holds(GpuAccess.Kind.STAND_IN))) {
                addStandIn(device, track, tag, matches);
            } else {
                addNamed(device, track, tag, matches, step);
            }
        }
    }

    /** Gives each gapless part of a labelled series, or of a map's entry, to the attempts of that name at that time. */
    private void addNamed(Gpu device, DeviceSeries track, JobTag tag, List<AttemptDay> matches, int valueStep) {
        labelled = true;
        SeriesKey key = track.key();
        boolean map = key.metric() == Metric.HELD;
        DeviceSeries values = !map ? track : valueStep < Integer.MAX_VALUE ? null : valueless(track);
        if (values != null) {
            device.labelled.add(values);
        }
        // A map that is scraped less often than the values says who holds the device from each scrape on.
        int shift = map ? Math.max(0, track.stepMillis() - valueStep) / 2 : 0;
        List<Span> unmatched = Span.ALWAYS.without(
                matches.stream().map(match -> onGrid(match.labelled(), key)).toList());
        for (DeviceSeries.Segment run : track.runs()) {
            if (map && (run.units() == 0 || run.units() == Series.MISSING)) {
                continue;
            }
            Span span = new Span(run.span().from() + shift, run.span().to() + shift);
            double part = map ? Metric.HELD.fromUnits(run.units()) : 1;
            for (AttemptDay match : matches) {
                addNamed(device, owner(match), span.within(onGrid(match.labelled(), key)), part, tag, values);
            }
            for (Span rest : unmatched) {
                addNamed(device, owner(tag, key, matches, rest), span.within(rest), part, tag, values);
            }
        }
    }

    private static DeviceSeries valueless(DeviceSeries map) {
        DeviceSeries track = new DeviceSeries(DeviceSeries.withoutValues(map.leading()), List.of());
        track.knowHostStep(map.stepMillis());
        return track;
    }

    private static void addNamed(
            Gpu device, Owner owner, Span span, double part, @Nullable JobTag tag, @Nullable DeviceSeries track) {
        if (span.millis() > 0) {
            owner.labelledOn.add(device);
            device.allocations.add(new Allocation(device, owner, span, part, MatchedBy.LABEL, tag, track));
        }
    }

    /** Treats the series of a pod that is no job as unlabelled. While they last, the pods of its group hold the device. */
    private void addStandIn(Gpu device, DeviceSeries track, JobTag tag, List<AttemptDay> matches) {
        device.unlabelled.add(track);
        List<String> groups = matches.stream()
                .flatMap(match -> match.groups().stream())
                .distinct()
                .toList();
        if (groups.isEmpty() && !GpuAccess.reserves(tag.id())) {
            return;
        }
        Owner reservation = owner(tag, track.key(), matches, Span.ALWAYS);
        reservation.reserves = true;
        for (DeviceSeries.Segment run : track.runs()) {
            addNamed(device, reservation, run.span(), 0, null, null);
            for (String group : groups) {
                for (AttemptDay pod : attemptDays.inGroup(group)) {
                    addNamed(device, owner(pod), run.span().within(pod.labelled()), partOf(pod, track), null, null);
                }
            }
        }
    }

    /** Returns the part of each device that an attempt asked for; 0 if unknown. */
    static double partOf(AttemptDay attemptDay, DeviceSeries track) {
        GpuAccess access = attemptDay.access();
        if (access == null || access.kind() != GpuAccess.Kind.FRACTION) {
            return 1;
        }
        Double memory = access.memoryMib() == null ? null : track.memoryMib(track, Span.ALWAYS);
        return memory != null && memory > 0
                ? requireNonNull(access.memoryMib()) / memory
                : attemptDay.gpus() / access.devices();
    }

    private void addRecord(AttemptIndex.Placed record) {
        Owner owner = owner(record.attemptDay());
        owner.placed = record.gpus().isEmpty();
        for (Gpu device : owner.placed ? List.<Gpu>of() : devices) {
            if (record.gpus().contains(device.key.gpu())) {
                Span span = onGrid(requireNonNull(record.attemptDay().recorded()), device.key);
                device.allocations.add(new Allocation(device, owner, span, 1, MatchedBy.RECORD, null, null));
            }
        }
    }

    /** Moves a start back to the beginning of its step, where each sample covers a whole step, as Philly's do. */
    static Span onGrid(Span time, SeriesKey key) {
        return key.stepMillis() == 0
                ? time
                : new Span(time.from() - Math.floorMod(time.from(), key.stepMillis()), time.to());
    }

    private Owner owner(AttemptDay attemptDay) {
        return byAttempt.computeIfAbsent(
                attemptDay, absent -> added(new Owner(attemptDay.cluster(), attemptDay.jobId(), attemptDay)));
    }

    /** Returns the owner for a label outside its attempts. Samples before an attempt and after it get different owners. */
    private Owner owner(JobTag tag, SeriesKey key, List<AttemptDay> matches, Span unmatched) {
        return byLabel.computeIfAbsent(Map.entry(tag.id(), unmatched), absent -> {
            String cluster = matches.isEmpty()
                    ? requireNonNullElse(key.cluster(), defaultCluster)
                    : matches.get(0).cluster();
            Owner owner = added(new Owner(cluster, tag.id(), null));
            owner.unrecorded = matches.isEmpty();
            return owner;
        });
    }

    private Owner added(Owner owner) {
        owners.add(owner);
        return owner;
    }

    /** Returns the key of one of its series, which gives the host and the cluster. */
    SeriesKey key() {
        return devices.get(0).key;
    }

    List<Gpu> devices() {
        return devices;
    }

    List<Owner> owners() {
        return owners;
    }

    /** The attempts that the records put on this node. */
    List<AttemptIndex.Placed> placed() {
        return placed;
    }

    /** From the first sample to the end of the last. */
    Span extent() {
        return extent;
    }

    /** Whether a label or a map names any job. */
    boolean labelled() {
        return labelled;
    }

    /** Counts the GPUs without series that a hole in the numbering shows. */
    int unseenGpus() {
        long seen = 0;
        for (Gpu device : devices) {
            String name = device.key.gpu();
            int index = name.length() <= 2 ? NumberUtils.toInt(name) : 0;
            seen |= index > 0 && index < Long.SIZE ? 1L << index : 0;
        }
        // Some tools count from 1, so only a hole above that proves a GPU missing.
        return seen == 0 ? 0 : Long.SIZE - 1 - Long.numberOfLeadingZeros(seen) - Long.bitCount(seen);
    }
}
