package dev.headroom.ingest.join;

import dev.headroom.core.Settings;
import dev.headroom.model.Metric;
import java.io.Serializable;

/**
 * How samples are joined to jobs.
 *
 * @param measure the metric that stands for a GPU's utilization
 * @param idleUtilization a GPU at or below this does no work
 * @param defaultCluster of jobs that only the telemetry shows, where it names no cluster
 */
public record JoinSettings(Metric measure, double idleUtilization, String defaultCluster) implements Serializable {

    /** The measures that a user can choose. */
    private enum Measure {
        GPU_UTIL,
        GR_ENGINE_ACTIVE,
        SM_ACTIVE
    }

    /** Checks each value, and reads no input. */
    public static JoinSettings of(Settings settings) {
        return new JoinSettings(
                Metric.valueOf(settings.choice("input.utilization-metric", Measure.class)
                        .name()),
                settings.fraction("input.idle-utilization"),
                settings.text("input.cluster-name"));
    }
}
