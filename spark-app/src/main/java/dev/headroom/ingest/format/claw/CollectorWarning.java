package dev.headroom.ingest.format.claw;

import dev.headroom.core.WarningCode;

/** The warnings about the collector's packages. */
public enum CollectorWarning implements WarningCode {
    COLLECTOR_UNFINISHED("A run of the collector was killed or still goes on. Its samples count, but"
            + " jobs that started after its last list of jobs are missing."),
    COLLECTOR_BY_PROCESS("The collector gave GPUs to jobs by the processes on them, not by scontrol. On"
            + " a shared node, only the job records then show the GPUs that a job has not yet used. Without records,"
            + " utilization there may be overstated."),
    COLLECTOR_INFERENCE(
            "The package's vLLM or NIM metrics count requests, not GPU use, and take no" + " part in the score."),
    COLLECTOR_FAULT("The collector could not always read {} on {examples}."),
    COLLECTOR_NO_SAMPLES("The package holds no GPU samples. Name a Prometheus server with --prometheus,"
            + " or run this on the GPU nodes:{}");

    private final String template;

    CollectorWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
