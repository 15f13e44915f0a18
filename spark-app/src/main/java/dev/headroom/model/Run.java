package dev.headroom.model;

import dev.headroom.core.Numbers;
import dev.headroom.result.Basis;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An attempt that ran, with the best measurement on each basis.
 *
 * @param endTime for an attempt that is still running, how far it has come
 */
public record Run(
        JobState state,
        @Nullable Instant submitTime,
        @Nullable Instant startTime,
        @Nullable Instant endTime,
        double seconds,
        double gpus,
        @Nullable Double cpus,
        @Nullable Double nodes,
        @Nullable Double nodeEnergyJoules,
        @Nullable Measurement mean,
        @Nullable Measurement peak)
        implements Serializable {

    public double gpuHours() {
        return gpus * seconds / 3600;
    }

    public Run withMean(Measurement other) {
        return new Run(
                state, submitTime, startTime, endTime, seconds, gpus, cpus, nodes, nodeEnergyJoules, other, peak);
    }

    public @Nullable Measurement measurement(Basis basis) {
        return switch (basis) {
            case MEAN -> mean;
            case PEAK -> peak;
            case ASSUMED -> null;
        };
    }

    /** Returns its mean, or else its peak. */
    public @Nullable Measurement bestMeasurement() {
        return mean != null ? mean : peak;
    }

    /** Used / requested GPU-hours over the runs that are measured on the basis; null if none is. */
    public static @Nullable Double utilization(List<Run> runs, Basis basis) {
        double requested = 0;
        double used = 0;
        for (Run run : runs) {
            Measurement found = run.measurement(basis);
            if (found != null) {
                requested += run.gpuHours();
                used += run.gpuHours() * found.utilization();
            }
        }
        return Numbers.ratio(used, requested);
    }
}
