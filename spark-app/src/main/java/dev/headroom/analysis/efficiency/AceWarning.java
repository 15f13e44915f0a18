package dev.headroom.analysis.efficiency;

import dev.headroom.core.WarningCode;

/** The warnings about the efficiency score. */
public enum AceWarning implements WarningCode {
    PEAK_BASIS("Utilization comes from peaks, not time averages: the score and the hours used"
            + " are upper bounds, and the true waste is larger."),
    ASSUMED_USE("Unmeasured jobs are assumed, not measured, to use {} of their GPUs" + " ({ace.assume-util}){}"),
    OTHER_BASIS("Left out of the score, as known only by {}{n job} (other_bases in the JSON" + " result)."),
    USE_CAPPED("Use above the request was capped at 100% for {n attempt}."),
    NO_GPU_JOBS("There is no GPU job to score."),
    EMPTY_WINDOW("No GPU job ends in the window."),
    JOBS_WITHOUT_TIME("Left out of the window, as they have no time: {n job}."),
    JOBS_WITHOUT_START("Placed in time as if they never waited, as they have no start: {n job}."),
    NO_SCORE("No job has a utilization measurement, so there is no score. The allocated"
            + " hours are known; how much of them was used is not."),
    LOW_COVERAGE("Only {} of the allocated GPU-hours are measured, and the measured jobs may not" + " be typical."),
    SAMPLES_MISSING("Only {} of the expected samples are present; each attempt's mean stands for" + " its whole run.");

    private final String template;

    AceWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
