package dev.headroom.analysis.advice;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.result.Action;
import dev.headroom.result.Advice;
import dev.headroom.result.Basis;
import dev.headroom.result.JobScore;
import dev.headroom.result.UsePattern;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a job its pattern and its remedy. The per-job table, the report, the notices and the what-ifs all follow it.
 *
 * @param sharesGpus whether a job can ask for part of a GPU
 */
public record Adviser(Rightsizing rightsizing, double threshold, double nearZeroThreshold, boolean sharesGpus)
        implements Serializable {
    /** A shorter stretch is a start-up or a checkpoint. */
    private static final double LEAST_STRETCH_SECONDS = 1800;

    private static final double LEAST_STRETCH_SHARE = 0.25;

    private static final List<Double> GPU_SHARES = List.of(0.25, 0.5);

    /** Returns the GPU-hours that a job's advised number of GPUs could save, which may not be its remedy. */
    public static double resizeSaving(JobScore job) {
        Integer advised = job.advisedGpus();
        return advised == null ? 0 : job.gpuHoursRequested() * (1 - advised / job.requestedGpus());
    }

    public Verdict advise(JobUse use, double runSeconds, boolean usuallyRunsWell) {
        boolean flagged = Numbers.below(use.utilization(), threshold);
        Rightsizing.Size size = rightsizing.advise(use, flagged, usuallyRunsWell);
        if (rightsizing.tooFewSamples(use.sampleCoverage())) {
            return verdict(null, null, size, size, 1, 1);
        }
        UsePattern pattern = pattern(use, runSeconds, flagged, size.firmGpus() > 0);
        if (pattern == UsePattern.NEVER_USED) {
            double idle = Math.min(use.gpus(), rightsizing.surelyIdleGpus(use));
            boolean firm = !Numbers.below(idle, use.gpus());
            Rightsizing.Size none = new Rightsizing.Size(firm ? Advice.FIRM : Advice.UPPER_BOUND, 0, idle);
            return verdict(pattern, Action.Kind.RELEASE_IDLE, none, size, 0, firm ? 0 : 1 - idle / use.gpus());
        }
        if (pattern == UsePattern.ABANDONED || pattern == UsePattern.STAGE_FIRST) {
            // The GPUs are needed while they work, and the stretch may hold work of another kind, so nothing is firm.
            Action.Kind remedy = pattern == UsePattern.ABANDONED ? Action.Kind.RELEASE_IDLE : Action.Kind.STAGE_FIRST;
            return verdict(pattern, remedy, Rightsizing.Size.AS_IT_IS, size, 1, 1);
        }
        // A peak hides how much shorter the job could be. So does work on the video engines.
        boolean improvable = use.basis() == Basis.MEAN
                && !use.video()
                && Numbers.below(use.utilization(), rightsizing.targetUtilization());
        boolean allWork = requireNonNullElse(use.idleGpus(), -1) == 0;
        Integer advised = size.gpus();
        if (advised != null && !(allWork && improvable)) {
            return verdict(
                    pattern,
                    Action.Kind.FEWER_GPUS,
                    size,
                    size,
                    advised / use.gpus(),
                    1 - size.firmGpus() / use.gpus());
        }
        double share = flagged ? shareOfOneGpu(use) : 1;
        Action.Kind remedy = share < 1 ? Action.Kind.SHARE_GPUS : improvable ? Action.Kind.FEED_GPUS : null;
        return verdict(pattern, remedy, size, size, share, 1);
    }

    private Verdict verdict(
            @Nullable UsePattern pattern,
            Action.@Nullable Kind remedy,
            Rightsizing.Size advised,
            Rightsizing.Size byUse,
            double gpuShare,
            double firmGpuShare) {
        return new Verdict(
                pattern,
                remedy,
                advised.advice(),
                advised.gpus(),
                /* oversized= */ byUse.gpus() != null,
                gpuShare,
                firmGpuShare,
                rightsizing.targetUtilization());
    }

    /** A firm saving on unused GPUs comes before a possible one on an idle stretch. */
    private @Nullable UsePattern pattern(JobUse use, double runSeconds, boolean flagged, boolean firmlyFewer) {
        if (!firmlyFewer && hasLongStretch(use, runSeconds)) {
            return use.stagesFirst() ? UsePattern.STAGE_FIRST : UsePattern.ABANDONED;
        }
        int measured = requireNonNullElse(use.measuredGpus(), 0);
        int working = measured - requireNonNullElse(use.idleGpus(), 0);
        // One busy GPU among many makes a mean near zero.
        if (working > 0
                && working < measured
                && (use.video()
                        || hasLongStretch(use, runSeconds)
                        || !Numbers.below(use.utilization() * measured / working, nearZeroThreshold))) {
            return UsePattern.SOME_GPUS_UNUSED;
        }
        // Utilization does not show how well the video engines are fed.
        if (use.video()) {
            return null;
        }
        if (Numbers.below(use.utilization(), nearZeroThreshold)) {
            return UsePattern.NEVER_USED;
        }
        return flagged ? UsePattern.UNDERFED : null;
    }

    /** Whether there was work, and one stretch without any holds most of the unused time. */
    private static boolean hasLongStretch(JobUse use, double runSeconds) {
        double stretch = requireNonNullElse(use.longestIdleSeconds(), 0.0);
        return stretch >= LEAST_STRETCH_SECONDS
                && stretch >= runSeconds * Math.max(LEAST_STRETCH_SHARE, (1 - use.utilization()) / 2)
                && runSeconds - stretch > IdleStretches.LEAST_WORK_SECONDS
                && use.utilization() * use.gpus() * runSeconds > IdleStretches.LEAST_WORK_SECONDS;
    }

    /** Returns the least part of a GPU that holds a one-GPU job's work and memory, or 1. */
    private double shareOfOneGpu(JobUse use) {
        if (sharesGpus && !use.video() && use.gpus() == 1) {
            for (double part : GPU_SHARES) {
                if (!Numbers.below(part * rightsizing.targetUtilization(), use.utilization())
                        && !Numbers.below(
                                part * rightsizing.memoryLimit(), requireNonNullElse(use.memoryShare(), 0.0))) {
                    return part;
                }
            }
        }
        return 1;
    }
}
