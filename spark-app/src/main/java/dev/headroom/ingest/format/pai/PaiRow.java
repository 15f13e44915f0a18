package dev.headroom.ingest.format.pai;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.format.FormatWarning;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.TableRow;
import dev.headroom.model.JobState;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A row of the job, task or sensor table; exactly one of its three parts is there. */
record PaiRow(
        String jobName,
        @Nullable Submission job,
        @Nullable Task task,
        @Nullable Worker worker) {
    /** The trace's machines have at most eight GPUs, and this is twice what they can do. */
    private static final double MOST_PERCENT = 1600;

    record Submission(
            @Nullable String user, JobState state, @Nullable Instant time) {}

    /** Each of its instances plans {@code gpuPercent} of one GPU. */
    record Task(
            String name,
            JobState state,
            double instances,
            double gpuPercent,
            @Nullable Double cpuPercent,
            @Nullable String gpuType,
            @Nullable Instant start,
            @Nullable Instant end) {}

    /** A worker's mean use, in percent of one GPU. */
    record Worker(String task, double gpuPercent) {}

    static void readJob(TableRow row, ParseOutput<PaiRow> out) {
        Submission job = new Submission(row.optionalText("user"), state(row), time(row, "start_time"));
        if (job.user() == null && job.time() == null && row.cell("status").isEmpty()) {
            // The table has no header, so a title above it looks like a row.
            throw new BadRow("status is empty, as are user and start_time");
        }
        out.row(new PaiRow(row.text("job_name"), job, null, null));
        if (job.state() == JobState.UNKNOWN) {
            out.note(FormatWarning.STATE_UNKNOWN.of("PAI jobs without a status"));
        }
    }

    static void readTask(TableRow row, ParseOutput<PaiRow> out) {
        double gpuPercent = requireNonNullElse(row.optionalAmount("plan_gpu"), 0.0);
        Task task = new Task(
                row.text("task_name"),
                state(row),
                gpuPercent > 0 ? row.amount("inst_num") : requireNonNullElse(row.optionalAmount("inst_num"), 0.0),
                gpuPercent,
                row.optionalAmount("plan_cpu"),
                row.optionalText("gpu_type"),
                time(row, "start_time"),
                time(row, "end_time"));
        out.row(new PaiRow(row.text("job_name"), null, task, null));
    }

    static void readWorker(TableRow row, ParseOutput<PaiRow> out) {
        Double percent = row.readingOrSkip("gpu_wrk_util", MOST_PERCENT, out);
        if (percent != null) {
            out.row(new PaiRow(row.text("job_name"), null, null, new Worker(row.text("task_name"), percent)));
        }
    }

    private static JobState state(TableRow row) {
        String status = row.cell("status");
        return status.equalsIgnoreCase("Terminated")
                ? JobState.COMPLETED
                : JobState.parse(status).orElse(JobState.UNKNOWN);
    }

    /** Shifted seconds, of which 0 means missing. */
    private static @Nullable Instant time(TableRow row, String column) {
        Double seconds = row.optionalAmount(column);
        return seconds == null || seconds == 0 ? null : Instant.ofEpochMilli(Math.round(1000 * seconds));
    }
}
