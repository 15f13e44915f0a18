package dev.headroom.analysis.advice;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.result.Action;
import dev.headroom.result.Advice;
import dev.headroom.result.JobScore;
import dev.headroom.result.UsePattern;
import org.jspecify.annotations.Nullable;

/** Puts a job's verdict into words, for the terminal, the pages and the notices. */
public final class VerdictWords {
    private VerdictWords() {}

    /** Returns one sentence on what was seen. */
    public static String finding(UsePattern pattern) {
        return switch (pattern) {
            case NEVER_USED -> "The GPUs did next to no work.";
            case ABANDONED -> "The GPUs did some work, and then sat idle for one long stretch.";
            case STAGE_FIRST -> "The GPUs sat idle for a long time before their first work.";
            case SOME_GPUS_UNUSED -> "Some of the GPUs did no work at all.";
            case UNDERFED -> "The GPUs worked well below what they can do.";
        };
    }

    /** Returns the change to make, and then what to check. */
    public static String remedy(UsePattern pattern) {
        return switch (pattern) {
            case NEVER_USED ->
                "Run this work without a GPU. If it was meant to use one, check that the program finds it.";
            case ABANDONED ->
                "End the job when its GPU work is done. Run any long stage that needs no GPU as a job of its own.";
            case STAGE_FIRST ->
                "Stage the data in a job without GPUs, and start the GPU job after it. An idle timeout would end this job before any work.";
            case SOME_GPUS_UNUSED -> "Check how it is launched, since some of its GPUs did no work.";
            case UNDERFED -> "Profile data loading, batch size and pauses.";
        };
    }

    /** Returns the one change for a job, or why there is none. Empty for a job that needs none. */
    public static String change(JobScore job) {
        String request = "Request " + Text.count(requireNonNullElse(job.advisedGpus(), 0), "GPU");
        if (job.remedy() == Action.Kind.FEWER_GPUS) {
            return request
                    + (job.advice() == Advice.FIRM ? ", since the others did no work." : ". It may then run longer.");
        }
        if (job.remedy() == Action.Kind.SHARE_GPUS) {
            return "Request part of a GPU, with MIG or time-slicing.";
        }
        String remedy = job.remedy() == null ? "" : remedy(requireNonNullElse(job.pattern(), UsePattern.UNDERFED));
        if (job.advice() == null || job.remedy() == Action.Kind.RELEASE_IDLE) {
            return remedy;
        }
        String size = switch (job.advice()) {
            case FIRM, UPPER_BOUND ->
                "Failing that, request " + Text.count(requireNonNullElse(job.advisedGpus(), 0), "GPU")
                        + "; it may then run longer.";
            case WITHHELD_MEMORY_HIGH -> "Keep the GPUs: the job fills most of their memory.";
            case WITHHELD_MEMORY_WOULD_NOT_FIT -> "Keep the GPUs: its memory would not fit on fewer.";
            case WITHHELD_FEW_SAMPLES -> "None: too little of the run has samples.";
            case WITHHELD_USUALLY_RUNS_WELL -> "Look at this run: its workload usually runs well.";
        };
        return (remedy + " " + size).strip();
    }

    /** Returns a sentence on what the change saves. Empty where it saves nothing. */
    public static String saving(JobScore job) {
        double most = requireNonNullElse(job.savingGpuHours(), 0.0);
        double firm = requireNonNullElse(job.firmSavingGpuHours(), 0.0);
        if (most == 0) {
            return "";
        }
        return Numbers.below(firm, most)
                ? "That saves at most " + Text.number(most) + " GPU-hours"
                        + (firm > 0 ? ", of which " + Text.number(firm) + " are firm." : ".")
                : "That saves " + Text.number(most) + " GPU-hours.";
    }

    /** Returns the line to put in the job's script or manifest, where one line makes the change. */
    public static @Nullable String scriptLine(JobScore job, SchedulerKind scheduler) {
        Integer gpus = job.remedy() == Action.Kind.FEED_GPUS ? null : job.advisedGpus();
        if (scheduler == SchedulerKind.KUBERNETES) {
            return gpus == null ? null : "nvidia.com/gpu: " + gpus + (gpus > 1 ? "  # over all its pods" : "");
        }
        if (scheduler != SchedulerKind.SLURM) {
            return null;
        }
        if (gpus != null) {
            return gpus == 0
                    ? "#SBATCH --gres=none  # in place of the request for GPUs"
                    : "#SBATCH --gpus=" + gpus + "  # in place of the request for GPUs";
        }
        return job.remedy() == Action.Kind.STAGE_FIRST
                ? "sbatch --dependency=afterok:$(sbatch --parsable stage.sh) compute.sh"
                : null;
    }
}
