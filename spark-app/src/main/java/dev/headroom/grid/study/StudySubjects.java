package dev.headroom.grid.study;

import dev.headroom.analysis.energy.PowerModel;
import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Text;
import dev.headroom.model.Capacity;
import dev.headroom.model.CoveredTime;
import dev.headroom.model.JobSelection;
import dev.headroom.result.FlexStudy.Baseline;
import dev.headroom.result.FlexStudy.Unit;
import dev.headroom.store.CoveredPeriod;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Decides what can be studied, and on what terms. */
record StudySubjects(
        FlexSettings rules,
        PowerModel model,
        JobSelection selection,
        CoveredPeriod period,
        List<Capacity> stated,
        GivenCapacity given) {
    private static final double STARTS_NEEDED = 0.9;
    private static final int MOST_STEPS = 1_000_000;

    List<StudySubject> of(RunStatistics totals, SkippedClusters omissions) {
        List<RunStatistics.Group> groups = totals.groups().stream()
                .filter(group -> switch (rules.jobs()) {
                    case AUTO -> group.key.gpu() || !totals.hasGpuJobs(group.key.cluster());
                    case GPU -> group.key.gpu();
                    case CPU -> !group.key.gpu();
                    case BOTH -> true;
                })
                .toList();
        if (groups.isEmpty()) {
            throw noJobs();
        }
        given.checkUnambiguous(groups.stream().map(group -> group.key).toList());
        List<StudySubject> subjects = new ArrayList<>();
        for (RunStatistics.Group group : groups) {
            omissions.attempt(group.key, () -> subjects.add(subject(subjects.size(), group)));
        }
        omissions.requireAny(subjects);
        return List.copyOf(subjects);
    }

    private InputException noJobs() {
        String kind = switch (rules.jobs()) {
            case GPU -> "GPU job";
            case CPU -> "CPU-only job";
            case AUTO, BOTH -> "job";
        };
        boolean filtered = selection.cluster() != null
                || selection.partition() != null
                || !selection.states().isEmpty();
        return new InputException(Message.of(
                "there is nothing to study: the trace has no {} that ran{}",
                kind,
                (filtered ? Message.of(" and passes {select.cluster}, {select.partition} and select.states") : "")));
    }

    private StudySubject subject(int index, RunStatistics.Group group) {
        if (!group.timed()) {
            throw new InputException("they have no submit, start or end times, so they cannot be placed in time");
        }
        Unit unit = unit(group);
        LocalDate origin = day(Instant.ofEpochMilli(group.firstSubmitMillis));
        LocalDate firstDay = origin.plusDays(rules.horizons().warmUpDays());
        if (selection.from() != null) {
            LocalDate nextMidnight = day(selection.from().minusMillis(1)).plusDays(1);
            origin = origin.isAfter(day(selection.from())) ? origin : day(selection.from());
            firstDay = firstDay.isAfter(nextMidnight) ? firstDay : nextMidnight;
        }
        StepClock clock = StepClock.from(origin, rules.stepMinutes(), selection.zone());
        long steps = clock.stepAt(
                selection.to() == null
                        ? group.lastSubmitMillis
                        : Math.min(group.lastSubmitMillis, selection.to().toEpochMilli()));
        checkLength(group, clock, clock.midnight(firstDay), steps);
        return new StudySubject(
                index,
                group.key,
                group.runs,
                unit,
                baseline(group),
                capacity(group.key, unit),
                clock,
                (int) steps,
                firstDay,
                period.of(group.key.cluster(), group.key.gpu())
                        .map(CoveredTime::gaps)
                        .orElse(List.of()),
                group.key.gpu()
                        ? SheddablePower.ofGpus(rules.power(), model, group.utilization())
                        : SheddablePower.ofCpus(rules.power()));
    }

    private LocalDate day(Instant time) {
        return time.atZone(selection.zone()).toLocalDate();
    }

    private void checkLength(RunStatistics.Group group, StepClock clock, long firstStep, long steps) {
        String span = "their submissions run from " + day(Instant.ofEpochMilli(group.firstSubmitMillis)) + " to "
                + day(Instant.ofEpochMilli(group.lastSubmitMillis));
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
                    Text.count(horizons.warmUpDays(), "day"),
                    Text.count(horizons.days(), "day"),
                    horizons.tailDays() == 0 ? "" : " and a tail of " + horizons.tailDays()));
        }
    }

    private Unit unit(RunStatistics.Group group) {
        List<Unit> wanted = group.key.gpu()
                ? List.of(Unit.GPUS)
                : rules.cpuUnit() == null ? List.of(Unit.CPUS, Unit.NODES) : List.of(rules.cpuUnit());
        List<Unit> recorded = wanted.stream().filter(group.units::contains).toList();
        if (recorded.isEmpty()) {
            throw new InputException("none of them records its number of "
                    + String.join(" or ", wanted.stream().map(Unit::symbol).toList()));
        }
        return recorded.stream()
                .filter(unit -> given.names(group.key.cluster(), unit))
                .findFirst()
                .or(() -> recorded.stream()
                        .filter(unit -> !stated(group.key, unit).isEmpty())
                        .findFirst())
                .orElse(recorded.get(0));
    }

    private Baseline baseline(RunStatistics.Group group) {
        if (rules.baseline() == Baseline.OBSERVED && group.startedShare() == 0) {
            throw new InputException(
                    Message.of("they have no recorded start times; replay them with {flex.baseline} fifo"));
        }
        if (rules.baseline() != null) {
            return rules.baseline();
        }
        return group.startedShare() >= STARTS_NEEDED ? Baseline.OBSERVED : Baseline.FIFO;
    }

    private List<Capacity> stated(RunStatistics.Key key, Unit unit) {
        return stated.stream()
                .filter(entry -> entry.cluster().equals(key.cluster())
                        && entry.unit().name().equals(unit.name()))
                .toList();
    }

    private CapacityCurve capacity(RunStatistics.Key key, Unit unit) {
        List<Capacity> entries = given.entries(key.cluster(), unit);
        if (!entries.isEmpty()) {
            return new CapacityCurve(entries);
        }
        Message remedy = Message.of(
                "give the number of {} with {flex.capacity} N, or by date with {flex.capacity}" + " FILE",
                unit.symbol());
        if (stated(key, unit).isEmpty()) {
            String lack = given.entries().isEmpty() ? "the trace states no" : "neither trace nor file states their";
            throw new InputException(Message.of("{} capacity; {}", lack, remedy));
        }
        if (selection.partition() != null) {
            throw new InputException(
                    Message.of("the trace states the whole cluster's capacity, not that of one partition; {}", remedy));
        }
        return new CapacityCurve(stated(key, unit));
    }
}
