package dev.headroom.grid.study;

import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.core.Warning;
import dev.headroom.grid.workload.SheddablePower;
import dev.headroom.result.FlexStudy;
import java.util.ArrayList;
import java.util.List;

/** What a reader must be told about one study. */
final class StudyWarnings {
    private static final double NOTABLE_QUEUE_SHARE = 0.25;
    private static final double NOTABLE_WAIT_HOURS = 24;
    private static final double NOTABLE_EMPTY_SHARE = 0.25;
    private static final double POOR_FIT = 0.5;
    private static final double NOTABLE_ASSUMED_SHARE = 0.01;

    private final Study study;
    private final FlexStudy result;
    private final List<Warning> warnings = new ArrayList<>();

    StudyWarnings(Study study, FlexStudy result) {
        this.study = study;
        this.result = result;
    }

    static List<String> assumptions(FlexSettings rules, List<Study> studies) {
        List<String> assumptions = new ArrayList<>();
        assumptions.add("The schedule knows every call, arrival and run time in advance. A scheduler that learns of a"
                + " call when it comes may shed less.");
        assumptions.add("A job can be paused at any step of " + rules.stepMinutes() + " minutes and resumed on any free"
                + " devices of its cluster. Its time from submission to end may grow by "
                + Text.percent(rules.workload().maxDelay()) + ", rounded to a step.");
        assumptions.add("Each cluster is taken as one pool. That loosens its limits, so the figures stay a ceiling.");
        assumptions.add(
                rules.tailSteps() == 0
                        ? "Windows are cut at each horizon's edges: jobs near the end lose their slack, and a job from"
                                + " an earlier horizon brings all of its own."
                        : "Each horizon is followed by "
                                + Text.count(rules.horizons().tailDays(), "day")
                                + " without calls, and a job gets the share of its slack that it runs in the horizon."
                                + " One that outlasts those days is taken to keep its devices until it has caught up.");
        if (studies.stream().anyMatch(study -> study.subject.watts() != null)) {
            assumptions.add("Kilowatts are the jobs' mean draw less the idle draw of their devices, which comes from"
                    + " the settings. A GPU's draw is modelled from its utilization where it was not measured.");
        }
        return assumptions;
    }

    List<Warning> all() {
        jobs();
        power();
        calls();
        return warnings;
    }

    private void jobs() {
        FlexStudy.Jobs jobs = result.jobs();
        if (jobs.oversize() > 0) {
            warnings.add(FlexWarning.FLEX_OVERSIZE_JOBS.of().times(jobs.oversize()));
        }
        if (jobs.incomplete() > 0) {
            warnings.add(FlexWarning.FLEX_INCOMPLETE_JOBS
                    .of(result.baseline().label())
                    .times(jobs.incomplete()));
        }
        FlexStudy.Capacity capacity = result.capacity();
        if (capacity.liftedSteps() > 0) {
            warnings.add(FlexWarning.FLEX_CAPACITY_LIFTED
                    .of(
                            Text.percent(capacity.liftedShare()),
                            capacity.largestLift(),
                            result.sizeUnit().symbol())
                    .times(capacity.liftedSteps()));
        }
        Double fit = result.merging() == null ? null : result.merging().r2();
        if (fit != null && fit < POOR_FIT) {
            warnings.add(FlexWarning.FLEX_POOR_MERGE.of(fit));
        }
        if (study.emptyHorizons > 0) {
            warnings.add(FlexWarning.FLEX_EMPTY_HORIZONS.of().times(study.emptyHorizons));
        }
        if (result.baseline() == FlexStudy.Baseline.FIFO && jobs.meanWaitHours() > NOTABLE_WAIT_HOURS) {
            warnings.add(FlexWarning.FLEX_LONG_WAITS.of(jobs.meanWaitHours()));
        }
    }

    private void power() {
        double empty = study.steps().filter(step -> study.power[step] == 0).count() / (double) study.subject.steps();
        if (empty >= NOTABLE_EMPTY_SHARE) {
            warnings.add(FlexWarning.FLEX_NOTHING_TO_SHED.of(Text.percent(empty)));
        }
        FlexStudy.Watts watts = result.watts();
        if (watts != null
                && watts.assumedShare() >= NOTABLE_ASSUMED_SHARE
                && study.subject.watts() instanceof SheddablePower.Gpu gpu) {
            warnings.add(FlexWarning.FLEX_ASSUMED_POWER.of(
                    Text.percent(watts.assumedShare()),
                    gpu.model().rating(null).ratedWatts(),
                    Text.percent(gpu.assumedUtilization())));
        }
    }

    private void calls() {
        FlexSettings rules = study.rules;
        rules.calls().counts().forEach(count -> mustFit(count, rules.calls().minutes()));
        if (rules.firm().draws() > 0) {
            mustFit(rules.firm().calls(), rules.calls().minutes());
        }
        FlexSettings.Sweeps sweeps = rules.sweeps();
        sweeps.values().forEach((parameter, values) -> {
            values.forEach(value -> mustFit(sweeps.calls(), rules.callMinutesAt(parameter, value)));
        });
        FlexStudy.Firm firm = result.firm();
        if (firm != null && Numbers.below(firm.draws() * (1 - firm.reliability()), 1) && firm.reliability() < 1) {
            warnings.add(FlexWarning.FLEX_FEW_DRAWS
                    .of(Text.percent(firm.reliability()))
                    .times(firm.draws()));
        }
        if (firm != null && firm.upperBound() == 0) {
            warnings.add(FlexWarning.FLEX_NOTHING_FIRM.of());
        }
        Double queueShare = result.singleCall().queueShare();
        if (queueShare != null && queueShare > NOTABLE_QUEUE_SHARE) {
            warnings.add(FlexWarning.FLEX_EARLIER_STARTS.of(Text.percent(queueShare)));
        }
        long outside =
                result.fileCalls().stream().filter(call -> call.size() == null).count();
        if (outside > 0) {
            warnings.add(FlexWarning.FLEX_CALLS_OUTSIDE.of().times(outside));
        }
    }

    private void mustFit(int count, double minutes) {
        if (!study.rules.fit(count, minutes)) {
            warnings.add(FlexWarning.FLEX_CALLS_DO_NOT_FIT.of(Text.count(count, "call"), minutes));
        }
    }
}
