package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.fleet.Site;
import dev.headroom.result.Action;
import dev.headroom.result.Assessment;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** ATLAS: what to do next. Every gain is the difference between the cluster scored with the change and without it. */
record Atlas(Grader grader) {
    /** Changes to jobs, then to the scheduler, then to the facility, and purchases last; within each, the largest gain first. */
    List<Action> actions() {
        double doubt = grader.settings().upperBoundWeight();
        AdviceWording wording = new AdviceWording(
                grader.scheduler(), grader.evidence().ace(), grader.settings().ace());
        Stream<Action> onJobs = grader.evidence().findings().stream().map(finding -> action(finding, wording));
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

    /** No two actions change the same job, so those on unused time add up. Null where there is none. */
    static Assessment.@Nullable Recoverable recoverable(List<Action> actions) {
        List<Action> counted = actions.stream()
                .filter(action -> FindingRanker.ON_UTILIZATION.contains(action.kind()))
                .toList();
        return counted.isEmpty()
                ? null
                : new Assessment.Recoverable(counted.size(), sum(counted, Action::firm), sum(counted, Atlas::most));
    }

    private static Assessment.Cost sum(List<Action> actions, Function<Action, Action.@Nullable Gain> part) {
        List<Action.Gain> gains =
                actions.stream().map(part).filter(Objects::nonNull).toList();
        return new Assessment.Cost(
                gains.stream().mapToDouble(Action.Gain::gpuHours).sum(),
                Site.sumOfKnown(gains.stream().map(Action.Gain::kwh)),
                Site.sumOfKnown(gains.stream().map(Action.Gain::co2Kg)),
                Site.sumOfKnown(gains.stream().map(Action.Gain::money)));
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
                finding.allFirm() ? null : gain(finding.most()));
    }

    private Action.Gain gain(Finding.Saving saving) {
        Assessment.Cost cost = grader.site().cost(saving.allocated(), saving.gpuCost(), saving.kwh());
        return grader.gain(cost, saving.reservedGpuHours(), grader.after(saving));
    }
}
