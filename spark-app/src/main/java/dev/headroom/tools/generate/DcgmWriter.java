package dev.headroom.tools.generate;

import static dev.headroom.tools.generate.TraceSpelling.decimal;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers to Prometheus range queries for the GPUs that carry an {@code hpc_job} label, one file a metric. */
final class DcgmWriter implements AutoCloseable {
    static final String FOLDER = "dcgm";
    private static final int STEP_SECONDS = 900;
    private static final long BLANK_MARKER = 2_147_483_632L;
    private static final double BLANK_SHARE = 0.00003;

    private final long origin;
    private final Truth truth;
    private final Metric utilization;
    private final Metric power;
    private final Metric memoryUsed;
    private final Metric memoryFree;
    private final List<Metric> metrics;

    DcgmWriter(TraceFolder folder, long origin, Truth truth) {
        this.origin = origin;
        this.truth = truth;
        utilization = new Metric(folder, "DCGM_FI_DEV_GPU_UTIL", "gpu_util");
        power = new Metric(folder, "DCGM_FI_DEV_POWER_USAGE", "power_usage");
        memoryUsed = new Metric(folder, "DCGM_FI_DEV_FB_USED", "fb_used");
        memoryFree = new Metric(folder, "DCGM_FI_DEV_FB_FREE", "fb_free");
        metrics = List.of(utilization, power, memoryUsed, memoryFree);
    }

    /** Writes a job's series and gives each attempt's reading, which is null if it fell between two steps. */
    List<Truth.@Nullable Reading> add(SyntheticRun run, long rawId, GpuModel model) {
        SyntheticJob job = run.job();
        long[] percentSums = new long[job.attempts()];
        long[] counts = new long[job.attempts()];
        for (int gpu = 0; gpu < job.size(); gpu++) {
            SyntheticRun.Device device = run.devices().get(gpu);
            metrics.forEach(metric -> metric.nextSeries(device, model, rawId));
            for (int attempt = 0; attempt < job.attempts(); attempt++) {
                long start = run.startOf(attempt);
                double activeUntil =
                        start + job.runSeconds().get(attempt) * job.use().activeShare();
                long first = (start + STEP_SECONDS - 1) / STEP_SECONDS * STEP_SECONDS;
                for (long time = first; time < run.endOf(attempt); time += STEP_SECONDS) {
                    int percent = addSample(job, gpu, model, time, time < activeUntil);
                    percentSums[attempt] += Math.max(0, percent);
                    counts[attempt] += percent < 0 ? 0 : 1;
                }
            }
        }
        double memoryShare = memoryShare(job, model);
        List<Truth.@Nullable Reading> readings = new ArrayList<>();
        for (int attempt = 0; attempt < job.attempts(); attempt++) {
            long count = counts[attempt];
            double sampled = Math.min(
                    1,
                    (double) count
                            * STEP_SECONDS
                            / job.size()
                            / job.runSeconds().get(attempt));
            readings.add(
                    count == 0 ? null : new Truth.Reading(percentSums[attempt] / 100.0 / count, memoryShare, sampled));
        }
        return readings;
    }

    /** The utilization in percent, or -1 where the exporter gave its marker for a blank. */
    private int addSample(SyntheticJob job, int gpu, GpuModel model, long time, boolean active) {
        long seed = SeededRandom.hash(job.seed(), time);
        double level = SyntheticJob.Use.reading(active ? job.use().levelOf(gpu) : 0, SeededRandom.uniformAt(seed, gpu));
        int percent = (int) Math.round(level * 100);
        boolean blank = SeededRandom.uniformAt(seed + 1, gpu) < BLANK_SHARE;
        truth.dropSamples(blank ? 1 : 0);
        double watts = model.wattsAt(level) * (0.97 + 0.06 * SeededRandom.uniformAt(seed + 2, gpu));
        int usedMib = usedMib(job, gpu, model);
        utilization.add(origin + time, blank ? BLANK_MARKER : percent);
        power.add(origin + time, decimal(Math.round(watts * 10), 1));
        memoryUsed.add(origin + time, usedMib);
        memoryFree.add(origin + time, model.memoryMib() - usedMib);
        return blank ? -1 : percent;
    }

    static double memoryShare(SyntheticJob job, GpuModel model) {
        return IntStream.range(0, job.size())
                .mapToDouble(gpu -> (double) usedMib(job, gpu, model) / model.memoryMib())
                .average()
                .orElseThrow();
    }

    static int usedMib(SyntheticJob job, int gpu, GpuModel model) {
        return (int) (job.use().memoryOf(gpu) * model.memoryMib());
    }

    @Override
    public void close() {
        metrics.forEach(Metric::close);
    }

    /** One metric's file. A series appears only once it has a point. */
    private static final class Metric {
        private final TextFile file;
        private final String name;
        private @Nullable String unwrittenLabels;
        private boolean hasSeries;

        Metric(TraceFolder folder, String name, String fileName) {
            this.name = name;
            file = folder.create(FOLDER + "/" + fileName + ".json");
            file.add("{\"status\":\"success\",\"data\":{\"resultType\":\"matrix\",\"result\":[");
        }

        void nextSeries(SyntheticRun.Device device, GpuModel model, long rawId) {
            unwrittenLabels = "{\"__name__\":\"" + name + "\",\"Hostname\":\"" + GpuModel.nodeName(device.machine())
                    + "\",\"UUID\":\"GPU-" + Long.toHexString(SeededRandom.hash(device.machine(), device.index()))
                    + "\",\"gpu\":\"" + device.index() + "\",\"hpc_job\":\"" + rawId + "\",\"modelName\":\""
                    + model.product() + "\"}";
        }

        void add(long time, Object value) {
            if (unwrittenLabels == null) {
                file.add(',');
            } else {
                file.add((hasSeries ? "]}," : "") + "{\"metric\":" + unwrittenLabels + ",\"values\":[");
                unwrittenLabels = null;
                hasSeries = true;
            }
            file.add("[" + time + ",\"" + value + "\"]");
        }

        void close() {
            file.add(hasSeries ? "]}" : "").add("]}}\n").close();
        }
    }
}
