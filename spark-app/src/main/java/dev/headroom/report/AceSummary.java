package dev.headroom.report;

import static java.util.Objects.requireNonNull;

import dev.headroom.analysis.advice.Adviser;
import dev.headroom.core.Text;
import dev.headroom.result.AceResult;
import dev.headroom.result.Advice;
import dev.headroom.result.Basis;
import dev.headroom.result.DataPeriod;
import dev.headroom.result.GroupFigures;
import dev.headroom.result.InputPath;
import dev.headroom.result.Reconciliation;
import java.util.List;

/** An efficiency result as an operator reads it in ten seconds. */
public final class AceSummary {
    private static final int WASTERS_SHOWN = 5;
    private static final int ADVICE_SHOWN = 3;
    private static final int NAME_WIDTH = 32;

    private final AceResult result;
    private final Terminal text = new Terminal();
    private final String atMost;

    private AceSummary(AceResult result) {
        this.result = result;
        atMost = ReportWords.qualifier(result.utilizationBasis());
    }

    public static String of(AceResult result) {
        AceSummary summary = new AceSummary(result);
        summary.headline();
        summary.waste();
        summary.advice();
        summary.wasters("job_name", "job name");
        summary.wasters("user", "user");
        return summary.text.toString();
    }

    private void headline() {
        Double score = result.gpuEfficiencyScore();
        text.line(
                        "GPU efficiency%s: %s",
                        Terminal.synthetic(result.synthetic()),
                        score == null
                                ? "no score"
                                : atMost + ReportWords.score(score) + ", "
                                        + requireNonNull(result.scoreBand()).label()
                                        + ReportWords.sampled(result.sampleCoverage()))
                .line("");
        text.field("Period", DataPeriod.describe(result.period()));
        text.field(
                "GPU jobs",
                Text.number((double) result.jobsSubmitted()) + " submitted, "
                        + Text.number((double) result.jobsAnalyzed()) + " scored, "
                        + Text.number((double) result.jobsUnmeasured()) + " ran unmeasured");
        text.field("Allocated", Text.number(result.gpuHoursAllocated()) + " GPU-hours" + coverage());
        if (result.gpuEfficiencyRate() != null) {
            text.field(
                    "Used",
                    atMost + Text.number(result.gpuHoursUsed()) + " of " + Text.number(result.gpuHoursRequested())
                            + " GPU-hours (" + Text.percent(result.gpuEfficiencyRate()) + ")");
        }
        Reconciliation work = result.reconciliation();
        if (work != null) {
            text.field(
                    "Work seen",
                    Text.number(work.gpuHoursSeen()) + " GPU-hours in the telemetry:  "
                            + Text.number(work.gpuHoursAttributed()) + " attributed to jobs, "
                            + Text.number(work.gpuHoursNotAttributed()) + " not");
        }
        if (result.flaggedJobsPct() != null) {
            text.field(
                    "Flagged",
                    ReportWords.wasteQualifier(result.utilizationBasis()) + Text.count(result.flaggedJobsCount(), "job")
                            + " (" + Text.percent(result.flaggedJobsPct()) + ") below "
                            + ReportWords.plainPercent(result.threshold()) + " utilization");
        }
        if (result.jobFailureRate() != null && result.jobCancelRate() != null && result.jobTimeoutRate() != null) {
            text.field(
                    "Outcomes",
                    Text.percent(result.jobFailureRate()) + " failed, " + Text.percent(result.jobCancelRate())
                            + " cancelled, " + Text.percent(result.jobTimeoutRate()) + " timed out");
        }
    }

    private String coverage() {
        Double coverage = result.measurementCoverage();
        if (coverage == null || result.utilizationBasis() == null || result.inputPath() == null) {
            return coverage == null ? "" : ", none measured";
        }
        // A job table shares the input path of sacct, but is none of Slurm's.
        String origin = result.inputPath() == InputPath.SACCT
                ? "the job records"
                : result.inputPath().label();
        return ", " + ReportWords.share(coverage) + " measured ("
                + result.utilizationBasis().label() + ", from "
                + origin + ")";
    }

    private void waste() {
        AceResult.Waste waste = result.waste();
        if (waste.idleJobs().jobs()
                        + waste.tooManyGpus().jobs()
                        + waste.paddedLimits().jobs()
                > 0) {
            text.line("\nWaste");
        }
        pattern("Idle jobs", waste.idleJobs(), "", " unused");
        pattern(
                "Too many GPUs",
                waste.tooManyGpus(),
                "up to ",
                " to save, " + (waste.firmGpuHours() > 0 ? Text.number(waste.firmGpuHours()) : "none")
                        + " of them firm");
        pattern("Padded limits", waste.paddedLimits(), "", " asked for, never held");
    }

    private void pattern(String label, AceResult.Pattern pattern, String before, String after) {
        if (pattern.jobs() > 0 && pattern.gpuHours() != null) {
            text.field(
                    label,
                    Text.count(pattern.jobs(), "job") + ", " + before + Text.number(pattern.gpuHours()) + " GPU-hours"
                            + after);
        }
    }

    private void advice() {
        if (!result.topRightsizing().isEmpty()) {
            text.line("\nAsk for fewer GPUs");
        }
        result.topRightsizing().stream()
                .limit(ADVICE_SHOWN)
                .forEach(job -> text.field(
                        "Job " + Text.shorten(job.jobId(), NAME_WIDTH),
                        "used " + atMost + Text.number(requireNonNull(job.usedGpus())) + " of "
                                + Text.number(job.requestedGpus()) + ": request "
                                + (requireNonNull(job.advisedGpus()) == 0 ? "none" : job.advisedGpus()) + " to save "
                                + (job.advice() == Advice.FIRM ? "" : "up to ")
                                + Text.number(Adviser.resizeSaving(job)) + " GPU-hours"));
    }

    private void wasters(String dimension, String title) {
        List<GroupFigures> groups = result.topWasters().getOrDefault(dimension, List.of());
        if (groups.isEmpty() || result.utilizationBasis() == Basis.ASSUMED) {
            return;
        }
        String row = "%-" + (NAME_WIDTH + 2) + "s %14s %8s %8s %15s";
        text.line("\n" + row, "Most waste by " + title, "GPU-hours lost", "used", "scored", "to save, up to");
        groups.stream()
                .limit(WASTERS_SHOWN)
                .forEach(group -> text.line(
                        row,
                        "  " + Text.shorten(group.name(), NAME_WIDTH),
                        Text.number(group.gpuHoursWasted()),
                        Text.percent(requireNonNull(group.gpuEfficiencyRate())),
                        Text.number((double) group.jobsAnalyzed()),
                        Text.number(group.savingGpuHours())));
    }
}
