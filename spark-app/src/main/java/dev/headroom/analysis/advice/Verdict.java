package dev.headroom.analysis.advice;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.model.Idleness;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Measurement;
import dev.headroom.model.Run;
import dev.headroom.result.Action;
import dev.headroom.result.Advice;
import dev.headroom.result.Basis;
import dev.headroom.result.UsePattern;
import org.jspecify.annotations.Nullable;

/**
 * What a job should change, and what would be left of each of its attempts.
 *
 * @param remedy null where there is nothing to gain, or too little evidence
 * @param advice on the number of GPUs
 * @param oversized whether its mean use would fit on fewer GPUs, whatever the remedy
 * @param gpuShare of its GPUs that the remedy keeps, and {@code firmGpuShare} that its firm part keeps
 */
public record Verdict(
        @Nullable UsePattern pattern,
        Action.@Nullable Kind remedy,
        @Nullable Advice advice,
        @Nullable Integer advisedGpus,
        boolean oversized,
        double gpuShare,
        double firmGpuShare,
        double targetUtilization) {
    public static final Verdict NONE = new Verdict(null, null, null, null, false, 1, 1, 1);

    /** The shares of an attempt's GPUs and of its time that remain. The work stays the same. */
    public record Kept(double gpus, double time) {
        public double hours() {
            return gpus * time;
        }
    }

    /** Returns what remains of an attempt with all of the remedy, or with only its firm part. */
    public Kept kept(Run run, Measurement use, boolean firmOnly) {
        double share = firmOnly ? firmGpuShare : gpuShare;
        if (firmOnly || share < 1) {
            return new Kept(share == 0 ? 0 : Math.max(share, use.utilization()), 1);
        }
        if (remedy == Action.Kind.FEED_GPUS) {
            return new Kept(1, Math.min(1, use.utilization() / targetUtilization));
        }
        Idleness idleness = use.idleness();
        double idle = pattern == UsePattern.STAGE_FIRST && idleness != null
                ? idleness.beforeWorkSeconds()
                : requireNonNullElse(use.longestIdleSeconds(), 0.0);
        return new Kept(1, idle == 0 ? 1 : Math.max(use.utilization(), 1 - idle / run.seconds()));
    }

    /** Returns the GPU-hours in the window that the remedy, or its firm part, saves. Null without a remedy. */
    public @Nullable Double saving(Job job, Basis basis, JobSelection window, boolean firmOnly) {
        if (remedy == null) {
            return null;
        }
        double hours = 0;
        for (Run run : job.runs()) {
            Measurement use = run.measurement(basis);
            if (use != null) {
                hours += run.gpuHours()
                        * window.share(run)
                        * (1 - kept(run, use, firmOnly).hours());
            }
        }
        return Numbers.tidy(hours);
    }
}
