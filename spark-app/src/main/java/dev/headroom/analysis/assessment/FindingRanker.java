package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.efficiency.ScoredJob;
import dev.headroom.core.Numbers;
import dev.headroom.core.Sums;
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
import org.jspecify.annotations.Nullable;

/** Tries every change on every job, sums by subject in one shuffle, gives each subject its best, and keeps the leaders of each kind. */
public final class FindingRanker {
    /** The changes that recover unused time. */
    static final Set<Action.Kind> ON_UTILIZATION = EnumSet.of(
            Action.Kind.RELEASE_IDLE,
            Action.Kind.STAGE_FIRST,
            Action.Kind.FEWER_GPUS,
            Action.Kind.SHARE_GPUS,
            Action.Kind.FEED_GPUS);

    /** The leading findings, and what the changes on unused time save over all jobs. */
    public record Ranking(List<Finding> leading, Finding.Saving firm, Finding.Saving most) {}

    /** One subject's best finding, and all of its findings on unused time. */
    private record Outcome(@Nullable Finding best, List<Finding> onUtilization) {}

    private final KeyedSummaries<Finding.Subject, SubjectTotals> bySubject;

    /** Adds the sums by subject to a pass. */
    FindingRanker(Pass pass, Records<ScoredJob> jobs, Remedies remedies) {
        bySubject = pass.summarizeBy(
                jobs.map(Remedies.Tried.class, remedies::tryOn),
                Finding.Subject.class,
                tried -> Finding.Subject.of(requireNonNull(tried.before().score())),
                SubjectTotals::new);
    }

    /** Returns the leading findings, once the pass has run. */
    Ranking findings(AssessSettings settings, double gpuHoursAllocated) {
        double least = settings.floor().leastGpuHours(gpuHoursAllocated);
        double doubt = settings.upperBoundWeight();
        LimitTotals.Rule rule = settings.limitRule();
        int wasters = settings.ace().top();
        int others = settings.subjects();
        return bySubject
                .flatMap(Outcome.class, (subject, totals) -> List.of(totals.outcome(subject, rule, least, doubt)))
                .summarize(() -> new Leaders(wasters, others, doubt))
                .ranking();
    }

    private static final class SubjectTotals implements Summary<Remedies.Tried, SubjectTotals> {
        private static final long serialVersionUID = 1L;

        private final Map<Action.Kind, RemedyTotals> trials = new TreeMap<>();
        private final LimitTotals limits = new LimitTotals();
        /** Two of its job names, which show whether they all have the same. */
        private final TopList<String> names = TopList.names(2);

        @Override
        public void add(Remedies.Tried tried) {
            JobScore score = requireNonNull(tried.before().score());
            names.add(score.jobName());
            if (score.counted()) {
                limits.add(tried.job());
            }
            tried.trials()
                    .forEach(trial -> trials.computeIfAbsent(trial.kind(), any -> new RemedyTotals())
                            .add(tried.job(), tried.before(), trial));
        }

        @Override
        public void merge(SubjectTotals other) {
            other.trials.forEach((kind, totals) -> trials.merge(kind, totals, RemedyTotals::merge));
            limits.merge(other.limits);
            names.merge(other.names);
        }

        /** Changes to one subject overlap or conflict, so it gets one. Hours held come before hours only reserved. */
        Outcome outcome(Finding.Subject key, LimitTotals.Rule rule, double least, double doubt) {
            List<String> known = names.toList();
            Finding.Subject subject =
                    known.size() == 1 ? new Finding.Subject(key.type(), known.get(0), key.user()) : key;
            List<Finding> all = trials.entrySet().stream()
                    .map(trial -> trial.getValue().finding(trial.getKey(), subject))
                    .toList();
            Optional<Finding> best = all.stream()
                    .filter(finding -> finding.most().allocated() > 0
                            && !Numbers.below(finding.most().allocated(), least))
                    .max(Comparator.comparingDouble(finding -> finding.weight(doubt)))
                    .or(() -> limits.finding(subject, rule)
                            .filter(finding -> !Numbers.below(finding.most().reservedGpuHours(), least)));
            return new Outcome(
                    best.orElse(null),
                    all.stream()
                            .filter(finding -> ON_UTILIZATION.contains(finding.kind()))
                            .toList());
        }
    }

    private static final class Leaders implements Summary<Outcome, Leaders> {
        private static final long serialVersionUID = 1L;

        private enum Figure {
            GPU_HOURS,
            PRICED,
            GPU_COST,
            METERED,
            KWH
        }

        private final Map<Action.Kind, TopList<Finding>> lists = new TreeMap<>();
        private final Sums<Figure> firm = new Sums<>(Figure.class);
        private final Sums<Figure> most = new Sums<>(Figure.class);
        private final int wasters;
        private final int others;
        private final double doubt;

        Leaders(int wasters, int others, double doubt) {
            this.wasters = wasters;
            this.others = others;
            this.doubt = doubt;
        }

        @Override
        public void add(Outcome outcome) {
            if (outcome.best != null) {
                rank(outcome.best);
            }
            for (Finding finding : outcome.onUtilization) {
                add(most, finding.most());
                if (finding.firm().allocated() > 0) {
                    add(firm, finding.firm());
                }
            }
        }

        private static void add(Sums<Figure> sums, Finding.Saving saving) {
            sums.add(Figure.GPU_HOURS, saving.allocated());
            sums.add(Figure.PRICED, saving.gpuCost() == null ? 0 : 1);
            sums.add(Figure.GPU_COST, requireNonNullElse(saving.gpuCost(), 0.0));
            sums.add(Figure.METERED, saving.kwh() == null ? 0 : 1);
            sums.add(Figure.KWH, requireNonNullElse(saving.kwh(), 0.0));
        }

        private void rank(Finding finding) {
            boolean waster = ON_UTILIZATION.contains(finding.kind());
            double weight = doubt;
            lists.computeIfAbsent(
                            waster ? Action.Kind.RELEASE_IDLE : finding.kind(),
                            any -> new TopList<>(
                                    waster ? wasters : others,
                                    (first, second) -> heaviestFirst(weight).compare(first, second)))
                    .add(finding);
        }

        private static Comparator<Finding> heaviestFirst(double doubt) {
            return Comparator.comparingDouble((Finding finding) -> -finding.weight(doubt))
                    .thenComparingDouble(finding -> -finding.most().allocated())
                    .thenComparing(finding -> finding.subject().type())
                    .thenComparing(finding -> finding.subject().name())
                    .thenComparing(finding -> finding.subject().user());
        }

        @Override
        public void merge(Leaders other) {
            other.all().forEach(this::rank);
            firm.merge(other.firm);
            most.merge(other.most);
        }

        private List<Finding> all() {
            return lists.values().stream().flatMap(top -> top.toList().stream()).toList();
        }

        Ranking ranking() {
            return new Ranking(all(), saving(firm), saving(most));
        }

        private static Finding.Saving saving(Sums<Figure> sums) {
            return new Finding.Saving(
                    sums.of(Figure.GPU_HOURS),
                    0,
                    0,
                    0,
                    0,
                    0,
                    sums.ifAny(Figure.PRICED, Figure.GPU_COST),
                    sums.ifAny(Figure.METERED, Figure.KWH),
                    0);
        }
    }
}
