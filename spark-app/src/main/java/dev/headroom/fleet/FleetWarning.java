package dev.headroom.fleet;

import dev.headroom.core.WarningCode;

/** The warnings about pools, their sizes and their prices. */
public enum FleetWarning implements WarningCode {
    JOBS_IN_NO_POOL("No pool has {n job} with {} GPU-hours ({examples}). They count in the cluster's totals and in no"
            + " pool's{}. List their partition or GPU model under hardware.gpus in the site file."),
    POOL_WITHOUT_SIZE(
            "No size is known for {n pool} ({examples}): none is stated, and the records lack the start times"
                    + " from which to infer one. Give it in the site file, or in a {flex.capacity} file with a column named pool."),
    POOL_SIZE_INFERRED("The {} gives no size for {n pool} ({examples}), so it is inferred."),
    POOL_WITHOUT_PRICE(
            "No price is known for the GPU-hours of {n pool} ({examples}), so every cost leaves them out. Give"
                    + " per-gpu-hour in its entry of the site file, or prices.per-gpu-hour."),
    POOLS_ABOVE_TOTAL("The pools have up to {} GPUs together, which is more than the {} of {flex.capacity}."),
    CAPACITY_OF_WHICH_CLUSTER(
            "The pools do not use the sizes of {flex.capacity} that name no cluster, since the jobs are of"
                    + " several. Choose one with {select.cluster}, or give a file with a column named cluster."),
    TOO_MANY_PARTITIONS(
            "The jobs name more than {} combinations of partition and GPU model, so no pools are inferred from them.");

    private final String template;

    FleetWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
