package dev.headroom.ingest.join;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.ingest.join.Allocation.MatchedBy;
import dev.headroom.model.Attempt;
import dev.headroom.model.Attribution;
import dev.headroom.model.GpuAccess;
import dev.headroom.model.Idleness;
import dev.headroom.model.Job;
import dev.headroom.model.JobTag;
import dev.headroom.model.Measurement;
import dev.headroom.model.SeriesKey;
import dev.headroom.model.Span;
import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Measures one attempt from the samples of one input path. */
final class SampledUse {
    /** Lost scrapes and the sampling step can put a count of devices, or a time, off by about this much. */
    static final double TOLERANCE = 0.05;

    private final InputPath inputPath;
    private final List<PartialUse> partials;
    private final List<DeviceUse> devices = new ArrayList<>();
    private final List<DeviceUse> measured;
    private final double seconds;

    private SampledUse(InputPath inputPath, List<PartialUse> partials, double recordedGpus, int usualStepMillis) {
        this.inputPath = inputPath;
        this.partials = partials;
        Map<String, List<SampleSums>> byDevice = new TreeMap<>();
        for (PartialUse partial : partials) {
            for (SampleSums sums : partial.sampleSums()) {
                byDevice.computeIfAbsent(sums.device(), device -> new ArrayList<>())
                        .add(sums);
            }
        }
        for (List<SampleSums> sampleSums : byDevice.values()) {
            double share = sampleSums.get(0).series().share();
            // Only the record can tell the size of a slice whose series does not.
            share = share == SeriesKey.UNKNOWN_SHARE ? Math.min(1, recordedGpus / byDevice.size()) : share;
            DeviceUse device = new DeviceUse(sampleSums, share, usualStepMillis);
            if (device.stepMillis > 0 && share > 0) {
                devices.add(device);
            }
        }
        measured = devices.stream().filter(device -> device.samples > 0).toList();
        seconds = secondsCovered(devices);
    }

    /** Returns one for each input path whose samples have a duration, the most trusted first. */
    static List<SampledUse> of(
            List<PartialUse> partials, @Nullable Attempt record, int usualStepMillis, double idleUtilization) {
        // One exporter's samples are k8s_metrics where they name the pod, and dcgm where they do not.
        boolean ofPod = partials.stream().anyMatch(partial -> partial.inputPath() == InputPath.K8S_METRICS);
        Map<InputPath, List<PartialUse>> byPath = new EnumMap<>(InputPath.class);
        for (PartialUse partial : MovingLabels.withoutOtherLabels(partials)) {
            boolean unnamed = ofPod && partial.inputPath() == InputPath.DCGM && partial.tag() == null;
            byPath.computeIfAbsent(unnamed ? InputPath.K8S_METRICS : partial.inputPath(), path -> new ArrayList<>())
                    .add(partial);
        }
        List<SampledUse> uses = new ArrayList<>();
        byPath.forEach((path, ofPath) ->
                uses.add(sure(path, DeviceChoice.oneNumbering(ofPath), record, usualStepMillis, idleUtilization)));
        uses.removeIf(use -> use.devices.isEmpty());
        return uses;
    }

    /** Leaves out the samples that are too doubtful to count. */
    private static SampledUse sure(
            InputPath path,
            List<PartialUse> all,
            @Nullable Attempt record,
            int usualStepMillis,
            double idleUtilization) {
        double recordedGpus = record == null ? 0 : record.gpus();
        Set<String> named = new HashSet<>();
        for (PartialUse partial : all) {
            if (partial.matchedBy() == MatchedBy.LABEL) {
                named.add(partial.host());
            }
        }
        List<PartialUse> steady = named.isEmpty()
                ? all
                : all.stream()
                        .filter(partial -> !DeviceChoice.changeOver(partial))
                        .toList();
        List<PartialUse> kept = record == null ? steady : DeviceChoice.of(steady, record, idleUtilization);
        SampledUse use = new SampledUse(path, kept, recordedGpus, usualStepMillis);
        if (named.isEmpty()) {
            // Idle GPUs alone would measure a job without labels only while it does nothing, unless that is all along.
            List<PartialUse> recorded = kept.stream()
                    .filter(partial -> partial.matchedBy().exclusive())
                    .toList();
            return recorded.size() == kept.size() || (record != null && use.covers(record))
                    ? use
                    : new SampledUse(path, recorded, recordedGpus, usualStepMillis);
        }
        if (!(use.meanOf(DeviceUse::gpus) > recordedGpus * (1 + TOLERANCE))) {
            return use;
        }
        // It has more GPUs than its record. Two exporters may know one node by different names, and the label is surer.
        List<PartialUse> surer =
                kept.stream().filter(partial -> named.contains(partial.host())).toList();
        return surer.size() == kept.size() ? use : new SampledUse(path, surer, recordedGpus, usualStepMillis);
    }

    private boolean covers(Attempt record) {
        return sum(devices, DeviceUse::seconds)
                >= (1 - TOLERANCE) * record.gpus() * requireNonNull(record.runSeconds());
    }

    private static double sum(List<DeviceUse> some, ToDoubleFunction<DeviceUse> figure) {
        // This sums as exactly as a stream does, and is far cheaper for a few devices.
        DoubleSummaryStatistics terms = new DoubleSummaryStatistics();
        for (DeviceUse device : some) {
            terms.accept(figure.applyAsDouble(device));
        }
        return terms.getSum();
    }

    /** Sums a figure over the devices that are held at the same time, and returns its mean over time. */
    private double meanOf(ToDoubleFunction<DeviceUse> figure) {
        return sum(devices, device -> figure.applyAsDouble(device) * device.seconds()) / seconds;
    }

    InputPath inputPath() {
        return inputPath;
    }

    List<PartialUse> partials() {
        return partials;
    }

    AbsentNodes absentNodes(Attempt attempt, Set<String> exporterHosts) {
        return AbsentNodes.of(attempt, partials, devices, exporterHosts);
    }

    /** Returns the end of the last sample's step. */
    Instant end() {
        return Instant.ofEpochMilli(
                devices.stream().mapToLong(device -> device.span().to()).max().orElseThrow());
    }

    /** Returns the time that has samples. Devices held side by side count once, and those held in turn add up. */
    private static double secondsCovered(List<DeviceUse> devices) {
        double total = 0;
        double density = 0;
        Span together = new Span(0, 0);
        List<DeviceUse> inOrder = new ArrayList<>(devices);
        inOrder.sort(Comparator.comparingLong(device -> device.firstMillis));
        for (DeviceUse device : inOrder) {
            Span span = device.span();
            if (span.from() >= together.to()) {
                total += density * (double) together.millis();
                density = 0;
                together = span;
            }
            together = new Span(together.from(), Math.max(together.to(), span.to()));
            density = Math.max(density, 1000 * device.seconds() / (double) span.millis());
        }
        return Math.rint(total + density * (double) together.millis()) / 1000;
    }

    /** Makes an attempt from the samples alone, for a label that is in no record. */
    Attempt inferAttempt(String attemptId) {
        PartialUse first = partials.get(0);
        JobTag tag = requireNonNull(first.tag());
        return Attempt.of(first.cluster(), first.jobId(), attemptId)
                .inferred()
                .idReusable()
                .rawId(tag.id())
                .jobName(tag.jobName())
                .user(tag.user())
                .account(tag.account())
                .startTime(Instant.ofEpochMilli(devices.stream()
                        .mapToLong(device -> device.firstMillis)
                        .min()
                        .orElseThrow()))
                .endTime(end())
                .runSeconds(seconds)
                .gpus(Numbers.tidy(meanOf(DeviceUse::gpus)))
                .build();
    }

    /** Returns the attempt's GPUs. The samples correct a record that has none or that counts slices as whole GPUs. */
    double gpusOf(Attempt attempt) {
        double recorded = attempt.gpus();
        GpuAccess access = attempt.access();
        if (recorded == 0) {
            Double memory = devices.get(0).memoryMib;
            if (access != null && access.memoryMib() != null && memory != null && memory > 0) {
                return access.devices() * Math.min(1, access.memoryMib() / memory);
            }
            double shown = meanOf(DeviceUse::gpus);
            boolean whole = devices.stream().allMatch(device -> device.gpus() == 1);
            return whole && Math.abs(shown - Math.rint(shown)) < TOLERANCE * shown
                    ? Math.rint(shown)
                    : Numbers.tidy(shown);
        }
        if (devices.stream().noneMatch(DeviceUse::sizedSlice)) {
            return recorded;
        }
        double size = meanOf(device -> device.share);
        if (AttemptDay.sliced(attempt)) {
            // A profile's size depends on the model, which the record may lack.
            return size > recorded * (1 + TOLERANCE) && devices.stream().allMatch(DeviceUse::sizedSlice)
                    ? size
                    : recorded;
        }
        double count = meanOf(device -> 1);
        boolean plain = access == null && recorded == Math.rint(recorded) && count <= recorded * (1 + TOLERANCE);
        return plain ? Numbers.tidy(recorded * size / count) : recorded;
    }

    /** Whether labels show it on fewer GPUs than it had, of which the others have no samples. */
    boolean lacksGpus(Attempt attempt) {
        return partials.stream().anyMatch(partial -> partial.matchedBy() == MatchedBy.LABEL)
                && sum(devices, device -> device.share) < attempt.gpus() * (1 - TOLERANCE);
    }

    /** Whether it was suspended, and has too few samples to tell whether its idle ones fell into the suspension. */
    boolean suspensionUnknown(Attempt attempt) {
        double run = requireNonNull(attempt.runSeconds());
        double suspended = AttemptDay.suspendedSeconds(attempt);
        return !attempt.inferred()
                && suspended > TOLERANCE * run
                && Math.abs(seconds - run) > TOLERANCE * run
                && seconds < (run + suspended) * (1 - TOLERANCE)
                && new IdleMinutes(partials, 0).mixed();
    }

    Optional<String> gpuModel() {
        return devices.stream()
                .map(device -> device.gpuModel)
                .filter(Objects::nonNull)
                .findFirst();
    }

    private double meanUtilization() {
        return sum(measured, device -> device.measuredGpuSeconds() * device.utilization())
                / sum(measured, DeviceUse::measuredGpuSeconds);
    }

    /**
     * Returns the share of the samples that fell into a suspension. The records do not say when that was, but a suspended
     * job does no work. So the samples beyond its run time are taken to be idle ones, as far as there are that many.
     */
    private double suspendedShare(Attempt attempt) {
        double beyond = seconds - requireNonNull(attempt.runSeconds());
        double share = attempt.inferred() ? 0 : Math.min(AttemptDay.suspendedSeconds(attempt), beyond) / seconds;
        if (share <= 0) {
            return 0;
        }
        double peak = measured.stream().mapToDouble(device -> device.peak).max().orElseThrow();
        return peak == 0 ? share : Math.max(0, Math.min(share, 1 - meanUtilization() / peak));
    }

    /** Returns nothing if no sample has a value, or if the samples are known not to stand for the attempt. */
    Optional<Measurement> measure(Attempt attempt, double idleUtilization, AbsentNodes absent) {
        if (measured.isEmpty() || !absent.known() || suspensionUnknown(attempt)) {
            return Optional.empty();
        }
        double gpus = attempt.inferred() ? attempt.gpus() : gpusHeld(attempt);
        double suspended = suspendedShare(attempt);
        double present = absent.presentShare();
        double utilization = meanUtilization() * present * Numbers.tidy(gpus / attempt.gpus()) / (1 - suspended);
        double runSeconds = requireNonNull(attempt.runSeconds());
        int step = measured.stream().mapToInt(device -> device.stepMillis).max().orElseThrow();
        IdleMinutes minutes = new IdleMinutes(partials, step);
        IdleGpus idle =
                IdleGpus.of(measured, partials, mostDevices(attempt), absent.gpus(), idleUtilization, suspended);
        Span run = AttemptDay.recorded(attempt);
        return Optional.of(new Measurement(
                inputPath,
                Basis.MEAN,
                Math.min(1, utilization),
                Numbers.below(1, utilization),
                true,
                memoryShare(),
                idle.measured(),
                idle.count(),
                Math.min(runSeconds, Math.max(0, minutes.longestSeconds() - suspended * seconds)),
                // A MIG slice and a shared GPU report the whole board's power, and get their part of it.
                present < 1
                        ? null
                        : Numbers.ratio(
                                gpus * sum(devices, device -> device.gpus() * runningWatts(device, suspended)),
                                sum(devices, device -> device.gpus() * (double) device.powerSamples)),
                present < 1
                        ? null
                        : Numbers.ratio(
                                gpus
                                        * sum(
                                                devices,
                                                device -> device.gpus() * requireNonNullElse(device.peakWatts, 0.0)),
                                sum(devices, device -> device.peakWatts == null ? 0 : device.gpus())),
                Math.min(1, sum(measured, DeviceUse::measuredGpuSeconds) / (present * gpus * runSeconds)),
                new Idleness(
                        Math.min(runSeconds, minutes.secondsBeforeWork()),
                        Math.min(runSeconds, Math.max(0, minutes.secondsBetweenWork() - suspended * seconds)),
                        Math.min(runSeconds, minutes.secondsAfterWork()),
                        idle.known(),
                        idle.inferred(),
                        idle.video()),
                run == null ? null : UseCurves.of(partials, run, step, Math.min(1, utilization), present < 1)));
    }

    /** Returns the most devices that the attempt can have held at a time. */
    private int mostDevices(Attempt attempt) {
        GpuAccess access = attempt.access();
        double smallest =
                measured.stream().mapToDouble(device -> device.share).min().orElseThrow();
        double count = attempt.inferred()
                ? meanOf(device -> 1) - TOLERANCE
                : access != null && attempt.holds(GpuAccess.Kind.FRACTION)
                        ? access.devices()
                        : attempt.gpus() / smallest;
        return (int) Math.max(1, Math.ceil(count - TOLERANCE));
    }

    /** Returns the sum of the power samples as if there were no suspension, during which the lowest draw is assumed. */
    private static double runningWatts(DeviceUse device, double suspended) {
        if (suspended == 0 || device.peakWatts == null) {
            return device.watts;
        }
        double count = (double) device.powerSamples;
        return Math.min(
                count * device.peakWatts, (device.watts - suspended * count * device.leastWatts) / (1 - suspended));
    }

    /**
     * Returns the GPUs whose work is the attempt's. A GPU without samples is taken to work as the others do. A request for
     * part of a GPU is measured against the whole GPU. A shared GPU's work is divided, so that it counts once.
     */
    private double gpusHeld(Attempt attempt) {
        double deviceSeconds = sum(devices, device -> device.share * device.seconds());
        double ownSeconds = sum(devices, device -> device.gpus() * device.seconds());
        return Math.max(attempt.gpus(), deviceSeconds / seconds) * ownSeconds / deviceSeconds;
    }

    private @Nullable Double memoryShare() {
        double shares = 0;
        int known = 0;
        for (DeviceUse device : devices) {
            if (device.peakMemoryMib != null && device.memoryMib != null && device.memoryMib > 0) {
                shares += Math.min(1, device.peakMemoryMib / device.memoryMib);
                known++;
            }
        }
        return Numbers.ratio(shares, known);
    }

    /** Returns the samples behind a measurement, with weights that reproduce it. */
    List<Attribution> attributions(Job job, Attempt attempt, Measurement measurement) {
        double hoursPerGpuSecond = attempt.gpus()
                * requireNonNull(attempt.runSeconds())
                / 3600
                / sum(measured, DeviceUse::measuredGpuSeconds);
        double scale = requireNonNullElse(Numbers.ratio(measurement.utilization(), meanUtilization()), 1.0);
        List<Attribution> rows = new ArrayList<>();
        for (DeviceUse device : measured) {
            for (SampleSums sums : device.sampleSums) {
                if (sums.samples() > 0) {
                    rows.add(new Attribution(
                            job.cluster(),
                            job.jobId(),
                            job.occurrence(),
                            sums.series(),
                            Instant.ofEpochMilli(sums.firstMillis()),
                            Instant.ofEpochMilli(sums.lastMillis() + 1),
                            hoursPerGpuSecond * device.sampleGpuSeconds() * sums.held(),
                            Numbers.tidy(scale * sums.work() / sums.held())));
                }
            }
        }
        return rows;
    }
}
