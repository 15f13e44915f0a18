package dev.headroom.usage;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.table.Keys;
import dev.headroom.trace.Metric;
import dev.headroom.trace.Series;
import dev.headroom.trace.SeriesKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One day of one GPU or MIG slice, under one job label or none.
 *
 * @param others its memory and power
 * @param sharers for each utilization sample, how many jobs were labelled on the device; empty if never more than one
 * @param stepMillis the time that a sample stands for; 0 if unknown
 */
record DeviceDay(Series utilization, List<Series> others, byte[] sharers, int stepMillis) {

    SeriesKey key() {
        return utilization.key();
    }

    /** One host's series of a day, with the pieces of each merged. */
    static List<Series> merged(List<Series> pieces) {
        return grouped(
                        pieces,
                        piece -> Keys.of(
                                deviceAndJob(piece.key()), piece.key().metric().name()))
                .stream()
                .map(Series::merge)
                .toList();
    }

    /** The devices of one host that have the measure of utilization. */
    static List<DeviceDay> of(List<Series> host, Metric measure) {
        List<DeviceDay> devices = new ArrayList<>();
        for (List<Series> device : grouped(host, series -> deviceAndJob(series.key()))) {
            // GPU_UTIL is absent or 0 on a MIG slice.
            boolean slice = device.get(0).key().slice() != null;
            Metric wanted = slice && measure == Metric.GPU_UTIL ? Metric.GR_ENGINE_ACTIVE : measure;
            List<Series> others = device.stream()
                    .filter(series -> !series.key().metric().isUtilization())
                    .toList();
            device.stream()
                    .filter(series -> series.key().metric() == wanted)
                    .forEach(series -> devices.add(new DeviceDay(series, others, new byte[0], step(series))));
        }
        List<DeviceDay> completed = new ArrayList<>();
        for (List<DeviceDay> sharing : grouped(devices, device -> device(device.key()))) {
            List<Series> labelled = sharing.stream()
                    .map(DeviceDay::utilization)
                    .filter(series -> series.key().job() != null)
                    .toList();
            Map<Integer, Integer> labelsByTime = labelled.size() < 2 ? Map.of() : labelsByTime(labelled);
            sharing.forEach(device -> completed.add(device.completed(labelsByTime, devices)));
        }
        return completed;
    }

    private static <T> Collection<List<T>> grouped(List<T> items, Function<T, String> key) {
        return items.stream()
                .collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()))
                .values();
    }

    static String device(SeriesKey key) {
        return Keys.of(
                key.inputPath().name(),
                requireNonNullElse(key.cluster(), ""),
                key.gpu(),
                requireNonNullElse(key.slice(), ""));
    }

    private static String deviceAndJob(SeriesKey key) {
        return Keys.of(device(key), key.job() == null ? "" : key.job().id());
    }

    private static int step(Series series) {
        if (series.key().stepMillis() > 0) {
            return series.key().stepMillis();
        }
        int[] times = series.unpackTimes();
        int[] gaps = IntStream.range(1, times.length)
                .map(i -> times[i] - times[i - 1])
                .sorted()
                .toArray();
        return gaps.length == 0 ? 0 : gaps[(gaps.length - 1) / 2];
    }

    private static Map<Integer, Integer> labelsByTime(List<Series> labelled) {
        Map<Integer, Integer> labels = new HashMap<>();
        labelled.forEach(
                series -> Arrays.stream(series.unpackTimes()).forEach(time -> labels.merge(time, 1, Integer::sum)));
        return labels;
    }

    /** Adds what only the host's other series can tell: who shared the device, and the step of a lone sample. */
    private DeviceDay completed(Map<Integer, Integer> labelsByTime, List<DeviceDay> host) {
        int[] times = labelsByTime.isEmpty() || key().job() == null ? new int[0] : utilization.unpackTimes();
        byte[] counts = new byte[times.length];
        for (int i = 0; i < times.length; i++) {
            counts[i] = (byte) Math.min(255, labelsByTime.getOrDefault(times[i], 1));
        }
        int step = stepMillis > 0
                ? stepMillis
                : host.stream()
                        .mapToInt(DeviceDay::stepMillis)
                        .filter(known -> known > 0)
                        .min()
                        .orElse(0);
        return new DeviceDay(utilization, others, counts, step);
    }
}
