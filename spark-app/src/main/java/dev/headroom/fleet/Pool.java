package dev.headroom.fleet;

import dev.headroom.result.FleetOrigin;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A set of GPUs that its jobs queue for, and no other jobs. Null is unknown.
 *
 * @param name unique within the fleet
 * @param cluster null for a pool of the site file, which takes the jobs of any cluster
 * @param partitions empty where jobs belong to it by their GPU model
 * @param size in GPUs
 * @param perGpuHour without electricity
 * @param purchasePrice of one more GPU
 */
public record Pool(
        String name,
        @Nullable String cluster,
        List<String> partitions,
        List<String> models,
        @Nullable StepCurve size,
        FleetOrigin sizeOrigin,
        @Nullable Double perGpuHour,
        @Nullable Double purchasePrice)
        implements Serializable {

    /** Returns null unless it has exactly one model. */
    public @Nullable String gpuModel() {
        return models.size() == 1 ? models.get(0) : null;
    }

    Pool withSize(@Nullable StepCurve other, FleetOrigin origin) {
        return new Pool(name, cluster, partitions, models, other, origin, perGpuHour, purchasePrice);
    }
}
