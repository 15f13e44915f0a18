package dev.headroom.report;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.advice.VerdictWords;
import dev.headroom.core.Text;
import dev.headroom.result.Basis;
import dev.headroom.result.JobReport;
import dev.headroom.result.JobScore;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One job's score in words. */
public final class JobSummary {
    private JobSummary() {}

    public static String of(JobReport report) {
        return report.jobs().stream().map(entry -> describe(entry, report)).collect(Collectors.joining("\n"));
    }

    private static String describe(JobReport.Entry entry, JobReport report) {
        JobScore job = entry.job();
        Terminal text = new Terminal()
                .line(
                        "Job %s%s on cluster %s: %s%s",
                        job.jobId(),
                        job.jobName() == null ? "" : " (" + job.jobName() + ")",
                        job.cluster(),
                        job.state(),
                        Terminal.synthetic(report.synthetic()))
                .line("");
        text.field(
                "Owner",
                Stream.of(job.user(), job.account(), job.partition())
                        .filter(Objects::nonNull)
                        .collect(Collectors.joining(", ")));
        text.field(
                "Allocated",
                Text.gpus(job.requestedGpus()) + " for " + Text.duration(job.runSeconds())
                        + (job.limitSeconds() == null ? "" : " of a limit of " + Text.duration(job.limitSeconds()))
                        + ": "
                        + Text.number(job.gpuHoursAllocated()) + " GPU-hours");
        for (int i = 0; i < entry.attempts().size(); i++) {
            text.field("Attempt " + (i + 1), attempt(entry.attempts().get(i)));
        }
        if (job.utilization() == null || job.gpuHoursWasted() == null) {
            text.field(
                    "Utilization",
                    entry.attempts().isEmpty() ? "none: the job never ran" : "unknown: no measurement covers this job");
        } else {
            text.field(
                    "Utilization",
                    utilization(job.utilization(), job.basis()) + "; " + Text.number(job.gpuHoursWasted())
                            + " GPU-hours unused"
                            + (job.flagged() ? "; flagged, as below " + Text.percent(report.threshold()) : ""));
        }
        text.field(
                "Idle GPUs",
                job.idleGpus() == null
                        ? ""
                        : job.idleGpus() + " of " + job.measuredGpus() + " measured did no work"
                                + (requireNonNullElse(job.inferredIdleGpus(), 0) == 0
                                        ? ""
                                        : " (" + job.inferredIdleGpus() + " only inferred to be its own)"));
        text.field(
                "Video",
                requireNonNullElse(job.videoGpus(), 0) == 0
                        ? ""
                        : "the encoder or decoder worked on "
                                + Text.count(requireNonNullElse(job.videoGpus(), 0), "GPU")
                                + ", which utilization does not show");
        text.field("Longest idle", job.longestIdleSeconds() == null ? "" : Text.duration(job.longestIdleSeconds()));
        text.field("Memory", job.memoryShare() == null ? "" : Text.percent(job.memoryShare()) + " at its peak");
        text.field(
                "Samples",
                job.sampleCoverage() == null ? "" : Text.percent(job.sampleCoverage()) + " of those expected");
        text.field("Finding", job.pattern() == null ? "" : VerdictWords.finding(job.pattern()));
        text.field("Advice", (entry.change() + " " + VerdictWords.saving(job)).strip());
        text.field("In the script", requireNonNullElse(entry.scriptLine(), ""));
        return text.toString();
    }

    private static String utilization(double utilization, @Nullable Basis basis) {
        return ReportWords.qualifier(basis) + Text.percent(utilization);
    }

    private static String attempt(JobReport.AttemptFigures attempt) {
        String use = attempt.utilization() == null || attempt.inputPath() == null
                ? "unmeasured"
                : utilization(attempt.utilization(), attempt.basis()) + " used, from "
                        + attempt.inputPath().label();
        return (attempt.startTime() == null ? "" : attempt.startTime() + ", ") + Text.gpus(attempt.gpus()) + ", "
                + Text.duration(attempt.runSeconds()) + ", " + attempt.state() + ", " + use;
    }
}
