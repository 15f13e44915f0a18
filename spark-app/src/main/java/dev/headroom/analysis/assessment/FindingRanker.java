package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.efficiency.ScoredJob;
import dev.headroom.core.ExactSum;
import dev.headroom.core.Numbers;
import dev.headroom.core.TopList;
import dev.headroom.distributed.KeyedSummaries;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.Summary;
import dev.headroom.result.Action;
import dev.headroom.result.JobScore;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Tries every change on every job, sums by subject in one shuffle, gives each subject its best, and keeps the leaders of each kind. */
final class FindingRanker {
    /** The changes that recover unused time. */
    static final Set<Action.Kind> ON_UTILIZATION = EnumSet.range(Action.Kind.RELEASE_IDLE, Action.Kind.FEED_GPUS);

    private final KeyedSummaries<Finding.Subject, SubjectTotals> bySubject;

    /** Adds the sums by subject to a pass. */
    FindingRanker(Pass pass, Records<ScoredJob> jobs, Remedies remedies) {
        bySubject = pass.summarizeBy(
                jobs.map(Remedies.Tried.class, remedies::tryOn),
                Finding.Subject.class,
                tried -> Finding.Subject.of(tried.job()),
                SubjectTotals::new);
    }

    /** Returns the leading findings, once the pass has run. */
    List<Finding> findings(AssessSettings settings, double gpuHoursAllocated) {
        double least = settings.floor().leastGpuHours(gpuHoursAllocated);
        double doubt = settings.upperBoundWeight();
        LimitTotals.Rule rule = settings.limitRule();
        int wasters = settings.ace().top();
        int others = settings.subjects();
        return bySubject
                .flatMap(
                        Finding.class,
                        (subject, totals) -> totals.best(subject, rule, least, doubt).stream()
                                .toList())
                .summarize(() -> new Leaders(new TreeMap<>(), wasters, others))
                .all();
    }

    private static final class SubjectTotals implements Summary<Remedies.Tried, SubjectTotals> {
        private static final long serialVersionUID = 1L;

        private final Map<Action.Kind, RemedyTotals> trials = new TreeMap<>();
        private final LimitTotals limits = new LimitTotals();
        private final ExactSum wasted = new ExactSum();

        @Override
        public void add(Remedies.Tried tried) {
            JobScore score = requireNonNull(tried.before().score());
            wasted.add(requireNonNullElse(score.gpuHoursWasted(), 0.0));
            if (score.counted()) {
                limits.add(tried.job());
            }
            tried.trials()
                    .forEach(trial -> trials.computeIfAbsent(trial.kind(), any -> new RemedyTotals())
                            .add(tried.before(), trial));
        }

        @Override
        public void merge(SubjectTotals other) {
            other.trials.forEach((kind, totals) -> trials.merge(kind, totals, RemedyTotals::merge));
            limits.merge(other.limits);
            wasted.add(other.wasted);
        }

        /** Changes to one subject overlap or conflict, so it gets one. Hours held come before hours only reserved. */
        Optional<Finding> best(Finding.Subject subject, LimitTotals.Rule rule, double least, double doubt) {
            return trials.entrySet().stream()
                    .map(trial -> trial.getValue().finding(trial.getKey(), subject, wasted.value()))
                    .filter(finding -> finding.most().allocated() > 0
                            && !Numbers.below(finding.most().allocated(), least))
                    .max(Comparator.comparingDouble(
                            finding -> (1 - doubt) * finding.firm().allocated()
                                    + doubt * finding.most().allocated()))
                    .or(() -> limits.finding(subject, rule)
                            .filter(finding -> !Numbers.below(finding.most().reservedGpuHours(), least)));
        }
    }

    private record Leaders(Map<Action.Kind, TopList<Finding>> lists, int wasters, int others)
            implements Summary<Finding, Leaders> {
        private static final Comparator<Finding> HEAVIEST_FIRST = Comparator.comparingDouble(Finding::weight)
                .reversed()
                .thenComparing(finding -> finding.subject().type())
                .thenComparing(finding -> finding.subject().name());

        @Override
        public void add(Finding finding) {
            boolean waster = ON_UTILIZATION.contains(finding.kind());
            lists.computeIfAbsent(
                            waster ? Action.Kind.RELEASE_IDLE : finding.kind(),
                            any -> new TopList<>(
                                    waster ? wasters : others,
                                    (first, second) -> HEAVIEST_FIRST.compare(first, second)))
                    .add(finding);
        }

        @Override
        public void merge(Leaders other) {
            other.all().forEach(this::add);
        }

        List<Finding> all() {
            return lists.values().stream().flatMap(top -> top.toList().stream()).toList();
        }
    }
}
