package dev.headroom.model;

import dev.headroom.result.InputPath;
import java.io.Serializable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Says what a series of samples is.
 *
 * @param cluster null where the telemetry does not say, which matches any cluster
 * @param host see {@link #hostName}
 * @param gpu the GPU's index on its host, else its UUID or its {@linkplain #gpuOfJob number within a job}
 * @param slice tells apart the MIG slices of one GPU; null for a whole GPU
 * @param share of a whole GPU; {@link #UNKNOWN_SHARE} for a slice whose size the series does not give
 * @param stepMillis where the format fixes it, the time that each sample covers from its own on; 0 for instants, whose
 *     step is their median gap
 * @param uuid the device's, in one spelling, by which {@link DeviceNames} ties together what exporters name differently
 * @param perPod true where the value may be the pod's own part of the device's. It is if the device's own series stands
 *     beside it at that moment, or the pods' values differ; else it is a copy of the device's value
 */
public record SeriesKey(
        InputPath inputPath,
        @Nullable String cluster,
        String host,
        String gpu,
        @Nullable String slice,
        double share,
        @Nullable String gpuModel,
        @Nullable JobTag job,
        Metric metric,
        int stepMillis,
        @Nullable String uuid,
        @Nullable Boolean perPod)
        implements Serializable {
    public static final double UNKNOWN_SHARE = 0;

    /** For a format that has one name for a device, and only the device's own values. */
    public SeriesKey(
            InputPath inputPath,
            @Nullable String cluster,
            String host,
            String gpu,
            @Nullable String slice,
            double share,
            @Nullable String gpuModel,
            @Nullable JobTag job,
            Metric metric,
            int stepMillis) {
        this(inputPath, cluster, host, gpu, slice, share, gpuModel, job, metric, stepMillis, null, null);
    }

    public SeriesKey withJob(InputPath path, @Nullable JobTag tag) {
        return new SeriesKey(path, cluster, host, gpu, slice, share, gpuModel, tag, metric, stepMillis, uuid, perPod);
    }

    public SeriesKey withGpu(String name) {
        return new SeriesKey(
                inputPath, cluster, host, name, slice, share, gpuModel, job, metric, stepMillis, uuid, perPod);
    }

    public SeriesKey withMetric(Metric other) {
        return new SeriesKey(
                inputPath, cluster, host, gpu, slice, share, gpuModel, job, other, stepMillis, uuid, perPod);
    }

    /** Names a GPU that the exporter numbers within its job, so that it differs from other jobs' GPUs of that number. */
    public static String gpuOfJob(String jobId, String index) {
        return jobId + "#" + index;
    }

    public boolean numberedByJob() {
        return gpu.indexOf('#') >= 0;
    }

    /** Returns the name of its GPU or MIG slice within the host, such as 0 or 0/3. */
    public String deviceName() {
        return slice == null ? gpu : gpu + "/" + slice;
    }

    /** The form in which schedulers and exporters agree on a host: lower case, no port, no domain. */
    public static String hostName(String name) {
        String host = name.strip().toLowerCase(Locale.ROOT).replaceFirst("^([^:]*):\\d+$", "$1");
        return host.matches("[\\d.]+") ? host : host.replaceFirst("\\..*", "");
    }
}
