package dev.headroom.flex;

import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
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
    private final List<String> warnings = new ArrayList<>();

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
                + Text.percent(rules.maxDelay()) + ", rounded to a step.");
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

    List<String> all() {
        jobs();
        power();
        calls();
        return warnings;
    }

    private void jobs() {
        FlexStudy.Jobs jobs = result.jobs();
        if (jobs.oversize() > 0) {
            warnings.add("Set aside " + Text.count(jobs.oversize(), "job") + " as larger than the cluster.");
        }
        if (jobs.incomplete() > 0) {
            warnings.add("Left out " + Text.count(jobs.incomplete(), "job") + " with no size, or without the times that"
                    + " the " + result.baseline().label() + " baseline needs.");
        }
        FlexStudy.Capacity capacity = result.capacity();
        if (capacity.liftedSteps() > 0) {
            warnings.add("The baseline exceeds the stated capacity in " + Text.count(capacity.liftedSteps(), "step")
                    + " (" + Text.percent(capacity.liftedShare()) + "), by up to " + Text.number(capacity.largestLift())
                    + " " + result.sizeUnit().symbol() + "; the capacity was lifted to it there.");
        }
        Double fit = result.merging() == null ? null : result.merging().r2();
        if (fit != null && fit < POOR_FIT) {
            warnings.add("The merged jobs' baseline is far from the real one (R² " + Text.number(fit)
                    + "), so the figures say little of this cluster; leave out --merge.");
        }
        if (study.emptyHorizons > 0) {
            warnings.add("Left out " + Text.count(study.emptyHorizons, "horizon")
                    + " in which nothing ran for all or part of the time, as a gap in the records.");
        }
        if (result.baseline() == FlexStudy.Baseline.FIFO && jobs.meanWaitHours() > NOTABLE_WAIT_HOURS) {
            warnings.add("In the replay a job waits " + Text.number(jobs.meanWaitHours()) + " hours on average. Long"
                    + " queues inflate flexibility; check --capacity, or use --baseline observed.");
        }
    }

    private void power() {
        double empty = study.steps().filter(step -> study.power[step] == 0).count() / (double) study.subject.steps();
        if (empty >= NOTABLE_EMPTY_SHARE) {
            warnings.add("There is nothing to shed for " + Text.percent(empty) + " of the time. A call then counts as 0"
                    + " in sizes and in shares of the peak, and is left out of shares of the baseline.");
        }
        FlexStudy.Watts watts = result.watts();
        if (watts != null
                && watts.assumedShare() >= NOTABLE_ASSUMED_SHARE
                && study.subject.watts() instanceof SheddablePower.Gpu gpu) {
            warnings.add("Kilowatts rest on an assumption for " + Text.percent(watts.assumedShare())
                    + " of the GPU-hours. A GPU of no known model is rated at "
                    + Text.number(gpu.model().rating(null).ratedWatts()) + " W (energy.default-model), and a job"
                    + " without a measurement is taken to use " + Text.percent(gpu.assumedUtilization())
                    + " (flex.power.assume-util).");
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
            warnings.add("The firm size rests on " + Text.count(firm.draws(), "draw") + ", too few to show "
                    + Text.percent(firm.reliability()) + " reliability; raise flex.firm.draws.");
        }
        if (firm != null && firm.upperBound() == 0) {
            warnings.add("Nothing can be promised: too many draws have a call at a time when nothing runs that can"
                    + " make way, as during maintenance.");
        }
        Double queueShare = result.singleCall().queueShare();
        if (queueShare != null && queueShare > NOTABLE_QUEUE_SHARE) {
            warnings.add(
                    Text.percent(queueShare) + " of a single call needs no delay: it comes from starting jobs"
                            + " earlier than the baseline did. Rules that the records do not show, such as quotas, may forbid that.");
        }
        long outside =
                result.fileCalls().stream().filter(call -> call.size() == null).count();
        if (outside > 0) {
            warnings.add(
                    "No figure for " + Text.count(outside, "call") + " from the file, outside the studied period.");
        }
    }

    private void mustFit(int count, double minutes) {
        if (!study.rules.fit(count, minutes)) {
            warnings.add("Left out the draws of " + Text.count(count, "call") + " of " + Text.number(minutes)
                    + " minutes, which do not fit into a horizon.");
        }
    }
}
