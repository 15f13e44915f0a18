package dev.headroom.ingest.format.pbs;

import dev.headroom.core.WarningCode;

/** The warnings about PBS's records. */
public enum PbsWarning implements WarningCode {
    PBS_QUEUE_ONLY("Q records that name only the queue, as older servers write them: {n}. Jobs"
            + " that never started are missing from jobs_submitted."),
    PBS_LOST_END("Attempts that the logs show starting but not ending, though they cannot still"
            + " run: {n}. They add no hours; is a day's log missing?"),
    PBS_NO_SUBJOBS("Arrays that qstat lists without their subjobs: {n}. Their jobs and hours are"
            + " missing; export with qstat -x -t -f -F json."),
    PBS_RERUNS("Jobs that PBS ran more than once: {n}. qstat shows only the last attempt; the"
            + " accounting logs have the hours of the others."),
    PBS_NO_JOBS("The PBS records hold no job.{}"),
    PBS_NO_GPU_JOBS("No PBS job asks for {}. If the site has another name for its GPUs, give it"
            + " with {input.pbs.gpu-resource}=NAME."),
    PBS_NO_TELEMETRY("PBS records which GPUs jobs held, not how they used them. For a score, add"
            + " DCGM's measurements with {input.telemetry}.");

    private final String template;

    PbsWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
