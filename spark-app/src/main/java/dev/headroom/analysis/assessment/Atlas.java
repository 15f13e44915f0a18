package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.result.Action;
import dev.headroom.result.Assessment;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** ATLAS: what to do next. Every gain is the difference between the cluster scored with the change and without it. */
record Atlas(Grader grader) {
    /** Changes to jobs, then to the scheduler, then to the facility; within each, the largest gain first. */
    List<Action> actions() {
        double doubt = grader.settings().upperBoundWeight();
        AdviceWording wording = new AdviceWording(
                grader.scheduler(), grader.evidence().ace(), grader.settings().ace());
        Stream<Action> onJobs =
                grader.evidence().findings().leading().stream().map(finding -> action(finding, wording));
        return Stream.concat(onJobs, new SiteActions(grader).all())
                .filter(action -> grader.settings()
                        .floor()
                        .pays(most(action), grader.site().pricesEveryPool()))
                .sorted(Comparator.comparing((Action action) -> action.kind().stage())
                        .thenComparingDouble(action -> -worth(action, Action.Gain::gpuHours, doubt))
                        .thenComparingDouble(action -> -worth(action, Action.Gain::reservedGpuHours, doubt))
                        .thenComparingDouble(
                                action -> -worth(action, gain -> requireNonNullElse(gain.composite(), 0.0), doubt))
                        .thenComparing(Action::title))
                .toList();
    }

    /** A job has one remedy for its unused time, so the savings add up. Null where no job has any. */
    Assessment.@Nullable Recoverable recoverable(List<Action> listed) {
        FindingRanker.Ranking all = grader.evidence().findings();
        long actions = listed.stream()
                .filter(action -> FindingRanker.ON_UTILIZATION.contains(action.kind()))
                .count();
        return Numbers.below(0, all.most().allocated())
                ? new Assessment.Recoverable((int) actions, cost(all.firm()), cost(all.most()))
                : null;
    }

    private Assessment.Cost cost(Finding.Saving saving) {
        return grader.site().cost(saving.allocated(), saving.gpuCost(), saving.kwh());
    }

    private static Action.Gain most(Action action) {
        return requireNonNullElse(action.upperBound(), action.firm());
    }

    private static double worth(Action action, ToDoubleFunction<Action.Gain> measure, double doubt) {
        double firm = action.firm() == null ? 0 : measure.applyAsDouble(action.firm());
        return action.upperBound() == null ? firm : firm + doubt * (measure.applyAsDouble(action.upperBound()) - firm);
    }

    private Action action(Finding finding, AdviceWording wording) {
        return new Action(
                finding.kind(),
                finding.subject().type(),
                finding.subject().name(),
                wording.title(finding),
                wording.evidence(finding),
                wording.advice(finding),
                finding.allFirm() || finding.firm().allocated() > 0 ? gain(finding.firm()) : null,
                finding.allFirm() ? null : gain(finding.most()),
                finding.subject().user().isEmpty() ? null : finding.subject().user(),
                finding.typicalJob());
    }

    private Action.Gain gain(Finding.Saving saving) {
        return grader.gain(cost(saving), saving.reservedGpuHours(), grader.after(saving));
    }
}
