package dev.headroom.usage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.result.Basis;
import dev.headroom.trace.Attempt;
import dev.headroom.trace.JobTag;
import dev.headroom.trace.Measurement;
import dev.headroom.trace.Series;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All that one input path's samples say about one attempt. */
final class SampledUse {
    private static final int DAY_MINUTES = 24 * 60;
    private static final double MINUTE_MILLIS = 60_000;

    private final List<Partial> partials;
    private final List<DeviceUse> devices;

    private SampledUse(List<Partial> all) {
        // A label says more surely whose a sample is than the node does.
        List<Partial> labelled =
                all.stream().filter(partial -> partial.tag() != null).toList();
        partials = labelled.isEmpty() ? all : labelled;
        devices = partials.stream()
                .flatMap(partial -> partial.devices().stream())
                .collect(Collectors.groupingBy(DeviceUse::device, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(DeviceUse::merge)
                .toList();
    }

    /** One for each input path, the most trusted first. */
    static List<SampledUse> of(List<Partial> partials) {
        return partials.stream()
                .collect(Collectors.groupingBy(Partial::inputPath, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(SampledUse::new)
                .toList();
    }

    private double sum(ToDoubleFunction<DeviceUse> figure) {
        return devices.stream().mapToDouble(figure).sum();
    }

    /** The attempt that the samples show, where no record describes it; none if they have no duration. */
    Optional<Attempt> inferAttempt() {
        double seconds = devices.stream().mapToDouble(DeviceUse::seconds).max().orElse(0);
        if (seconds == 0) {
            return Optional.empty();
        }
        Partial first = partials.get(0);
        JobTag tag = requireNonNull(first.tag());
        return Optional.of(Attempt.of(first.cluster(), first.jobId(), "telemetry")
                .inferred()
                .rawId(tag.id())
                .jobName(tag.jobName())
                .user(tag.user())
                .account(tag.account())
                .startTime(Instant.ofEpochMilli(
                        devices.stream().mapToLong(DeviceUse::firstMillis).min().orElseThrow()))
                .endTime(Instant.ofEpochMilli(devices.stream()
                        .mapToLong(device -> device.lastMillis() + device.stepMillis())
                        .max()
                        .orElseThrow()))
                .runSeconds(seconds)
                .gpus(Numbers.tidy(sum(DeviceUse::gpuSeconds) / seconds))
                .build());
    }

    Optional<String> gpuModel() {
        return devices.stream()
                .map(DeviceUse::gpuModel)
                .filter(Objects::nonNull)
                .findFirst();
    }

    Measurement measure(Attempt attempt, double idleUtilization) {
        boolean timed = devices.stream().allMatch(device -> device.stepMillis() > 0);
        ToDoubleFunction<DeviceUse> weight = timed ? DeviceUse::gpuSeconds : device -> device.share() * device.held();
        double utilization = sum(device -> weight.applyAsDouble(device) * device.utilization()) / sum(weight);
        double powered = sum(device -> device.powerSamples() * device.share() * device.held() / device.samples());
        double peakPowered =
                sum(device -> device.peakWatts() == null ? 0 : device.share() * device.held() / device.samples());
        return new Measurement(
                partials.get(0).inputPath(),
                Basis.MEAN,
                Math.min(1, utilization),
                false,
                true,
                memoryShare(),
                devices.size(),
                (int) devices.stream()
                        .filter(device -> !Numbers.below(idleUtilization, device.utilization()))
                        .count(),
                timed ? longestIdleSeconds(attempt) : null,
                Numbers.ratio(attempt.gpus() * sum(DeviceUse::watts), powered),
                Numbers.ratio(attempt.gpus() * sum(device -> requireNonNullElse(device.peakWatts(), 0.0)), peakPowered),
                timed
                        ? Math.min(
                                1, sum(DeviceUse::gpuSeconds) / (attempt.gpus() * requireNonNull(attempt.runSeconds())))
                        : null);
    }

    private @Nullable Double memoryShare() {
        double shares = 0;
        int known = 0;
        for (DeviceUse device : devices) {
            if (device.peakMemoryMib() != null && device.memoryMib() != null && device.memoryMib() > 0) {
                shares += Math.min(1, device.peakMemoryMib() / device.memoryMib());
                known++;
            }
        }
        return Numbers.ratio(shares, known);
    }

    /** To the minute. A gap in the samples ends a stretch, since nothing is known of it. */
    private double longestIdleSeconds(Attempt attempt) {
        long origin = partials.stream().mapToLong(Partial::midnightMillis).min().orElseThrow();
        Map<Long, BitSet> idleByDay = new TreeMap<>();
        partials.forEach(partial -> idleByDay
                .computeIfAbsent(partial.midnightMillis(), day -> new BitSet())
                .or(BitSet.valueOf(partial.observedMinutes())));
        Map<Long, BitSet> busyByDay = new HashMap<>();
        partials.forEach(partial -> busyByDay
                .computeIfAbsent(partial.midnightMillis(), day -> new BitSet())
                .or(BitSet.valueOf(partial.busyMinutes())));
        int step = (int)
                Math.ceil(devices.stream().mapToInt(DeviceUse::stepMillis).max().orElseThrow() / MINUTE_MILLIS);
        long longest = 0;
        long first = 0;
        long last = Long.MIN_VALUE / 2;
        for (Map.Entry<Long, BitSet> day : idleByDay.entrySet()) {
            BitSet idle = day.getValue();
            idle.andNot(requireNonNull(busyByDay.get(day.getKey())));
            long offset = (day.getKey() - origin) / Series.DAY_MILLIS * DAY_MINUTES;
            for (int from = idle.nextSetBit(0); from >= 0; from = idle.nextSetBit(idle.nextClearBit(from))) {
                if (offset + from - last > step + step / 2) {
                    first = offset + from;
                }
                last = offset + idle.nextClearBit(from) - 1;
                longest = Math.max(longest, last - first + step);
            }
        }
        return Math.min(60.0 * longest, requireNonNull(attempt.runSeconds()));
    }
}
