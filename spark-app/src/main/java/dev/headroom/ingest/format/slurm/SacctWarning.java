package dev.headroom.ingest.format.slurm;

import dev.headroom.core.WarningCode;

/** The warnings about sacct's exports. */
public enum SacctWarning implements WarningCode {
    SACCT_MESSAGES(
            "Lines of the export that are sacct's own messages: {n}. If they report errors," + " jobs may be missing."),
    SACCT_CONTINUED_LINES("Lines that are no record and were read as more of the {} before them, which"
            + " may hold line breaks: {n}."),
    SACCT_NO_LINE_END("Exports that end without a line end: {n}. If one was cut short, its last {} is" + " wrong."),
    JOBSTATS_UNREADABLE("Jobstats summaries in AdminComment that {} are left out: {n}."),
    SACCT_ARRAY_SHORTENED("Lists of waiting array tasks that sacct shortened: {n}. Only the tasks shown"
            + " are counted as submitted; export with SLURM_BITSTR_LEN=0 set."),
    SACCT_GPUS_REQUESTED("Jobs that ran and have no AllocTRES: {n}. They count with the GPUs that they"
            + " asked for, though Slurm may have given them more."),
    SACCT_SHARDS("Jobs that share a GPU by gres/shard or gres/mps: {n}. The export does not say"
            + " what part of a GPU that is, so they add no hours unless telemetry names them."),
    SACCT_NO_REQ_TRES("Jobs that never started: {n}. Without ReqTRES in the export, those that asked"
            + " for GPUs are missing from jobs_submitted."),
    SACCT_BAD_NODE_LIST("Jobs whose NodeList cannot be read: {n}. Telemetry cannot be joined to them by" + " node."),
    SACCT_ERRORS("Errors that sacct reports in its export: {n}. Jobs may be missing."),
    SACCT_PEAKS_MULTI_GPU("Some peaks are of jobs with several GPUs. Before Slurm 24.05.1 only a step's"
            + " last GPU was recorded, so for jobs that ran under an older version the figure may be too low and is"
            + " no bound."),
    SACCT_PEAKS_AMD("Jobs on AMD GPUs are not scored from sacct. There Slurm's gres/gpuutil is the share of compute"
            + " units that a process occupies, which can lie far below the share of time in which the GPU is busy."),
    SACCT_STEPS_WITHOUT_JOB("Steps whose job has no row in the same export are ignored."),
    SACCT_STEPS_CUT_OFF("Some jobs reach beyond their export, which shows only the steps that ran"
            + " between its -S and -E. Unless another export has the other steps, such a job is unmeasured, or its"
            + " time beyond counts as fully used."),
    SACCT_NO_ALLOC_TRES(
            "The export has no AllocTRES, so only jobs with a jobstats summary are known to" + " have had GPUs. {}"),
    SACCT_NO_ELAPSED("The export has no Elapsed, so run time is End minus Start: jobs that still run" + " have none{}"),
    SACCT_NO_STATE("The export has no State, so failures are not counted and a requeued job counts" + " as several."),
    SACCT_NO_START("The export has no Start, so rows with the same id and submission count as one" + " attempt."),
    SACCT_RUNAWAYS("Runaway jobs, which sacct shows as running far past their limit because its"
            + " database missed their end: {examples}. How long they ran is unknown, so they add no hours. The"
            + " command sacctmgr show runawayjobs lists and mends them."),
    SACCT_LONG_RUNS("Jobs that sacct shows as running for over 30 days, with no limit to check that"
            + " by: {examples}. They count in full; sacctmgr show runawayjobs tells if they have ended."),
    SACCT_NO_JOBS("The export holds no job. Without -a and -S, sacct shows only your own jobs of" + " today. {}"),
    SACCT_NO_GPU_JOBS("No job in the export has a GPU. If the cluster has some, Slurm is not"
            + " recording them{}: add gres/gpu to AccountingStorageTRES in slurm.conf. To check:\n  scontrol show"
            + " config | grep AccountingStorageTRES"),
    SACCT_NO_USAGE("The export says nothing of GPU use: it has {}. {}"),
    SACCT_NO_GPUUTIL("No step in the export has gres/gpuutil, which Slurm records from 23.02 on,"
            + " given gres/gpu in AccountingStorageTRES and AutoDetect=nvml or rsmi in gres.conf. {}"),
    SACCT_GPUUTIL_ZERO("Every gres/gpuutil in the export is 0. Slurm also writes 0 when it cannot read"
            + " the GPUs: check AutoDetect in gres.conf before you take the jobs for idle. {}"),
    SACCT_PEAKS_ONLY("sacct records only each step's peak GPU use. {}");

    private final String template;

    SacctWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
