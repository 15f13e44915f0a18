package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.ingest.join.SampleSteps;
import dev.headroom.model.Attribution;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Metric;
import dev.headroom.model.Series;
import dev.headroom.model.SeriesKey;
import dev.headroom.model.Span;
import dev.headroom.result.JobReport;
import dev.headroom.store.RowKey;
import dev.headroom.store.SqlTables.Attributor;
import dev.headroom.store.TraceTables;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the samples of one job's days and GPUs, and averages them over a fixed number of steps. */
final class JobCurves {
    private static final int STEPS = 96;

    /** With more GPUs than this, a row is a node. With more nodes, only the least and the most used have a row. */
    private static final int MOST_ROWS = 64;

    /** A lone sample of a day does not show its step. */
    private static final int USUAL_STEP_MILLIS = 60_000;

    /** When the job held a device, and the metric by which the join measured it. */
    private record Held(Span time, Metric utilization) implements Serializable {}

    /** A device's means at each step; NaN is unknown. */
    private record Device(String host, String gpu, List<Double> use, List<Double> memoryMib, List<Double> watts) {}

    private JobCurves() {}

    /** Returns null for a job without samples. */
    static JobReport.@Nullable Curves of(TraceTables tables, Attributor attributor, Job job) {
        if (tables.sampleDates().isEmpty()) {
            return null;
        }
        List<Attribution> rows = attributor
                .of(Set.of(RowKey.of(job.cluster(), job.jobId())))
                .filter(row -> row.jobId().equals(job.jobId())
                        && row.cluster().equals(job.cluster())
                        && row.occurrence() == job.occurrence())
                .collect();
        Map<String, List<Held>> held = new HashMap<>();
        Set<String> dates = new HashSet<>();
        Span seen = null;
        for (Attribution row : rows) {
            Span time = new Span(row.from().toEpochMilli(), row.to().toEpochMilli());
            held.computeIfAbsent(source(row.series()), any -> new ArrayList<>())
                    .add(new Held(time, row.series().metric()));
            dates.add(Series.dateOf(Math.floorDiv(time.from(), Series.DAY_MILLIS)));
            seen = time.spanning(seen);
        }
        if (seen == null) {
            return null;
        }
        Span whole = job.runs().stream()
                .map(JobSelection::spanOf)
                .filter(Objects::nonNull)
                .reduce(seen, Span::spanning);
        List<Device> devices = tables.samples(dates)
                .filter(series -> held.containsKey(source(series.key())))
                .group(
                        series ->
                                ShuffleKeys.of(series.key().host(), series.key().deviceName()),
                        Device.class,
                        series -> List.of(device(series, held, whole)))
                .collect();
        return curves(devices, whole);
    }

    /** The series of one device, exporter and job label have the same source, whatever they measure. */
    private static String source(SeriesKey key) {
        return ShuffleKeys.of(
                key.host(),
                key.deviceName(),
                key.inputPath().name(),
                requireNonNullElse(key.cluster(), ""),
                key.job() == null ? "" : key.job().id());
    }

    private static Device device(List<Series> pieces, Map<String, List<Held>> held, Span whole) {
        Steps use = new Steps(whole);
        Steps memory = new Steps(whole);
        Steps power = new Steps(whole);
        Map<List<Object>, List<Series>> days = new LinkedHashMap<>();
        pieces.forEach(piece -> days.computeIfAbsent(List.of(piece.date(), piece.key()), any -> new ArrayList<>())
                .add(piece));
        for (List<Series> ofDay : days.values()) {
            Series day = Series.merge(ofDay);
            Metric metric = day.key().metric();
            List<Held> times = requireNonNull(held.get(source(day.key())));
            Steps steps = metric == Metric.MEMORY_USED_MIB ? memory : metric == Metric.POWER_WATTS ? power : use;
            steps.add(
                    day,
                    times.stream()
                            .filter(one -> steps != use || one.utilization == metric)
                            .map(Held::time)
                            .toList());
        }
        SeriesKey key = pieces.get(0).key();
        return new Device(key.host(), key.deviceName(), use.means(), memory.means(), power.means());
    }

    /** Sums of one measure over equal steps. A sample stands for the time up to the next scrape, and no longer. */
    private static final class Steps {
        private final Span whole;
        private final double[] sums = new double[STEPS];
        private final double[] covered = new double[STEPS];

        Steps(Span whole) {
            this.whole = whole;
        }

        void add(Series day, List<Span> held) {
            int[] times = day.unpackTimes();
            int step = day.key().stepMillis() > 0
                    ? day.key().stepMillis()
                    : times.length > 1 ? SampleSteps.median(times) : USUAL_STEP_MILLIS;
            long midnight = day.midnightMillis();
            List<Span> today = held.stream()
                    .filter(span -> span.to() > midnight && span.from() < midnight + Series.DAY_MILLIS)
                    .toList();
            for (int i = 0; i < times.length; i++) {
                long time = midnight + times[i];
                if (day.units(i) != Series.MISSING
                        && today.stream().anyMatch(span -> span.from() <= time && time < span.to())) {
                    // Scrapes come a little early or late, which is no gap.
                    boolean followed = i + 1 < times.length && times[i + 1] - times[i] < 1.5 * step;
                    add(
                            time,
                            followed ? midnight + times[i + 1] : time + step,
                            day.key().metric().fromUnits(day.units(i)));
                }
            }
        }

        private void add(long from, long to, double value) {
            double first = STEPS * (double) (from - whole.from()) / (double) whole.millis();
            double last = Math.min(STEPS, STEPS * (double) (to - whole.from()) / (double) whole.millis());
            for (int step = (int) first; step < last; step++) {
                double part = Math.min(last, step + 1) - Math.max(first, step);
                sums[step] += part * value;
                covered[step] += part;
            }
        }

        /** A step that samples cover less than half of is unknown. */
        List<Double> means() {
            return IntStream.range(0, STEPS)
                    .mapToObj(step -> covered[step] < 0.5 ? Double.NaN : sums[step] / covered[step])
                    .toList();
        }
    }

    private static JobReport.Curves curves(List<Device> found, Span whole) {
        List<Device> devices = found.stream()
                .sorted(Comparator.comparing(Device::host)
                        .thenComparingInt(device -> device.gpu.length())
                        .thenComparing(Device::gpu))
                .toList();
        Map<String, List<Device>> nodes =
                devices.stream().collect(Collectors.groupingBy(Device::host, TreeMap::new, Collectors.toList()));
        List<JobReport.Curve> rows = devices.size() <= MOST_ROWS
                ? devices.stream()
                        .map(one -> mean(one.host, one.gpu, List.of(one)))
                        .toList()
                : nodes.entrySet().stream()
                        .map(node -> mean(node.getKey(), null, node.getValue()))
                        .toList();
        if (rows.size() > MOST_ROWS) {
            List<JobReport.Curve> byUse = rows.stream()
                    .sorted(Comparator.comparingDouble(row -> row.utilization().stream()
                            .filter(Objects::nonNull)
                            .mapToDouble(Double::doubleValue)
                            .average()
                            .orElse(0)))
                    .toList();
            rows = Stream.concat(
                            byUse.stream().limit(MOST_ROWS / 2), byUse.stream().skip(byUse.size() - MOST_ROWS / 2))
                    .toList();
        }
        return new JobReport.Curves(
                Instant.ofEpochMilli(whole.from()),
                Instant.ofEpochMilli(whole.to()),
                devices.size(),
                nodes.size(),
                mean(null, null, devices),
                rows);
    }

    private static JobReport.Curve mean(@Nullable String node, @Nullable String gpu, List<Device> devices) {
        return new JobReport.Curve(
                node, gpu, mean(devices, Device::use), mean(devices, Device::memoryMib), mean(devices, Device::watts));
    }

    private static List<@Nullable Double> mean(List<Device> devices, Function<Device, List<Double>> measure) {
        List<@Nullable Double> means = new ArrayList<>();
        for (int i = 0; i < STEPS; i++) {
            int step = i;
            OptionalDouble mean = devices.stream()
                    .mapToDouble(device -> measure.apply(device).get(step))
                    .filter(Double::isFinite)
                    .average();
            means.add(mean.isPresent() ? Double.valueOf(Math.rint(1000 * mean.getAsDouble()) / 1000) : null);
        }
        return means.stream().allMatch(Objects::isNull) ? List.of() : means;
    }
}
