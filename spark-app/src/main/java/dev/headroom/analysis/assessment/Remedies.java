package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.advice.Verdict;
import dev.headroom.analysis.efficiency.ScoredJob;
import dev.headroom.analysis.efficiency.Scorer;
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
import dev.headroom.result.UsePattern;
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
 *
 * @param namespaces the accounts that have a quota
 */
record Remedies(Scorer scorer, Meter meter, Fleet fleet, Set<String> namespaces) implements Serializable {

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
            Verdict verdict = real.verdict();
            if (verdict.remedy() != null) {
                trials.add(new Trial(
                        verdict.remedy(),
                        verdict.pattern(),
                        advisedGpus(score, verdict),
                        verdict.firmGpuShare() == 1 ? before : following(job, verdict, true),
                        following(job, verdict, false)));
            }
        }
        return new Tried(job, before, trials);
    }

    private static double advisedGpus(JobScore score, Verdict verdict) {
        if (verdict.remedy() == Action.Kind.FEED_GPUS) {
            boolean steady = requireNonNullElse(score.idleGpus(), -1) == 0
                    && requireNonNullElse(score.longestIdleSeconds(), 0.0) < PAUSE_SHARE * score.runSeconds();
            return steady ? score.requestedGpus() : 0;
        }
        return verdict.remedy() == Action.Kind.SHARE_GPUS
                ? verdict.gpuShare()
                : requireNonNullElse(verdict.advisedGpus(), 0);
    }

    private Scored following(Job job, Verdict verdict, boolean firmOnly) {
        return changed(job, run -> {
            Verdict.Kept kept = verdict.kept(run, measurement(run), firmOnly);
            return kept.hours() == 0 ? Optional.empty() : Optional.of(compressed(job, run, kept.gpus(), kept.time()));
        });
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
        Measurement after = Measurement.reported(
                        measurement(run).inputPath(), basis, measurement(run).utilization() / kept)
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
