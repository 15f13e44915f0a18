package dev.headroom.analysis.efficiency;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.result.Basis;
import dev.headroom.result.JobScore;
import java.util.Optional;

/** How a job left its GPUs unused, which decides the remedy. */
public enum UsePattern {
    NEVER_USED(
            "The GPUs did next to no work.",
            "Run this work without a GPU. If it was meant to use one, check that the program finds it."),
    ABANDONED(
            "The GPUs did some work, and sat idle for one long stretch.",
            "End the job when its GPU work is done, or give it an idle timeout. Run any long stage that needs no GPU as a job of its own."),
    SOME_GPUS_UNUSED(
            "Some of the GPUs did no work at all.",
            "Request only the GPUs that work. If it was meant to use them all, check how it is launched."),
    UNDERFED("The GPUs worked well below what they can do.", "Profile data loading, batch size and pauses.");

    /** A shorter stretch is a start-up or a checkpoint. */
    private static final double LEAST_STRETCH_SECONDS = 1800;

    private static final double LEAST_STRETCH_SHARE = 0.25;

    /** Less than this is a library that starts, or the edges of the samples. */
    private static final double LEAST_WORK_SECONDS = 120;

    private final String finding;
    private final String remedy;

    UsePattern(String finding, String remedy) {
        this.finding = finding;
        this.remedy = remedy;
    }

    /** One sentence on what was seen. */
    public String finding() {
        return finding;
    }

    /** The change to make comes first. */
    public String remedy() {
        return remedy;
    }

    /** Nothing for a job that is unmeasured, has too few samples, ends outside the window or used its GPUs well. */
    public static Optional<UsePattern> of(JobScore job, AceSettings rules) {
        Double utilization = job.utilization();
        if (!job.counted()
                || utilization == null
                || job.basis() == Basis.ASSUMED
                || rules.rightsizing().tooFewSamples(job.sampleCoverage())) {
            return Optional.empty();
        }
        if (abandoned(job)) {
            return Optional.of(ABANDONED);
        }
        int measured = requireNonNullElse(job.measuredGpus(), 0);
        int working = measured - requireNonNullElse(job.idleGpus(), 0);
        boolean video = requireNonNullElse(job.videoGpus(), 0) > 0;
        // One busy GPU among many makes a mean near zero.
        if (working > 0
                && working < measured
                && (video || !Numbers.below(utilization * measured / working, rules.nearZeroThreshold()))) {
            return Optional.of(SOME_GPUS_UNUSED);
        }
        if (job.nearZero()) {
            return Optional.of(NEVER_USED);
        }
        // Utilization does not show how well the video engines are fed.
        return job.flagged() && !video ? Optional.of(UNDERFED) : Optional.empty();
    }

    /** There was work, and one stretch without any holds most of the unused time. */
    public static boolean abandoned(JobScore job) {
        double utilization = requireNonNullElse(job.utilization(), 0.0);
        double stretch = requireNonNullElse(job.longestIdleSeconds(), 0.0);
        double run = job.runSeconds();
        return stretch >= LEAST_STRETCH_SECONDS
                && stretch >= run * Math.max(LEAST_STRETCH_SHARE, (1 - utilization) / 2)
                && run - stretch > LEAST_WORK_SECONDS
                && utilization * job.requestedGpus() * run > LEAST_WORK_SECONDS;
    }
}
