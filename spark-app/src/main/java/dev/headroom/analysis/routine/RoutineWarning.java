package dev.headroom.analysis.routine;

import dev.headroom.core.WarningCode;

/** The warnings of idle jobs, notices and the routine. */
public enum RoutineWarning implements WarningCode {
    IDLE_NO_SAMPLES("The input has no samples of utilization, so no job can be seen to be idle."),
    IDLE_UNMEASURED("Nothing is known of {n running job}: a GPU of theirs has no sample near the end of the data, or"
            + " their records are older than that."),
    IDLE_STALE_DATA("The data ended {} ago; jobs may have ended or gone back to work since."),
    IDLE_CLOCK_AHEAD("The samples of {n host} ({examples}) go on after those of the others have ended. If they are"
            + " not simply newer, check the clock there."),
    ROUTINE_NO_SERIES(
            "Prometheus has no GPU series from {} on. Check its exporters and {collect.prometheus.matchers}."),
    ROUTINE_NOT_READ_YET("Could not yet read {n raw input} ({examples}), which a collector may still be writing."),
    ROUTINE_MONTH_WAITS("The report of {} waits for {}."),
    ROUTINE_EARLIER_REPORT_UNREADABLE(
            "The assessment.json of {} cannot be read, so the next report does not say what became of its actions."),
    ROUTINE_EMPTY_MONTH("No job held a GPU in {}, so that month has no report."),
    NOTICE_IDLE_WITHOUT_USER("The records name no user for some idle jobs, of which nobody is told."),
    NOTICE_JOBS_WITHOUT_USER("The records name no user for {n GPU job}, of which nobody is told."),
    NOTICE_NO_ADDRESS("The user {} makes no mail address, so {} has no recipient."),
    NOTICE_UNSENT("The folder still holds {n earlier notice}; remove each once it is sent."),
    NOTICE_NO_EVIDENCE("No selected job is measured, so there is no evidence for a notice of low use.");

    private final String template;

    RoutineWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
