package dev.headroom.grid.workload;

import dev.headroom.core.WarningCode;

/** The warnings that the study and a simulation share. */
public enum WorkloadWarning implements WarningCode {
    CAPACITY_NOT_GIVEN("Used the trace's own capacity, since {}."),
    CAPACITY_ROWS_UNUSED("Passed over the {flex.capacity} file's rows for clusters that were not studied: {examples}."),
    CAPACITY_INFERRED("The size of {n pool} ({examples}) is inferred {}. Give the real size with {fleet.site}."),
    POOLS_MERGED("The pools are replayed as one, since {}. Waits may come out too short. Give each pool's size with"
            + " {fleet.site}, or in a {flex.capacity} file with a column named pool."),
    CLUSTER_LEFT_OUT("Left out {}."),
    STATES_COUNT_AS_FREE("The devices of jobs that select.states leaves out count as free, which {}.");

    private final String template;

    WorkloadWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
