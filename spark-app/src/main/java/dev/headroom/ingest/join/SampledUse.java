package dev.headroom.ingest.join;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.ingest.join.Allocation.MatchedBy;
import dev.headroom.model.Attempt;
import dev.headroom.model.Attribution;
import dev.headroom.model.GpuAccess;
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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All that one input path's samples say about one attempt. */
final class SampledUse {
    /** Missed scrapes and the grid blur a count of devices, or a time, by about this much. */
    private static final double BLUR = 0.05;

    private static final int LABEL_LAG_MILLIS = 300_000;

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
                byDevice.computeIfAbsent(device(sums.series()), device -> new ArrayList<>())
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

    private static String device(SeriesKey key) {
        return ShuffleKeys.of(
                key.host(), requireNonNullElse(key.cluster(), ""), key.gpu(), requireNonNullElse(key.slice(), ""));
    }

    /** One for each input path whose samples have a duration, the most trusted first. */
    static List<SampledUse> of(List<PartialUse> partials, @Nullable Attempt record, int usualStepMillis) {
        // One exporter's samples are k8s_metrics where they name the pod, and dcgm where they do not.
        boolean ofPod = partials.stream().anyMatch(partial -> partial.inputPath() == InputPath.K8S_METRICS);
        Map<InputPath, List<PartialUse>> byPath = new EnumMap<>(InputPath.class);
        for (PartialUse partial : partials) {
            boolean unnamed = ofPod && partial.inputPath() == InputPath.DCGM && partial.tag() == null;
            byPath.computeIfAbsent(unnamed ? InputPath.K8S_METRICS : partial.inputPath(), path -> new ArrayList<>())
                    .add(partial);
        }
        List<SampledUse> uses = new ArrayList<>();
        byPath.forEach((path, ofPath) -> uses.add(sure(path, ofPath, record, usualStepMillis)));
        uses.removeIf(use -> use.devices.isEmpty());
        return uses;
    }

    private static SampledUse sure(
            InputPath path, List<PartialUse> all, @Nullable Attempt record, int usualStepMillis) {
        double recordedGpus = record == null ? 0 : record.gpus();
        Set<String> named = all.stream()
                .filter(partial -> partial.matchedBy() == MatchedBy.LABEL)
                .map(PartialUse::host)
                .collect(Collectors.toSet());
        List<PartialUse> kept = all.stream()
                .filter(partial -> named.isEmpty() ? partial.matchedBy() != MatchedBy.IDLE_ALIKE : !changeOver(partial))
                .toList();
        SampledUse use = new SampledUse(path, kept, recordedGpus, usualStepMillis);
        if (named.isEmpty()) {
            // Idle GPUs alone would measure a job without labels only while it does nothing, unless that is all along.
            List<PartialUse> recorded = kept.stream()
                    .filter(partial -> partial.matchedBy() == MatchedBy.RECORD)
                    .toList();
            return recorded.size() == kept.size() || (record != null && use.covers(record))
                    ? use
                    : new SampledUse(path, recorded, recordedGpus, usualStepMillis);
        }
        if (!(use.meanOf(DeviceUse::gpus) > recordedGpus * (1 + BLUR))) {
            return use;
        }
        // More GPUs than it had: two exporters may know one node by different names, and the label is surer.
        List<PartialUse> surer = kept.stream()
                .filter(partial -> named.contains(partial.host()) || partial.busyMinutes().length == 0)
                .toList();
        return surer.size() == kept.size() ? use : new SampledUse(path, surer, recordedGpus, usualStepMillis);
    }

    private boolean covers(Attempt record) {
        return sum(devices, DeviceUse::seconds) >= (1 - BLUR) * record.gpus() * requireNonNull(record.runSeconds());
    }

    /** A label may come a scrape late or go a scrape early. */
    private static boolean changeOver(PartialUse partial) {
        return partial.matchedBy() != MatchedBy.LABEL
                && partial.sampleSums().stream()
                        .allMatch(sums -> sums.scrapes() == 1 && sums.stepMillis() <= LABEL_LAG_MILLIS);
    }

    private static double sum(List<DeviceUse> some, ToDoubleFunction<DeviceUse> figure) {
        // Sums as a stream does, at a fraction of its cost for a few devices.
        DoubleSummaryStatistics terms = new DoubleSummaryStatistics();
        for (DeviceUse device : some) {
            terms.accept(figure.applyAsDouble(device));
        }
        return terms.getSum();
    }

    /** A figure summed over the devices that are held at one time, as a mean over time. */
    private double meanOf(ToDoubleFunction<DeviceUse> figure) {
        return sum(devices, device -> figure.applyAsDouble(device) * device.seconds()) / seconds;
    }

    InputPath inputPath() {
        return inputPath;
    }

    /** Where the last sample's step ends. */
    Instant end() {
        return Instant.ofEpochMilli(
                devices.stream().mapToLong(device -> device.span().to()).max().orElseThrow());
    }

    /** Devices held side by side count once and those held in turn add up; gaps that all of them have are not filled. */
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

    /** The attempt that the samples show, where no record describes it. */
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

    /** The GPUs that an attempt held: as recorded, unless the record has none or took slices for whole GPUs. */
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
            return whole && Math.abs(shown - Math.rint(shown)) < BLUR * shown ? Math.rint(shown) : Numbers.tidy(shown);
        }
        if (devices.stream().noneMatch(DeviceUse::sizedSlice)) {
            return recorded;
        }
        double size = meanOf(device -> device.share);
        if (AttemptDay.sliced(attempt)) {
            // A profile's size depends on the model, which the record may lack.
            return size > recorded * (1 + BLUR) && devices.stream().allMatch(DeviceUse::sizedSlice) ? size : recorded;
        }
        double count = meanOf(device -> 1);
        boolean plain = access == null && recorded == Math.rint(recorded) && count <= recorded * (1 + BLUR);
        return plain ? Numbers.tidy(recorded * size / count) : recorded;
    }

    /** Whether labels show it on fewer GPUs than it had, of which the others have no samples. */
    boolean lacksGpus(Attempt attempt) {
        return partials.stream().anyMatch(partial -> partial.matchedBy() == MatchedBy.LABEL)
                && sum(devices, device -> device.share) < attempt.gpus() * (1 - BLUR);
    }

    /** Whether it was suspended, and the samples cover neither its whole time nor just as long as it ran. */
    boolean suspensionUnknown(Attempt attempt) {
        double run = requireNonNull(attempt.runSeconds());
        double suspended = AttemptDay.suspendedSeconds(attempt);
        return suspended > BLUR * run
                && Math.abs(seconds - run) > BLUR * run
                && seconds < (run + suspended) * (1 - BLUR);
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
     * The share of the samples that fell into a suspension. The records do not say when that was, but a suspended job
     * does no work, so they are idle ones: those beyond its run time, as far as the rest can hold all the work.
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

    /** None if no sample has a value. */
    Optional<Measurement> measure(Attempt attempt, double idleUtilization) {
        if (measured.isEmpty()) {
            return Optional.empty();
        }
        double gpus = attempt.inferred() ? attempt.gpus() : gpusHeld(attempt);
        double suspended = suspendedShare(attempt);
        double utilization = meanUtilization() * Numbers.tidy(gpus / attempt.gpus()) / (1 - suspended);
        double runSeconds = requireNonNull(attempt.runSeconds());
        int step = measured.stream().mapToInt(device -> device.stepMillis).max().orElseThrow();
        double idleSeconds = Math.max(0, IdleStretch.longestSeconds(partials, step) - suspended * seconds);
        return Optional.of(new Measurement(
                inputPath,
                Basis.MEAN,
                Math.min(1, utilization),
                Numbers.below(1, utilization),
                true,
                memoryShare(),
                measured.size(),
                (int) measured.stream()
                        .filter(device -> !Numbers.below(idleUtilization, device.utilization() / (1 - suspended)))
                        .count(),
                Math.min(runSeconds, idleSeconds),
                // A MIG slice and a shared GPU report the whole board's power, and get their part of it.
                Numbers.ratio(
                        gpus * sum(devices, device -> device.gpus() * runningWatts(device, suspended)),
                        sum(devices, device -> device.gpus() * (double) device.powerSamples)),
                Numbers.ratio(
                        gpus * sum(devices, device -> device.gpus() * requireNonNullElse(device.peakWatts, 0.0)),
                        sum(devices, device -> device.peakWatts == null ? 0 : device.gpus())),
                Math.min(1, sum(measured, DeviceUse::measuredGpuSeconds) / (gpus * runSeconds))));
    }

    /** The sum of the power samples, had all been like those outside the suspension, in which the draw is least. */
    private static double runningWatts(DeviceUse device, double suspended) {
        if (suspended == 0 || device.peakWatts == null) {
            return device.watts;
        }
        double count = (double) device.powerSamples;
        return Math.min(
                count * device.peakWatts, (device.watts - suspended * count * device.leastWatts) / (1 - suspended));
    }

    /**
     * The GPUs whose work is the attempt's. A GPU without samples is taken to work as the others do, a request for part
     * of a GPU is measured against the whole, and a shared GPU's work is divided, so that it counts once.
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

    /** The samples behind a measurement, weighted so that they give it again. */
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
