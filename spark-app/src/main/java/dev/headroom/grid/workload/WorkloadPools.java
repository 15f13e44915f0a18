package dev.headroom.grid.workload;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Warning;
import dev.headroom.fleet.Fleet;
import dev.headroom.fleet.Pool;
import dev.headroom.fleet.StepCurve;
import dev.headroom.model.Job;
import dev.headroom.result.FleetOrigin;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pools that a workload's jobs queue for. Each has a size.
 *
 * @param total the size of the cluster, which may have devices outside the pools
 * @param fleet null for CPU jobs
 * @param merged whether the one pool takes every job, whatever the fleet says
 */
public record WorkloadPools(
        List<Pool> pools, StepCurve total, @Nullable Fleet fleet, boolean merged, List<Warning> warnings)
        implements Serializable {
    public static final int NO_POOL = -1;

    /** Returns the job's place among the pools, or {@link #NO_POOL}. */
    public int indexOf(Job job) {
        if (merged) {
            return 0;
        }
        Pool own = requireNonNull(fleet).poolOf(job);
        for (int index = 0; own != null && index < pools.size(); index++) {
            if (pools.get(index).name().equals(own.name())) {
                return index;
            }
        }
        return NO_POOL;
    }

    public List<StepCurve> sizes() {
        return pools.stream().map(pool -> requireNonNull(pool.size())).toList();
    }

    /** Returns the number of devices that belong to no pool. */
    public StepCurve spare() {
        return total.combine(sum(pools), (all, pooled) -> all - pooled);
    }

    static StepCurve sum(List<Pool> pools) {
        return pools.stream().map(pool -> requireNonNull(pool.size())).reduce(StepCurve.ZERO, StepCurve::plus);
    }

    /** Says where the division into pools came from. */
    public FleetOrigin origin() {
        return fleet == null || merged ? pools.get(0).sizeOrigin() : fleet.origin();
    }

    public @Nullable Double perGpuHour(Job job) {
        return fleet == null ? null : fleet.perGpuHour(job);
    }

    /** Returns the job's model, or else the one that the site file gives its pool. */
    public @Nullable String gpuModel(Job job) {
        if (job.gpuModel() != null || fleet == null || fleet.origin() != FleetOrigin.SITE_FILE) {
            return job.gpuModel();
        }
        Pool pool = fleet.poolOf(job);
        return pool == null ? null : pool.gpuModel();
    }
}
