package dev.headroom.analysis.efficiency;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.advice.Adviser;
import dev.headroom.analysis.advice.JobUse;
import dev.headroom.core.Numbers;
import dev.headroom.core.Sums;
import dev.headroom.core.TopList;
import dev.headroom.distributed.Summary;
import dev.headroom.model.Job;
import dev.headroom.model.JobState;
import dev.headroom.model.Run;
import dev.headroom.result.Basis;
import dev.headroom.result.JobScore;
import dev.headroom.store.CoveredPeriod;
import dev.headroom.store.OutsideTotals;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every sum of the headline, gathered in one pass. */
final class AceTotals implements Summary<ScoredJob, AceTotals> {
    private static final long serialVersionUID = 1L;

    /** What is summed. A count is a sum of ones. */
    enum Figure {
        RAN,
        NEAR_ZERO,
        SHORT,
        CAPPED,
        GPUS_REQUESTED,
        GPUS_USED,
        STATE_KNOWN,
        FAILED,
        NODE_FAILED,
        CANCELLED,
        TIMED_OUT,
        FAILED_EARLY,
        LIMITED,
        LIMIT_SHARE,
        PADDED,
        PADDED_HOURS,
        MEMORY_KNOWN,
        MEMORY_SHARE,
        ADVISED,
        FLAGGED_AND_OVERSIZED,
        SAVING_HOURS,
        FIRM_HOURS,
        IDLE_HOURS,
        SAMPLED_HOURS,
        PRESENT_HOURS
    }

    final GroupTotals all = new GroupTotals();
    final Map<Basis, GroupTotals> otherBases = new EnumMap<>(Basis.class);

    final TopList<JobScore> largestSavings;
    final OutsideTotals outside;

    @Nullable
    Double longestIdleSeconds;

    final Sums<Figure> sums = new Sums<>(Figure.class);
    private final transient Scorer scorer;

    AceTotals(Scorer scorer, CoveredPeriod period) {
        outside = period.outside();
        this.scorer = scorer;
        largestSavings = new TopList<>(scorer.rules().top(), Scorer::mostSavingFirst);
    }

    private void add(Figure figure, @Nullable Double term) {
        if (term != null) {
            sums.add(figure, term);
        }
    }

    private void countIf(Figure figure, boolean condition) {
        add(figure, condition ? 1.0 : null);
    }

    @Override
    public void add(ScoredJob scored) {
        Job job = scored.job();
        JobUse use = scored.use();
        JobScore score = scored.score();
        all.add(score);
        outside.add(job);
        if (use == null) {
            addOtherBasis(job);
        }
        if (score.counted()) {
            addOutcome(job);
            if (use != null) {
                addUse(use, score);
                countIf(
                        Figure.FLAGGED_AND_OVERSIZED,
                        score.flagged() && scored.verdict().oversized());
            }
        }
    }

    private void addOtherBasis(Job job) {
        Basis basis = requireNonNullElse(job.basis(), Basis.ASSUMED);
        JobUse use = scorer.use(job, basis);
        if (use != null) {
            otherBases
                    .computeIfAbsent(basis, any -> new GroupTotals())
                    .add(scorer.scored(job, use).score());
        }
    }

    private void addOutcome(Job job) {
        JobState state = job.state();
        countIf(Figure.RAN, job.ran());
        countIf(Figure.STATE_KNOWN, state != JobState.UNKNOWN);
        countIf(Figure.FAILED, state.failure());
        countIf(Figure.NODE_FAILED, state == JobState.NODE_FAIL);
        countIf(Figure.CANCELLED, state == JobState.CANCELLED || state == JobState.PREEMPTED);
        countIf(Figure.TIMED_OUT, state == JobState.TIMEOUT);
        countIf(
                Figure.FAILED_EARLY,
                state.failure()
                        && (job.ran() || endedAsItStarted(job))
                        && Numbers.below(job.runSeconds(), scorer.rules().earlyFailSeconds()));
        Double limit = job.limitSeconds();
        if (state == JobState.COMPLETED && job.ran() && limit != null && limit >= 1) {
            // The limit applies to each attempt anew.
            Run last = job.runs().get(job.runs().size() - 1);
            boolean padded =
                    Numbers.below(last.seconds() / limit, scorer.rules().paddedLimitShare());
            countIf(Figure.LIMITED, true);
            add(Figure.LIMIT_SHARE, last.seconds() / limit);
            countIf(Figure.PADDED, padded);
            add(Figure.PADDED_HOURS, padded ? last.gpus() * (limit - last.seconds()) / 3600 : null);
        }
    }

    /** A start without an end says nothing of how soon the job failed. */
    private static boolean endedAsItStarted(Job job) {
        return job.startTime() != null && job.startTime().equals(job.endTime());
    }

    private void addUse(JobUse use, JobScore score) {
        countIf(Figure.NEAR_ZERO, score.nearZero());
        countIf(Figure.SHORT, score.shortJob());
        add(Figure.CAPPED, (double) use.capped());
        add(Figure.GPUS_REQUESTED, score.requestedGpus());
        add(Figure.GPUS_USED, score.usedGpus());
        countIf(Figure.MEMORY_KNOWN, use.memoryShare() != null);
        add(Figure.MEMORY_SHARE, use.memoryShare());
        countIf(Figure.ADVISED, score.advisedGpus() != null);

        largestSavings.add(score.advisedGpus() == null ? null : score);
        add(Figure.SAVING_HOURS, Adviser.resizeSaving(score));
        add(Figure.FIRM_HOURS, score.firmSavingGpuHours());
        add(Figure.IDLE_HOURS, score.nearZero() ? score.gpuHoursWasted() : null);
        longestIdleSeconds = Numbers.max(longestIdleSeconds, use.longestIdleSeconds());
        if (use.sampleCoverage() != null) {
            add(Figure.SAMPLED_HOURS, use.hoursRequested());
            add(Figure.PRESENT_HOURS, use.hoursRequested() * use.sampleCoverage());
        }
    }

    @Override
    public void merge(AceTotals other) {
        largestSavings.merge(other.largestSavings);
        all.merge(other.all);
        outside.merge(other.outside);
        other.otherBases.forEach((basis, totals) -> otherBases.merge(basis, totals, GroupTotals::merge));

        longestIdleSeconds = Numbers.max(longestIdleSeconds, other.longestIdleSeconds);
        sums.merge(other.sums);
    }
}
