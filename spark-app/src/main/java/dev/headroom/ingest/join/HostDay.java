package dev.headroom.ingest.join;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.ingest.join.HostReport.Finding;
import dev.headroom.model.DeviceNames;
import dev.headroom.model.Metric;
import dev.headroom.model.Series;
import dev.headroom.model.SeriesKey;
import dev.headroom.result.InputPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Groups one day of one host's series by their source and device. */
final class HostDay {
    private final Metric measure;
    private final Set<Finding> findings = EnumSet.noneOf(Finding.class);
    private final Map<String, List<List<DeviceSeries>>> views = new TreeMap<>();
    private int stepMillis;

    HostDay(List<Series> merged, Metric measure) {
        this.measure = measure;
        List<Series> series = AmdPartitions.withoutSharedValues(merged);
        Map<String, Set<Integer>> slicedAt = slicedAt(series);
        List<DeviceSeries> all = new ArrayList<>();
        for (List<Series> device : grouped(series, one -> device(viewOf(one.key()), one.key()))) {
            List<DeviceSeries> tracks = tracks(device, slicedAt);
            if (!tracks.isEmpty()) {
                useCommonStep(tracks);
                SeriesKey key = device.get(0).key();
                views.computeIfAbsent(
                                ShuffleKeys.of(
                                        viewOf(key).name(),
                                        requireNonNullElse(key.cluster(), ""),
                                        key.numberedByJob() ? "by job" : ""),
                                view -> new ArrayList<>())
                        .add(tracks);
                all.addAll(tracks);
            }
        }
        for (DeviceSeries track : all) {
            int step = track.stepMillis();
            stepMillis = step > 0 && (stepMillis == 0 || step < stepMillis) ? step : stepMillis;
        }
        all.forEach(track -> track.knowHostStep(stepMillis));
    }

    /** A label may come and go from scrape to scrape, so the step of its samples is that of the device's. */
    private static void useCommonStep(List<DeviceSeries> ofDevice) {
        if (ofDevice.size() == 1) {
            return;
        }
        List<DeviceSeries> all = ofDevice.stream()
                .filter(track -> track.key().metric() != Metric.HELD)
                .toList();
        List<DeviceSeries> labelled =
                all.stream().filter(track -> track.key().job() != null).toList();
        // Unlabelled series may be another scraper's, on other moments, so they count only beside a label with gaps.
        List<DeviceSeries> together = labelled.stream().anyMatch(DeviceSeries::irregular) ? all : labelled;
        int step = together.size() < 2 ? 0 : DeviceSeries.commonStep(together);
        if (step > 0) {
            // A label with no other between its samples keeps its own step, as the scrape interval may have changed.
            labelled.stream().filter(track -> track.interleavedWith(together)).forEach(track -> track.limitStep(step));
        }
    }

    /** Merges the pieces of each series, and gives each device one name. */
    static List<Series> merged(List<Series> pieces) {
        List<Series> merged = new ArrayList<>();
        for (List<Series> ofSeries : grouped(DeviceNames.unify(pieces), piece -> identity(piece.key()))) {
            merged.add(Series.merge(ofSeries));
        }
        return merged;
    }

    private static String identity(SeriesKey key) {
        return ShuffleKeys.of(
                device(key.inputPath(), key), label(key), key.metric().name());
    }

    private static <T> Collection<List<T>> grouped(List<T> items, Function<T, String> key) {
        if (items.size() == 1) {
            return List.of(items);
        }
        Map<String, List<T>> groups = new TreeMap<>();
        items.forEach(item -> groups.computeIfAbsent(key.apply(item), absent -> new ArrayList<>(1))
                .add(item));
        return groups.values();
    }

    /** One exporter's series are k8s_metrics while they name a pod, and dcgm before and after. */
    private static InputPath viewOf(SeriesKey key) {
        return key.inputPath() == InputPath.K8S_METRICS
                        && (key.job() == null || key.job().pod())
                ? InputPath.DCGM
                : key.inputPath();
    }

    private static String device(InputPath path, SeriesKey key) {
        return ShuffleKeys.of(
                path.name(), requireNonNullElse(key.cluster(), ""), key.gpu(), requireNonNullElse(key.slice(), ""));
    }

    private static String label(SeriesKey key) {
        return key.job() == null ? "" : key.job().id();
    }

    private static String card(SeriesKey key) {
        return ShuffleKeys.of(requireNonNullElse(key.cluster(), ""), key.gpu());
    }

    /** Returns, for each GPU, the times at which it had MIG slices. */
    private static Map<String, Set<Integer>> slicedAt(List<Series> series) {
        Map<String, Set<Integer>> times = new HashMap<>();
        for (Series one : series) {
            if (one.key().slice() != null) {
                Arrays.stream(one.unpackTimes())
                        .forEach(times.computeIfAbsent(card(one.key()), card -> new HashSet<>())::add);
            }
        }
        return times;
    }

    /** A GPU in MIG mode can have series of its own beside those of its slices, with a utilization of 0. */
    private static boolean standsForSlices(Series whole, Map<String, Set<Integer>> slicedAt) {
        Set<Integer> sliced =
                slicedAt.isEmpty() || whole.key().slice() != null ? null : slicedAt.get(card(whole.key()));
        if (sliced == null) {
            return false;
        }
        int[] times = whole.unpackTimes();
        return 2 * Arrays.stream(times).filter(sliced::contains).count() > times.length;
    }

    private List<DeviceSeries> tracks(List<Series> device, Map<String, Set<Integer>> slicedAt) {
        // GPU_UTIL is absent or 0 on a MIG slice.
        SeriesKey key = device.get(0).key();
        Metric wanted = key.slice() != null && measure == Metric.GPU_UTIL ? Metric.GR_ENGINE_ACTIVE : measure;
        boolean measured = false;
        for (Series one : device) {
            measured |= one.key().metric() == wanted;
        }
        List<DeviceSeries> tracks = new ArrayList<>(1);
        for (List<Series> ofLabel : grouped(device, one -> label(one.key()))) {
            Series utilization = null;
            Series otherMeasure = null;
            List<Series> others = new ArrayList<>(0);
            for (Series one : ofLabel) {
                Metric metric = one.key().metric();
                if (metric == Metric.HELD) {
                    tracks.add(new DeviceSeries(one, List.of()));
                } else if (metric == wanted) {
                    utilization = one;
                } else if (metric.isUtilization()) {
                    otherMeasure = one;
                } else {
                    others.add(one);
                }
            }
            Series any = utilization != null
                    ? utilization
                    : otherMeasure != null ? otherMeasure : others.isEmpty() ? null : others.get(0);
            if (any == null || standsForSlices(any, slicedAt)) {
                continue;
            }
            DeviceSeries track = new DeviceSeries(utilization != null ? any : DeviceSeries.withoutValues(any), others);
            tracks.add(track);
            if (track.hasValues()) {
                findings.add(Finding.HAS_VALUES);
            } else if (utilization == null && (any.key().job() != null || !measured)) {
                findings.add(
                        key.slice() != null
                                ? Finding.SLICE_WITHOUT_MEASURE
                                : otherMeasure != null ? Finding.GPU_WITH_OTHER_MEASURE : Finding.GPU_WITHOUT_MEASURE);
            }
        }
        if (key.share() == SeriesKey.UNKNOWN_SHARE) {
            findings.add(Finding.SLICE_WITHOUT_SIZE);
        }
        return tracks;
    }

    /** Returns, for each source of telemetry, the node's devices, each with its series. */
    Collection<List<List<DeviceSeries>>> views() {
        return views.values();
    }

    Set<Finding> findings() {
        return findings;
    }

    /** Returns the shortest step of any series; 0 if none has two samples. */
    int stepMillis() {
        return stepMillis;
    }
}
