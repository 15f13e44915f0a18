package dev.headroom.ingest.format;

import dev.headroom.core.Warning;
import dev.headroom.core.WarningCode;
import dev.headroom.core.WarningCondition;
import java.util.List;

/** The warnings that formats share, and those of the public traces' formats. */
public enum FormatWarning implements WarningCode {
    RUN_TIME_UNKNOWN("Attempts with a time missing, or an end before their start, which add no hours"
            + " and are not scored: {n}."),
    TITAN_NO_SUBMIT_TIMES("Titan's records have no submit times. Its waits are unknown, and a replay takes each run's"
            + " start as its submission."),
    PAI_JOBS_WITHOUT_TASKS(
            "PAI jobs that the task table lacks, so that their GPUs are unknown and they" + " are not scored: {n}."),
    PAI_TASKS_WITHOUT_JOB("PAI jobs that the job table lacks, kept without a user or a submit time: {n}."),
    PAI_SENSORS_WITHOUT_TASK(
            "PAI jobs with sensor rows for a task that the task table lacks, which are left" + " out: {n}."),
    HELIOS_NO_START("Helios jobs with a duration and no start time: {n}. Their hours count, but"
            + " when they ran and how long they waited is unknown."),
    PAI_NO_JOB_TABLE("There is no pai_job_table beside the tasks, so users and submit times are" + " unknown."),
    PAI_RECIPE("The filter behind the published PAI result is unknown, so every job is read," + " as by default."),
    PHILLY_RECIPE("The published recipe (inferred) keeps only jobs that passed, and reads Pacific"
            + " telemetry times as UTC, which pairs jobs with samples from 7 or 8 hours later."),
    MIT_TELEMETRY_WITHOUT_JOB("Jobs in dcgm.csv that the scheduler's table lacks, left out: {n}."),
    MIT_RECIPE_LEAVES_OUT("Jobs that the published recipe leaves out, for want of telemetry or of run" + " time: {n}."),
    MIT_RECIPE_INFLATES("Jobs without a start that the published recipe runs from time -1, which"
            + " inflates its GPU-hours: {n}."),
    MIT_NO_START("Jobs with telemetry and no start time, which add no hours and are not scored:" + " {n}."),
    SWF_NO_MAX_PROCS("{} states no MaxProcs, so its capacity is MaxNodes, at one processor a node."),
    SWF_NO_STATUS("Every job in {} has status 0, which is read as unknown, not as failed."),
    SWF_UNKNOWN_ZONE("{} names the unknown zone {}; days are those of {input.zone}, or UTC."),
    UNKNOWN_FORMAT("Ignored {n file} in no format that was looked for: {examples}."),
    UNUSABLE_FILES("Ignored {n file}: {examples}."),
    COLUMNS_IGNORED("Ignored the {n column/columns} {examples}, which {n holds/hold} no plain" + " values."),
    ZONE_ASSUMED("{} times name no zone and were read as UTC. If the cluster keeps another, give"
            + " {input.zone}; otherwise {}."),
    STATE_UNKNOWN("{}, or with one that Headroom does not know, kept with the state unknown: {n}."),
    NO_MEASUREMENTS("There is no {} beside {}, so this input measures no job."),
    MIT_TERMS("The MIT Supercloud dataset (CC BY-NC-ND 4.0) is a subset of the system's jobs"
            + " and is unfit for estimating the whole system's utilization. Its terms of use limit it to the"
            + " analyses of Li et al., HPCA 2022.");

    private final String template;

    FormatWarning(String template) {
        this.template = template;
    }

    /**
     * Returns the warnings for times without a zone, of which one is shown at most.
     *
     * @param whose such as "qstat's"
     * @param mixed whether other records have times that do not depend on the zone
     */
    public static List<Warning> aboutZone(String whose, boolean mixed) {
        Warning joined =
                ZONE_ASSUMED.of(whose, "telemetry meets the wrong jobs").only(WarningCondition.WITH_TELEMETRY);
        return mixed
                ? List.of(
                        joined,
                        ZONE_ASSUMED.of(whose, "a job can count twice").only(WarningCondition.WITHOUT_TELEMETRY))
                : List.of(joined);
    }

    @Override
    public String template() {
        return template;
    }
}
