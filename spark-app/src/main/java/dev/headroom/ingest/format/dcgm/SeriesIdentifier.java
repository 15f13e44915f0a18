package dev.headroom.ingest.format.dcgm;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.text.Cells;
import dev.headroom.model.JobTag;
import dev.headroom.model.Metric;
import dev.headroom.model.SeriesKey;
import dev.headroom.result.InputPath;
import java.io.Serializable;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells from a series' labels which device and job it describes.
 *
 * @param inputPath null to let the labels decide: series of pods are k8s_metrics, others dcgm
 * @param host of series that name none
 * @param namelessField what series without a metric name hold
 * @param units what an earlier parse found of the metrics' units
 */
record SeriesIdentifier(
        TelemetrySettings settings,
        @Nullable InputPath inputPath,
        @Nullable String host,
        @Nullable SeriesField namelessField,
        UnitCheck units)
        implements Serializable {
    private static final String UNKNOWN_HOST = "unknown";
    private static final Set<String> NO_JOB = Set.of("0", "0.0", "-", "none", "null", "n/a", "nan");
    private static final Set<String> NO_HOST = Set.of("", "localhost", "127.0.0.1", "0.0.0.0");

    static SeriesIdentifier of(
            TelemetrySettings settings, InputFile file, @Nullable InputPath inputPath, UnitCheck units) {
        SeriesField nameless = settings.metric() != null
                ? settings.metric()
                : settings.exporters().mentionedIn(file.fileName()).orElse(null);
        return new SeriesIdentifier(settings, inputPath, settings.host(), nameless, units);
    }

    SeriesIdentifier withHost(String fallback) {
        return new SeriesIdentifier(settings, inputPath, requireNonNullElse(host, fallback), namelessField, units);
    }

    /** None for a series that must not be read, though its metric is. */
    Optional<SeriesKey> key(SeriesField field, SeriesLabels labels) {
        String hostName = Stream.of(Stream.ofNullable(labels.workerPod()), labels.hosts(), Stream.ofNullable(host))
                .flatMap(names -> names)
                .map(SeriesKey::hostName)
                .filter(name -> !NO_HOST.contains(name))
                .findFirst()
                .orElse(UNKNOWN_HOST);
        SeriesDevice device = SeriesDevice.of(labels, !hostName.equals(UNKNOWN_HOST));
        JobTag job = job(labels);
        boolean ofPod = job != null && job.pod();
        // jobstats' exporter goes on serving the id of every job that has ended, each under its own label.
        boolean mayBeStale = field.unit() == SeriesUnit.JOB_ID && job != null;
        // CEEMS knows a pod by its UID, which would make a second job of it.
        if (mayBeStale || "k8s".equals(labels.first(LabelKind.MANAGER))) {
            return Optional.empty();
        }
        String gpu = job != null && field.exporter().numbersByJob()
                ? SeriesKey.gpuOfJob(job.id(), device.gpu())
                : device.gpu();
        return metric(field, device)
                .map(metric -> new SeriesKey(
                        inputPath != null ? inputPath : ofPod ? InputPath.K8S_METRICS : InputPath.DCGM,
                        labels.first(LabelKind.CLUSTER),
                        hostName,
                        gpu,
                        device.slice(),
                        device.share(),
                        device.model(),
                        job,
                        metric,
                        0,
                        device.uuid(),
                        (ofPod && mayBePerPod(metric, labels)) ? true : null));
    }

    private static boolean mayBePerPod(Metric metric, SeriesLabels labels) {
        return (metric == Metric.GPU_UTIL || metric == Metric.MEMORY_USED_MIB)
                && labels.first(LabelKind.PER_POD) != null;
    }

    private static Optional<Metric> metric(SeriesField field, SeriesDevice device) {
        Metric metric = field.metric();
        if (device.laterPartition()) {
            // Without a size, the first partition stands for the whole GPU.
            if (device.share() == SeriesKey.UNKNOWN_SHARE || metric == Metric.POWER_WATTS) {
                return Optional.empty();
            }
            return Optional.of(metric.isUtilization() ? Metric.HELD : metric);
        }
        boolean ofSlice = device.slice() != null && field.exporter().measuresSlices();
        return Optional.of(ofSlice && metric == Metric.GPU_UTIL ? Metric.GR_ENGINE_ACTIVE : metric);
    }

    private static @Nullable JobTag job(SeriesLabels labels) {
        String id = labels.all(LabelKind.JOB)
                .filter(value -> !NO_JOB.contains(value.toLowerCase(Locale.ROOT)))
                .findFirst()
                .orElse(null);
        if (id != null) {
            return new JobTag(
                    Cells.id(id),
                    labels.first(LabelKind.JOB_NAME),
                    labels.first(LabelKind.USER),
                    labels.first(LabelKind.ACCOUNT));
        }
        if (labels.workerPod() != null) {
            return null;
        }
        String workload = labels.first(LabelKind.EXPORTED_POD);
        if (workload != null) {
            return JobTag.ofPod(labels.first(LabelKind.EXPORTED_NAMESPACE), workload);
        }
        String pod = labels.first(LabelKind.POD);
        return pod == null || labels.podIsExporter() ? null : JobTag.ofPod(labels.first(LabelKind.NAMESPACE), pod);
    }
}
