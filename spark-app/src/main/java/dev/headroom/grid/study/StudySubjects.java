package dev.headroom.grid.study;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Text;
import dev.headroom.grid.workload.ClusterWorkload;
import dev.headroom.grid.workload.PoolFinder;
import dev.headroom.grid.workload.Workloads;
import dev.headroom.model.JobSelection;
import dev.headroom.result.FlexStudy.Baseline;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Lays each workload out in steps, and refuses one that is too short to study. */
record StudySubjects(FlexSettings rules, JobSelection selection, PoolFinder pools) {
    private static final double STARTS_NEEDED = 0.9;
    private static final int MOST_STEPS = 1_000_000;

    List<StudySubject> of(Workloads workloads) {
        List<StudySubject> subjects = new ArrayList<>();
        workloads.prepare(workload -> subjects.add(subject(subjects.size(), workload)));
        return List.copyOf(subjects);
    }

    private StudySubject subject(int index, ClusterWorkload workload) {
        LocalDate origin = day(Instant.ofEpochMilli(workload.submissions().from()));
        LocalDate firstDay = origin.plusDays(rules.workload().warmUpDays());
        if (selection.from() != null) {
            LocalDate nextMidnight = day(selection.from().minusMillis(1)).plusDays(1);
            origin = origin.isAfter(day(selection.from())) ? origin : day(selection.from());
            firstDay = firstDay.isAfter(nextMidnight) ? firstDay : nextMidnight;
        }
        StepClock clock = StepClock.from(origin, rules.stepMinutes(), selection.zone());
        long steps = clock.stepAt(
                selection.to() == null
                        ? workload.submissions().to()
                        : Math.min(workload.submissions().to(), selection.to().toEpochMilli()));
        checkLength(workload, clock, clock.midnight(firstDay), steps);
        return new StudySubject(
                index, workload, pools.merged(workload), baseline(workload), clock, (int) steps, firstDay);
    }

    private LocalDate day(Instant time) {
        return time.atZone(selection.zone()).toLocalDate();
    }

    private void checkLength(ClusterWorkload workload, StepClock clock, long firstStep, long steps) {
        String span = "their submissions run from "
                + day(Instant.ofEpochMilli(workload.submissions().from())) + " to "
                + day(Instant.ofEpochMilli(workload.submissions().to()));
        if (steps > MOST_STEPS) {
            throw new InputException(Message.of(
                    "{}, which is more than {}; choose a period with {select.from} and {select.to}",
                    span,
                    Text.count(MOST_STEPS, "step")));
        }
        if (firstStep + rules.horizonSteps() + rules.tailSteps() > steps) {
            FlexSettings.Horizons horizons = rules.horizons();
            throw new InputException(Message.of(
                    "the {} is shorter than one horizon: {}, which leaves {} days{} after a warm-up of {}, and a"
                            + " horizon needs {}{}; give a longer one, or lower flex.horizon.days and"
                            + " flex.horizon.warm-up-days",
                    selection.windowed() ? "window" : "trace",
                    span,
                    String.format(
                            Locale.ROOT,
                            "%.1f",
                            Math.floor(10.0
                                            * Math.max(0, steps - firstStep)
                                            * clock.stepMinutes()
                                            / FlexSettings.DAY_MINUTES)
                                    / 10),
                    selection.windowed() ? Message.of(" between {select.from} and {select.to}") : "",
                    Text.count(rules.workload().warmUpDays(), "day"),
                    Text.count(horizons.days(), "day"),
                    horizons.tailDays() == 0 ? "" : " and a tail of " + horizons.tailDays()));
        }
    }

    private Baseline baseline(ClusterWorkload workload) {
        if (rules.baseline() == Baseline.OBSERVED && workload.startedShare() == 0) {
            throw new InputException(
                    Message.of("they have no recorded start times; replay them with {flex.baseline} fifo"));
        }
        if (rules.baseline() != null) {
            return rules.baseline();
        }
        return workload.startedShare() >= STARTS_NEEDED ? Baseline.OBSERVED : Baseline.FIFO;
    }
}
