package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.advice.SchedulerKind;
import dev.headroom.analysis.advice.VerdictWords;
import dev.headroom.analysis.efficiency.AceSettings;
import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.result.AceResult;
import dev.headroom.result.Basis;
import dev.headroom.result.UsePattern;
import java.util.Locale;

/** Puts a finding into words, in the terms of the cluster's scheduler. */
record AdviceWording(SchedulerKind scheduler, AceResult ace, AceSettings rules) {
    private static final int LONGEST_NAME = 48;

    static String shown(String name) {
        return Text.printable(Text.shorten(name, LONGEST_NAME));
    }

    String title(Finding finding) {
        String name = shown(finding.subject().name());
        String subject = switch (finding.subject().type()) {
            case "job_name" ->
                finding.subject().user().isEmpty()
                        ? name
                        : shown(finding.subject().user()) + "'s " + name;
            case "job" -> "job " + name;
            default ->
                name.startsWith(finding.subject().type() + "-")
                        ? name
                        : finding.subject().type() + " " + name;
        };
        return switch (finding.kind()) {
            case RELEASE_IDLE ->
                finding.pattern() == UsePattern.ABANDONED
                        ? "End " + subject + " when its GPU work is done"
                        : "Release the idle GPUs of " + subject;
            case STAGE_FIRST -> "Stage the data of " + subject + " before it takes GPUs";
            case FEWER_GPUS -> "Give " + subject + " fewer GPUs";
            case SHARE_GPUS -> "Share GPUs among the pods of " + subject;
            case FEED_GPUS -> "Keep the GPUs of " + subject + " busier";
            case FAILED_RUNS -> "Find why long runs of " + subject + " fail";
            case EARLY_FAILURES -> "Catch the early failures of " + subject;
            case TIME_LIMITS -> "Shorten the time limit of " + subject;
            default -> throw notOnJobs(finding);
        };
    }

    String evidence(Finding finding) {
        String jobs = Text.count(finding.jobs(), "job");
        String hours = Text.amount(finding.gpuHours()) + " GPU-hours";
        String held = jobs + " held " + hours + " and used " + (ace.utilizationBasis() == Basis.PEAK ? "at most " : "")
                + Text.percent(requireNonNullElse(finding.utilization(), 0.0))
                + (Numbers.below(finding.most().requested(), finding.most().allocated()) ? " of those measured" : "");
        return switch (finding.kind()) {
            case RELEASE_IDLE, STAGE_FIRST -> held + ". " + VerdictWords.finding(requireNonNull(finding.pattern()));
            case SHARE_GPUS, FEED_GPUS -> held + ".";
            case FEWER_GPUS -> held + (finding.firm().allocated() > 0 ? "; some of the GPUs did no work at all." : ".");
            case FAILED_RUNS -> jobs + " failed after holding " + hours + ".";
            case EARLY_FAILURES ->
                jobs + " failed within " + Text.number(rules.earlyFailSeconds() / 60) + " minutes of starting, after "
                        + hours + ".";
            case TIME_LIMITS ->
                jobs + " asked for more time than any run needed; most of the excess is in limits of "
                        + Text.duration(finding.from()) + ".";
            default -> throw notOnJobs(finding);
        };
    }

    String advice(Finding finding) {
        String target = Text.number(Numbers.tidy(100 * rules.rightsizing().targetUtilization())) + "%";
        return switch (finding.kind()) {
            case RELEASE_IDLE, STAGE_FIRST -> VerdictWords.remedy(requireNonNull(finding.pattern()));
            case FEWER_GPUS ->
                (finding.jobs() > 1 ? "Request what each job is advised, typically " : "Request ")
                        + Text.gpus(finding.to())
                        + option(" (--gpus=%d)", " (nvidia.com/gpu, over all its pods)", (long) finding.to())
                        + " instead of " + Text.number(finding.from())
                        + (finding.jobs() > 1 ? ". The per-job table has each figure." : ".")
                        + (finding.allFirm() ? "" : " Where every GPU does some work, the job may then run longer.");
            case SHARE_GPUS ->
                "Put " + Math.round(1 / finding.to())
                        + " pods on each GPU, with MIG or time-slicing, if their memory fits.";
            case FEED_GPUS ->
                VerdictWords.remedy(requireNonNullElse(finding.pattern(), UsePattern.UNDERFED))
                        + (scheduler == SchedulerKind.SLURM && finding.to() > 1
                                ? " All its GPUs work throughout, so srun --gpu-bind=closest may help too."
                                : "")
                        + " The gain is the same work at " + target + " utilization.";
            case FAILED_RUNS -> "Read the logs, and save checkpoints. The gain counts all of these hours as lost.";
            case EARLY_FAILURES -> "Check paths, images and arguments in a short test run before asking for GPUs.";
            case TIME_LIMITS ->
                "A limit of " + Text.duration(finding.to())
                        + option(" (--time=%d)", " (activeDeadlineSeconds)", Math.round(finding.to() / 60))
                        + " would have stopped none of its runs, and lets the scheduler fit them into gaps.";
            default -> throw notOnJobs(finding);
        };
    }

    private String option(String slurm, String kubernetes, long value) {
        return switch (scheduler) {
            case SLURM -> String.format(Locale.ROOT, slurm, value);
            case KUBERNETES -> kubernetes;
            case OTHER -> "";
        };
    }

    private static IllegalArgumentException notOnJobs(Finding finding) {
        return new IllegalArgumentException(finding.kind() + " is no change to jobs");
    }
}
