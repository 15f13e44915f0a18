package dev.headroom.report;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Text;
import dev.headroom.result.Basis;
import dev.headroom.result.JobReport;
import dev.headroom.result.JobScore;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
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
        Map<String, String> lines = new LinkedHashMap<>();
        lines.put(
                "Owner",
                Stream.of(job.user(), job.account(), job.partition())
                        .filter(Objects::nonNull)
                        .collect(Collectors.joining(", ")));
        lines.put(
                "Allocated",
                Text.number(job.requestedGpus()) + " GPUs for " + Text.duration(job.runSeconds())
                        + (job.limitSeconds() == null ? "" : " of a limit of " + Text.duration(job.limitSeconds()))
                        + ": "
                        + Text.number(job.gpuHoursAllocated()) + " GPU-hours");
        for (int i = 0; i < entry.attempts().size(); i++) {
            lines.put("Attempt " + (i + 1), attempt(entry.attempts().get(i)));
        }
        if (job.utilization() == null || job.gpuHoursWasted() == null) {
            lines.put(
                    "Utilization",
                    entry.attempts().isEmpty() ? "none: the job never ran" : "unknown: no measurement covers this job");
        } else {
            lines.put(
                    "Utilization",
                    utilization(job.utilization(), job.basis()) + "; " + Text.number(job.gpuHoursWasted())
                            + " GPU-hours unused"
                            + (job.flagged() ? "; flagged, as below " + Text.percent(report.threshold()) : ""));
        }
        lines.put(
                "Idle GPUs",
                job.idleGpus() == null ? "" : job.idleGpus() + " of " + job.measuredGpus() + " measured did no work");
        lines.put("Longest idle", job.longestIdleSeconds() == null ? "" : Text.duration(job.longestIdleSeconds()));
        lines.put("Memory", job.memoryShare() == null ? "" : Text.percent(job.memoryShare()) + " at its peak");
        lines.put(
                "Samples",
                job.sampleCoverage() == null ? "" : Text.percent(job.sampleCoverage()) + " of those expected");
        lines.put("Advice", advice(job));
        String title = "Job " + job.jobId() + (job.jobName() == null ? "" : " (" + job.jobName() + ")") + " on cluster "
                + job.cluster() + ": " + job.state() + (report.synthetic() ? " (synthetic data)" : "");
        return Text.printable(title) + "\n\n"
                + lines.entrySet().stream()
                        .filter(line -> !line.getValue().isEmpty())
                        .map(line -> String.format(
                                Locale.ROOT, "  %-15s %s%n", line.getKey(), Text.printable(line.getValue())))
                        .collect(Collectors.joining());
    }

    private static String utilization(double utilization, @Nullable Basis basis) {
        return (basis == Basis.PEAK ? "at most " : basis == Basis.ASSUMED ? "assumed " : "")
                + Text.percent(utilization);
    }

    private static String attempt(JobReport.AttemptFigures attempt) {
        String use = attempt.utilization() == null || attempt.inputPath() == null
                ? "unmeasured"
                : utilization(attempt.utilization(), attempt.basis()) + " used, from "
                        + attempt.inputPath().label();
        return (attempt.startTime() == null ? "" : attempt.startTime() + ", ") + Text.number(attempt.gpus()) + " GPUs, "
                + Text.duration(attempt.runSeconds()) + ", " + attempt.state() + ", " + use;
    }

    private static String advice(JobScore job) {
        if (job.advice() == null) {
            return job.flagged() ? "it cannot ask for fewer GPUs; feed them faster, or share them" : "";
        }
        String request = "request " + Text.count(requireNonNullElse(job.advisedGpus(), 0), "GPU");
        String saving = Text.number(requireNonNullElse(job.savingGpuHours(), 0.0)) + " GPU-hours";
        return switch (job.advice()) {
            case FIRM -> request + ", which saves " + saving + ": the others did no work";
            case UPPER_BOUND ->
                request + ", which saves at most " + saving
                        + "; it may then run longer, so try feeding the GPUs faster first";
            case WITHHELD_MEMORY_HIGH -> "keep the GPUs: the job fills most of their memory";
            case WITHHELD_MEMORY_WOULD_NOT_FIT -> "keep the GPUs: its memory would not fit on fewer";
            case WITHHELD_USUALLY_RUNS_WELL -> "look at this run: jobs of this name usually run well";
        };
    }
}
