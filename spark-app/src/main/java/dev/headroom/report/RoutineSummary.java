package dev.headroom.report;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.routine.IdleJobs;
import dev.headroom.analysis.routine.NoticeBatch;
import dev.headroom.analysis.routine.Round;
import dev.headroom.core.Text;

/** Idle jobs, notices and rounds of the routine for a terminal. */
public final class RoutineSummary {
    private static final String ROW = "  %-14s %-14s %6s %9s %10s  %s";

    private RoutineSummary() {}

    public static String of(IdleJobs idle) {
        Terminal text = new Terminal()
                .line(
                        "Idle for %s or more: %,d of %s%s",
                        Text.duration(3600 * idle.forHours()),
                        idle.jobs().size(),
                        Text.count(idle.jobsRunning(), "running GPU job"),
                        Terminal.synthetic(idle.synthetic()))
                .field(
                        "Data ends",
                        idle.dataEnd() == null || idle.dataAgeHours() == null
                                ? "at an unknown time"
                                : idle.dataEnd() + ", " + Text.duration(3600 * Math.abs(idle.dataAgeHours()))
                                        + (idle.dataAgeHours() < 0 ? " from now; check --zone" : " ago"))
                .field("Exempt", idle.jobsExempt() == 0 ? "" : Text.count(idle.jobsExempt(), "job"))
                .field("Unmeasured", idle.jobsUnmeasured() == 0 ? "" : Text.count(idle.jobsUnmeasured(), "job"));
        if (!idle.jobs().isEmpty()) {
            text.line("").line(ROW, "Job", "User", "GPUs", "Idle", "GPU-hours", "Name");
        }
        idle.jobs()
                .forEach(job -> text.line(
                        ROW,
                        job.jobId(),
                        requireNonNullElse(job.user(), "-"),
                        Text.number(job.gpus()),
                        Text.duration(3600 * job.idleHours()),
                        Text.number(job.idleGpuHours()),
                        requireNonNullElse(job.jobName(), "")));
        return text.toString();
    }

    public static String of(Round round) {
        Terminal text = new Terminal()
                .line(
                        "The round ended at %s with %s%s",
                        round.ended(),
                        Text.count(round.faults().size(), "fault"),
                        Terminal.synthetic(round.synthetic()));
        round.collectedUntil().forEach((source, time) -> text.field(source, "stored up to " + time));
        IdleJobs idle = round.idle();
        return text.field(
                        "Idle",
                        idle == null
                                ? ""
                                : idle.jobs().size() + " of " + Text.count(idle.jobsRunning(), "running GPU job"))
                .field("Notices", round.notices() + " written, none sent")
                .field("Reports", String.join(", ", round.reports()))
                .field("Set aside", round.setAside() == 0 ? "" : Text.count(round.setAside(), "input"))
                .toString();
    }

    public static String of(NoticeBatch batch) {
        Terminal text = new Terminal()
                .line(
                        "%s written, none sent%s",
                        Text.count(batch.files().size(), "notice"), Terminal.synthetic(batch.synthetic()))
                .field("Already told", batch.heldBack() == 0 ? "" : Text.count(batch.heldBack(), "user"));
        batch.files().forEach(file -> text.line("  %s", file));
        return text.toString();
    }
}
