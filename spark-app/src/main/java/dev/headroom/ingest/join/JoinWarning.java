package dev.headroom.ingest.join;

import dev.headroom.core.WarningCode;

/** The warnings about jobs and telemetry taken together. Every ingest works them out anew. */
public enum JoinWarning implements WarningCode {
    SINGLE_MOMENT("The telemetry shows a single moment, as one scrape or an instant query does,"
            + " and so has no duration. {}"),
    SHARED_NODE("Jobs that did not have all of a node's GPUs to themselves are not measured"
            + " there: without a job label, nothing tells whose a sample is. Have dcgm-exporter add one"
            + " (--hpc-job-mapping-dir on Slurm, --kubernetes on Kubernetes), or run 'headroom collect'."),
    NO_JOB_RECORDS("The telemetry names no job or pod, so it needs the job records: give sacct"
            + " output with NodeList, or a list of pods, as {--input|the input} and this as {input.telemetry}. If a"
            + " label does hold the job, name it: {--set 'input.job-labels=[LABEL]'|the setting input.job-labels}."),
    NO_JOB_MATCHES("The telemetry matches no job. It names none, and the job records show none on"
            + " its nodes (such as {}) at its times ({} to {} UTC). Check that the records have NodeList and cover"
            + " that period, and check {input.zone} and the settings input.host and input.cluster-label."),
    HOSTS_WITHOUT_JOBS("Passed over the telemetry of {}, on which neither a label nor a record shows a"
            + " job. They are not seen to be idle, so the records may lack their jobs or know them by other names."),
    HOSTS_OVERBOOKED("More GPUs are allocated than the telemetry shows on {}, to jobs such as {}."
            + " Jobs share GPUs there, ends are recorded late, or some GPUs have no series."),
    TELEMETRY_GAP("The telemetry has no sample on {n day} between its first and its last:" + " {examples} (UTC)."),
    METRICS_NOT_READ("Passed over {} series of {}. If one measures GPUs that nothing else does,"
            + " their work is in no figure."),
    WORK_WITHOUT_JOB("No job accounts for {} of the {} GPU-hours of work in the telemetry ({}), {}."
            + " That work is in no figure."),
    MIG_UNMEASURED("MIG slices without {} are unmeasured, since DCGM_FI_DEV_GPU_UTIL says nothing"
            + " of a slice. Export that field too."),
    MIG_SIZE_UNKNOWN("The telemetry does not give the size of the MIG slices on {}. A job has the"
            + " GPUs that its record states, which may count a slice as a whole GPU; without a record it is left"
            + " out, and so is their work from the work seen."),
    OTHER_MEASURE("GPUs without {} are unmeasured, since measures are never mixed. Export that"
            + " field, or choose the one that they have: {input.utilization-metric}=gpu_util, gr_engine_active or"
            + " sm_active."),
    NO_UTILIZATION_SERIES("GPUs for which the telemetry has memory or power, but not {}, are unmeasured."
            + " Export that field too."),
    ALL_VALUES_DROPPED("The telemetry measures nothing: each of its utilization values was dropped."),
    LABELS_WITHOUT_JOBS("The telemetry names {n job} ({examples}) that the job records do not show"
            + " running at those times; their samples are left out. Check that the export covers the same period"
            + " and has JobIDRaw, and check {input.zone}."),
    SOME_GPUS_UNSEEN("The telemetry shows only some of the GPUs of {n job} ({examples}), and the"
            + " others are taken to work as those do."),
    GPUS_IN_DOUBT("Left {n job} ({examples}) unmeasured: labels show only some of the GPUs, and of the unlabelled"
            + " GPUs that could be the others, some worked."),
    LABEL_MOVES_BETWEEN_DAYS("Left {n job} ({examples}) unmeasured: for a whole day of the run, the GPU bore only"
            + " another pod's label, so the work of the pods that share it cannot be divided."),
    NODES_WITHOUT_WORK("On some nodes of {n job} ({examples}), slurm-job-exporter has no series of the job for part of"
            + " its run or all of it. It writes none where a job runs nothing, so those GPUs count as idle then."),
    NODES_WITHOUT_EXPORTER("Left {n job} ({examples}) unmeasured: slurm-job-exporter shows only some of the GPUs, and"
            + " the other nodes have no series of any job. Either the job ran nothing there, or the exporter does not"
            + " run there. Check that the records have NodeList and that every node is scraped."),
    SUSPENSION_UNKNOWN("Left {n suspended job} ({examples}) unmeasured: the samples cover only part of the time, and"
            + " the records do not say whether the idle ones fell into the suspension."),
    PAST_TIME_LIMIT("Ran far past the time limit, by the records: {n job} ({examples}). The hours"
            + " count as recorded; if the ends are wrong, they are too many."),
    OVER_CAPACITY("More GPUs are allocated than the {}: {} of {} in the hour from {} UTC{}, to"
            + " {}. Some ends are recorded late, jobs share GPUs, or the size is wrong."),
    DAYS_WITHOUT_RECORDS("There are days without records{}: no job was submitted, started or ended"
            + " {examples} UTC. Unless the cluster stood still, an export is missing and the hours are too few.");

    private final String template;

    JoinWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
