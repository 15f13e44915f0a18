package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.efficiency.Rightsizing;
import dev.headroom.analysis.efficiency.ScoredJob;
import dev.headroom.analysis.efficiency.Scorer;
import dev.headroom.analysis.efficiency.UsePattern;
import dev.headroom.analysis.energy.Meter;
import dev.headroom.analysis.energy.PowerModel;
import dev.headroom.core.Numbers;
import dev.headroom.fleet.Fleet;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Measurement;
import dev.headroom.model.Run;
import dev.headroom.result.Action;
import dev.headroom.result.Basis;
import dev.headroom.result.JobScore;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the job that each piece of advice would have given, and scores it beside the real one.
 *
 * @param kubernetes whether a job can ask for part of a GPU
 * @param namespaces the accounts that have a quota
 */
record Remedies(Scorer scorer, Meter meter, Fleet fleet, boolean kubernetes, Set<String> namespaces)
        implements Serializable {
    private static final List<Double> GPU_SHARES = List.of(0.25, 0.5);
    /** A job that stops for this share of its time does not work throughout. */
    private static final double PAUSE_SHARE = 0.1;

    /** A job's figures. One that no longer runs has none. */
    record Scored(
            @Nullable JobScore score,
            @Nullable Double kwh,
            @Nullable Double perGpuHour,
            boolean underQuota) {
        private static final Scored GONE = new Scored(null, null, null, false);
    }

    /**
     * One job under one change: with all of the change, and with its firm part.
     *
     * @param advisedGpus for feeding, the GPUs that were each seen to work throughout; 0 where that is unknown
     */
    record Trial(Action.Kind kind, @Nullable UsePattern pattern, double advisedGpus, Scored firm, Scored most) {}

    /** A job with the changes that apply to it. */
    record Tried(Job job, Scored before, List<Trial> trials) {}

    private Rightsizing rightsizing() {
        return scorer.rules().rightsizing();
    }

    Tried tryOn(ScoredJob real) {
        Job job = real.job();
        JobScore score = real.score();
        Scored before = scored(job, score);
        List<Trial> trials = new ArrayList<>();
        if (score.counted() && job.ran()) {
            if (job.state().failure()) {
                boolean early = Numbers.below(job.runSeconds(), scorer.rules().earlyFailSeconds());
                trials.add(new Trial(
                        early ? Action.Kind.EARLY_FAILURES : Action.Kind.FAILED_RUNS, null, 0, before, Scored.GONE));
            }
            if (score.utilization() != null
                    && score.basis() != Basis.ASSUMED
                    && !rightsizing().tooFewSamples(score.sampleCoverage())) {
                forUtilization(job, before, score, score.utilization()).ifPresent(trials::add);
            }
        }
        return new Tried(job, before, trials);
    }

    private Optional<Trial> forUtilization(Job job, Scored before, JobScore score, double utilization) {
        double target = rightsizing().targetUtilization();
        double gpus = score.requestedGpus();
        int idleGpus = requireNonNullElse(score.idleGpus(), 0);
        int surelyIdle = rightsizing().wellWatched(score.sampleCoverage())
                ? idleGpus - requireNonNullElse(score.inferredIdleGpus(), 0)
                : 0;
        UsePattern pattern = UsePattern.of(score, scorer.rules()).orElse(null);
        if (pattern == UsePattern.NEVER_USED) {
            Scored released = changed(job, run -> Optional.empty());
            boolean allSeenIdle = surelyIdle > 0 && !Numbers.below(surelyIdle, gpus);
            return Optional.of(
                    new Trial(Action.Kind.RELEASE_IDLE, pattern, 0, allSeenIdle ? released : before, released));
        }
        if (pattern == UsePattern.ABANDONED) {
            // Work may have followed the stretch, so none of it is firm.
            return Optional.of(new Trial(Action.Kind.RELEASE_IDLE, pattern, 0, before, withoutIdleStretch(job)));
        }
        boolean allWork = score.idleGpus() != null && idleGpus == 0;
        // A peak hides how much shorter the job could be.
        // So does work on the video engines.
        boolean video = requireNonNullElse(score.videoGpus(), 0) > 0;
        boolean improvable = score.basis() == Basis.MEAN && !video && Numbers.below(utilization, target);
        Optional<Double> share = GPU_SHARES.stream()
                .filter(part -> kubernetes && score.flagged() && !video && gpus == 1)
                .filter(part -> !Numbers.below(part * target, utilization)
                        && !Numbers.below(
                                part * rightsizing().memoryLimit(), requireNonNullElse(score.memoryShare(), 0.0)))
                .findFirst();
        if (score.advisedGpus() != null && !(allWork && improvable)) {
            int advised = score.advisedGpus();
            return Optional.of(new Trial(
                    Action.Kind.FEWER_GPUS,
                    pattern,
                    advised,
                    resized(job, Math.max(advised, gpus - surelyIdle) / gpus),
                    resized(job, advised / gpus)));
        }
        if (share.isPresent()) {
            return Optional.of(
                    new Trial(Action.Kind.SHARE_GPUS, pattern, share.get(), before, resized(job, share.get())));
        }
        boolean steady =
                allWork && requireNonNullElse(score.longestIdleSeconds(), 0.0) < PAUSE_SHARE * score.runSeconds();
        return improvable
                ? Optional.of(new Trial(Action.Kind.FEED_GPUS, pattern, steady ? gpus : 0, before, hastened(job)))
                : Optional.empty();
    }

    /** The same work, with each attempt shorter by its longest idle stretch. */
    private Scored withoutIdleStretch(Job job) {
        return changed(job, run -> {
            double idle = requireNonNullElse(measurement(run).longestIdleSeconds(), 0.0);
            double kept = idle == 0 ? 1 : Math.max(utilization(run), 1 - idle / run.seconds());
            return kept == 0 ? Optional.empty() : Optional.of(compressed(job, run, 1, kept));
        });
    }

    /** The same work in the same time on a share of the GPUs, or on as many as an attempt kept busy. */
    private Scored resized(Job job, double share) {
        return share == 1
                ? scored(job)
                : changed(job, run -> Optional.of(compressed(job, run, Math.max(share, utilization(run)), 1)));
    }

    /** The same work on the same GPUs, finished sooner at the target utilization. */
    private Scored hastened(Job job) {
        return changed(job, run -> {
            double kept = Math.min(1, utilization(run) / rightsizing().targetUtilization());
            return utilization(run) == 0 ? Optional.empty() : Optional.of(compressed(job, run, 1, kept));
        });
    }

    private double utilization(Run run) {
        return measurement(run).utilization();
    }

    private Measurement measurement(Run run) {
        return requireNonNull(run.measurement(requireNonNull(scorer.basis())));
    }

    /** The work keeps its energy; the GPU-hours that go take their idle draw with them. The run keeps its place in the window. */
    private Run compressed(Job job, Run run, double gpuShare, double timeShare) {
        double kept = gpuShare * timeShare;
        PowerModel.Draw draw = meter.model().draw(job.gpuModel(), run);
        Double watts = null;
        if (draw != null) {
            double idle =
                    run.gpus() * meter.model().rating(job.gpuModel()).idleWattsWithin(draw.meanWatts() / run.gpus());
            watts = (draw.meanWatts() - idle * (1 - kept)) / timeShare;
        }
        Basis basis = requireNonNull(scorer.basis());
        Measurement after = Measurement.reported(measurement(run).inputPath(), basis, utilization(run) / kept)
                .withWatts(watts, null)
                .withOverTime(measurement(run).overTime());
        return new Run(
                run.state(),
                run.submitTime(),
                JobSelection.startOf(run),
                JobSelection.endOf(run),
                run.seconds() * timeShare,
                run.gpus() * gpuShare,
                run.cpus(),
                run.nodes(),
                null,
                basis == Basis.MEAN ? after : null,
                basis == Basis.PEAK ? after : null);
    }

    /** Advice rests on measurements, so it leaves the other attempts alone. */
    private Scored changed(Job job, Function<Run, Optional<Run>> change) {
        List<Run> runs = job.runs().stream()
                .flatMap(run -> run.gpus() == 0 || run.measurement(requireNonNull(scorer.basis())) == null
                        ? Stream.of(run)
                        : change.apply(run).stream())
                .toList();
        return scored(job.withRuns(runs));
    }

    private Scored scored(Job job) {
        return scored(job, scorer.score(job));
    }

    private Scored scored(Job job, JobScore score) {
        return new Scored(
                score,
                meter.of(job).kwh(),
                fleet.perGpuHour(job),
                job.account() != null && namespaces.contains(job.account()));
    }
}
