package dev.headroom.grid.offer;

import dev.headroom.core.WarningCode;

/** The warnings about a simulation, its offer and its scenarios. */
public enum SimulationWarning implements WarningCode {
    SIMULATE_ASSUMED_LIMIT(
            "Backfill assumes a time limit of {} for {n job} without one" + " (simulate.assumed-limit-hours)."),
    SIMULATE_INCOMPLETE_JOBS("Left out {n job} without a size or a time."),
    SIMULATE_OVERSIZE_JOBS("Left out {n job} larger than the cluster or their pool (see {flex.capacity})."),
    SIMULATE_JOBS_IN_NO_POOL(
            "Left out {n job} with {} GPU-hours that no pool has ({examples}). List their partition or GPU model under hardware.gpus in the site file."),
    SIMULATE_POOL_UNFIT(
            "The replay of pool {} waits {} on average where {} was recorded, so its what-ifs and late jobs are rough."),
    OFFER_RATE_ASSUMED(
            "The product has no rate of calls, so {} a year are assumed; give its own with {simulate.calls.per-year}."),
    SIMULATE_NO_WAITS("The records hold no waits, so nothing shows how near the replay is to the real" + " queue."),
    SIMULATE_WAITS_DIFFER(
            "The replay's mean wait is {} where {} was recorded; go by ratios, not by the" + " replay's hours."),
    SIMULATE_ASSUMED_POWER("The power of {} of the hours is assumed, for want of a measured utilization or"
            + " a known model; see flex.power and energy.default-model."),
    SIMULATE_NONE_PAUSABLE("No job passes the filters under flex.pausable."),
    SIMULATE_NO_CAP_CURVE("No cap curve is known for the GPUs of {} of the hours, so they are not capped;"
            + " simulate.caps.default-curve lends them one."),
    SIMULATE_CALLS_OUTSIDE("Passed over {n call} outside the time that the records cover."),
    SIMULATE_CALLS_AT_EDGES(
            "The cluster may look too empty at {n call} outside the time in which jobs were" + " being submitted."),
    SIMULATE_LONG_CALLS("Of the calls, {} outlast the {} that the scheduler plans for"
            + " (simulate.calls.minutes); each is judged over its whole length."),
    SIMULATE_SHORT_RECORD("The record of calls spans only {}, so it says little of how often calls come,"
            + " or of their cost in a year."),
    OFFER_BELOW_MINIMUM(
            "The product takes {} kW at least, so this size would have to be pooled by an" + " aggregator."),

    SIMULATE_SHORT_SERIES("The series of {} covers {} of the period; its mean stands in for the rest."),
    WHAT_IF_OTHER_JOBS("{} runs {n job}{} than the baseline, by whether they fit the cluster, so its"
            + " ratios are not of the same jobs."),
    WHAT_IF_UPPER_BOUND("Right-sizing on all advice is an upper bound: the jobs are taken to run no" + " longer."),
    WHAT_IF_NO_ADVICE("{} resizes no job: there is no {}"),
    WHAT_IF_KILLS_WORK(
            "{} would have ended {n job} with work still to do, and killed up to {} GPU-hours of it. Such a job must run again, so it is counted as freeing nothing."),
    WHAT_IF_IDLE_UNKNOWN("Idle time is unknown for {n job}, which no scenario ends.");

    private final String template;

    SimulationWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
