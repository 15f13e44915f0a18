package dev.headroom.ingest.format.jobtable;

import dev.headroom.core.WarningCode;

/** The warnings about job tables. */
public enum JobTableWarning implements WarningCode {
    TABLE_END_BEFORE_START("Jobs that end before they start, kept with their start and duration: {n}."),
    TABLE_NO_DURATION("Jobs without a duration_minutes, which count as submitted and add no hours:" + " {n}."),
    TABLE_DURATION_CONTRADICTED(
            "Jobs whose duration_minutes does not fit their start and end, as when it is in"
                    + " seconds or includes the wait: {n}. They count from start to end or, if those are only dates, add no hours."),
    TABLE_MERGED_ROWS("Jobs that stand in several rows with different values, each counted once: {n}."),
    TABLE_ROUNDED_IDS("Jobs whose job_id a spreadsheet has rounded, as in 1.04E+3: {n}. Each such row"
            + " counts as a job, so repeats cannot be found; save the column as text."),
    TABLE_NO_GPUS_REQUESTED("Jobs that used GPUs and requested none, kept as CPU jobs: {n}."),
    TABLE_SHORT_ROWS("Rows with fewer cells than the header, read as if their last cells were empty:" + " {n}."),
    TABLE_COMMENTED_JOBS("Jobs on lines that start with #, left out as comments: {n}."),
    TABLE_ROWS_WITHOUT_JOB("Rows that hold no job, such as titles and totals, left out: {n}."),
    TABLE_BAD_VALUES("Jobs whose {} is not {}, kept with that value unknown: {n}."),
    TABLE_NO_STATE(
            "Jobs without a state, kept with the state unknown: {n}. They count as neither" + " completed nor failed."),
    TABLE_REPEATED_ROWS("Rows that repeat another row of the job table exactly, counted once: {n}."),
    TABLE_REPEATED_IDS("Job ids that stand in several rows with different values: {n}. Each row counts"
            + " as a job, unless a later one continues it after a requeue or shows how it ended."),
    TABLE_ODD_STATES("Jobs with a state that Headroom does not know ({examples}), kept with the"
            + " state unknown: {n}. They count as neither completed nor failed.");

    private final String template;

    JobTableWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
