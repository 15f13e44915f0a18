package dev.headroom.usage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.core.Settings;
import dev.headroom.result.InputPath;
import dev.headroom.trace.Metric;
import dev.headroom.trace.Series;
import dev.headroom.trace.SeriesKey;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides which samples of a day belong to which attempt. */
record Matching(Metric measure, double idleUtilization, String defaultCluster) implements Serializable {

    /** The measures that a user can choose. */
    private enum Measure {
        GPU_UTIL,
        GR_ENGINE_ACTIVE,
        SM_ACTIVE
    }

    /** A result of a host's day: a finished partial, or a labelled device that must first meet its job. */
    record Outcome(@Nullable Partial partial, @Nullable DeviceDay labelled) {}

    static Matching of(Settings settings) {
        return new Matching(
                Metric.valueOf(settings.choice("input.utilization-metric", Measure.class)
                        .name()),
                settings.fraction("input.idle-utilization"),
                settings.text("input.cluster-name"));
    }

    List<Outcome> onHost(List<Series> pieces, List<Claim> claims) {
        List<Outcome> outcomes = new ArrayList<>();
        Map<InputPath, List<DeviceDay>> unlabelled = new EnumMap<>(InputPath.class);
        for (DeviceDay device : DeviceDay.of(DeviceDay.merged(pieces), measure)) {
            if (device.key().job() != null) {
                outcomes.add(new Outcome(null, device));
            } else {
                unlabelled
                        .computeIfAbsent(device.key().inputPath(), path -> new ArrayList<>())
                        .add(device);
            }
        }
        IdentityHashMap<Series, int[]> times = new IdentityHashMap<>();
        for (List<DeviceDay> devices : unlabelled.values()) {
            for (Claim claim : claims) {
                DayReading reading = new DayReading(times, idleUtilization);
                List<DeviceDay> own = devices.stream()
                        .filter(device -> claim.fits(device.key()))
                        .toList();
                if (!claim.gpus().isEmpty()) {
                    own.stream()
                            .filter(device -> claim.gpus().contains(device.key().gpu()))
                            .forEach(device -> reading.add(device, claim.span(device.key())));
                } else if (holdsEveryGpu(claim, own, pieces)) {
                    timeAlone(claim, claims, own.get(0).key())
                            .forEach(span -> own.forEach(device -> reading.add(device, span)));
                }
                reading.toPartial(
                                claim.cluster(),
                                claim.jobId(),
                                claim.attemptId(),
                                devices.get(0).key())
                        .ifPresent(partial -> outcomes.add(new Outcome(partial, null)));
            }
        }
        return outcomes;
    }

    /** Without labels, nothing tells which of a node's GPUs a smaller job had. */
    private static boolean holdsEveryGpu(Claim claim, List<DeviceDay> own, List<Series> host) {
        if (own.isEmpty()) {
            return false;
        }
        InputPath path = own.get(0).key().inputPath();
        Map<String, Double> shares = new HashMap<>();
        host.stream()
                .map(Series::key)
                .filter(key -> key.inputPath() == path && claim.fits(key))
                .forEach(key -> shares.put(DeviceDay.device(key), key.share()));
        return !Numbers.below(
                claim.gpusPerNode(),
                shares.values().stream().mapToDouble(Double::doubleValue).sum());
    }

    private static List<Span> timeAlone(Claim claim, List<Claim> claims, SeriesKey key) {
        return claim.span(key)
                .without(claims.stream()
                        .filter(other -> !other.equals(claim) && other.fits(key))
                        .map(other -> other.span(key))
                        .toList());
    }

    /** From one day's devices and claims under one label. */
    List<Partial> onLabel(List<DeviceDay> devices, List<Claim> claims) {
        List<Partial> partials = new ArrayList<>();
        for (DeviceDay device : devices) {
            SeriesKey key = device.key();
            IdentityHashMap<Series, int[]> times = new IdentityHashMap<>();
            List<Claim> owners = owners(key, claims);
            for (Claim claim : owners) {
                DayReading reading = new DayReading(times, idleUtilization);
                reading.add(device, claim.span(key));
                reading.toPartial(claim.cluster(), claim.jobId(), claim.attemptId(), key)
                        .ifPresent(partials::add);
            }
            if (owners.isEmpty()) {
                DayReading reading = new DayReading(times, idleUtilization);
                reading.add(device, Span.ALWAYS);
                reading.toPartial(
                                requireNonNullElse(key.cluster(), defaultCluster),
                                requireNonNull(key.job()).id(),
                                null,
                                key)
                        .ifPresent(partials::add);
            }
        }
        return partials;
    }

    /** Where clusters share a job id, the series' own cluster or its host must settle whose it is. */
    private static List<Claim> owners(SeriesKey key, List<Claim> claims) {
        List<Claim> owners = claims.stream().filter(claim -> claim.fits(key)).toList();
        if (owners.stream().map(Claim::cluster).distinct().count() > 1) {
            owners = owners.stream()
                    .filter(claim -> claim.hosts().contains(key.host()))
                    .toList();
        }
        return owners.stream().map(Claim::cluster).distinct().count() > 1 ? List.of() : owners;
    }
}
