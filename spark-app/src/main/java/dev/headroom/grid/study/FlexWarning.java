package dev.headroom.grid.study;

import dev.headroom.core.WarningCode;

/** The warnings about a study of flexibility. */
public enum FlexWarning implements WarningCode {
    FLEX_CALLS_DO_NOT_FIT("Left out the draws of {} of {} minutes, which do not fit into a horizon."),
    FLEX_OVERSIZE_JOBS("Set aside {n job} as larger than the cluster."),
    FLEX_INCOMPLETE_JOBS("Left out {n job} with no size, or without the times that the {} baseline" + " needs."),
    FLEX_CAPACITY_LIFTED("The baseline exceeds the stated capacity in {n step} ({}), by up to {} {}; the"
            + " capacity was lifted to it there."),
    FLEX_POOR_MERGE("The merged jobs' baseline is far from the real one (R² {}), so the figures say"
            + " little of this cluster; leave out {flex.merge.enabled}."),
    FLEX_EMPTY_HORIZONS(
            "Left out {n horizon} in which nothing ran for all or part of the time, as a" + " gap in the records."),
    FLEX_LONG_WAITS("In the replay a job waits {} hours on average. Long queues inflate"
            + " flexibility; check {flex.capacity}, or use {flex.baseline} observed."),
    FLEX_NOTHING_TO_SHED("There is nothing to shed for {} of the time. A call then counts as 0 in sizes"
            + " and in shares of the peak, and is left out of shares of the baseline."),
    FLEX_ASSUMED_POWER("Kilowatts rest on an assumption for {} of the GPU-hours. A GPU of no known"
            + " model is rated at {} W (energy.default-model), and a job without a measurement is taken to use {}"
            + " (flex.power.assume-util)."),
    FLEX_FEW_DRAWS("The firm size rests on {n draw}, too few to show {} reliability; raise" + " flex.firm.draws."),
    FLEX_NOTHING_FIRM("Nothing can be promised: too many draws have a call at a time when nothing"
            + " runs that can make way, as during maintenance."),
    FLEX_EARLIER_STARTS("{} of a single call needs no delay: it comes from starting jobs earlier than"
            + " the baseline did. Rules that the records do not show, such as quotas, may forbid that."),
    FLEX_CALLS_OUTSIDE("No figure for {n call} from the file, outside the studied period."),
    ZONES_DIFFER("The inputs keep their days in different zones; all times of day here are those of {}.");

    private final String template;

    FlexWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
