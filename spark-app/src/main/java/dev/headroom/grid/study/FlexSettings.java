package dev.headroom.grid.study;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.grid.solver.Effort;
import dev.headroom.grid.solver.Instance.Call;
import dev.headroom.grid.solver.Objective;
import dev.headroom.grid.workload.WorkloadSettings;
import dev.headroom.result.FlexStudy.Baseline;
import dev.headroom.result.FlexStudy.Parameter;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoublePredicate;
import org.jspecify.annotations.Nullable;

/**
 * The study's settings, checked. Null is left to the data.
 *
 *
 * @param mergedJobsADay 0 where jobs are not merged
 */
public record FlexSettings(
        WorkloadSettings workload,
        @Nullable Baseline baseline,
        int stepMinutes,
        Effort effort,
        boolean queueEffect,
        Horizons horizons,
        Calls calls,

        Firm firm,
        Sweeps sweeps,
        int mergedJobsADay) {
    static final int DAY_MINUTES = 1440;

    private static final int MOST_DAYS = 30;
    private static final int MOST_CALLS = 10_000;
    private static final int MOST_DRAWS = 1000;

    enum Edge {
        TAIL,
        CLIP
    }

    /** @param tailDays 0 where windows are clipped */
    public record Horizons(int days, int strideDays, int tailDays) {}

    record Calls(
            int minutes,
            int single,
            List<Integer> counts,
            int draws,
            int exampleDay,
            @Nullable String file,
            Objective fileObjective) {}

    public record Firm(
            int calls,
            int draws,
            double reliability,
            @Nullable Double price) {
        static InputException needsKilowatts() {
            return new InputException(
                    Message.of(
                            "{flex.firm.price} needs firm kilowatts: flex.firm.draws above 0,"
                                    + " flex.power.watts = true and, for CPU jobs, flex.power.cpu-busy-watts and flex.power.cpu-idle-watts"));
        }
    }

    record Sweeps(Map<Parameter, List<Double>> values, int calls, int draws) {}

    public static FlexSettings of(Settings settings) {
        int step = settings.integer("flex.step-minutes", 1, 60);
        if (60 % step != 0) {
            throw settings.invalid("flex.step-minutes", "a number of minutes that divides an hour");
        }
        int mergedJobs = settings.integer("flex.merge.jobs-a-day", 1, 10_000);
        Calls calls = calls(settings, step);
        WorkloadSettings workload = WorkloadSettings.of(settings);
        return new FlexSettings(
                workload,
                settings.isSet("flex.baseline") ? settings.choice("flex.baseline", Baseline.class) : null,
                step,
                settings.choice("flex.effort", Effort.class),
                settings.flag("flex.queue-effect"),
                horizons(settings),
                calls,
                firm(settings, workload),
                sweeps(settings, step),
                settings.flag("flex.merge.enabled") ? mergedJobs : 0);
    }

    private static Horizons horizons(Settings settings) {
        int tailDays = settings.integer("flex.horizon.tail-days", 1, MOST_DAYS);
        return new Horizons(
                settings.integer("flex.horizon.days", 1, MOST_DAYS),
                settings.integer("flex.horizon.stride-days", 1, 366),
                settings.choice("flex.horizon.edge", Edge.class) == Edge.TAIL ? tailDays : 0);
    }

    private static Calls calls(Settings settings, int step) {
        int minutes = settings.integer("flex.calls.minutes", 1, DAY_MINUTES);
        settings.requireTogether(
                minutes % step == 0,
                () -> settings.invalid("flex.calls.minutes", "a multiple of the step of " + step + " minutes"));
        List<Double> counts = numbers(
                settings,
                "flex.calls.counts",
                "whole numbers from 1 to " + Text.number(MOST_CALLS),
                count -> count >= 1 && count <= MOST_CALLS && count == Math.rint(count));
        return new Calls(
                minutes,
                Math.min(settings.integer("flex.calls.single", 1, DAY_MINUTES), DAY_MINUTES / step),
                counts.stream().map(Double::intValue).toList(),
                settings.integer("flex.calls.draws", 1, MOST_DRAWS),
                settings.integer("flex.calls.example-day", 1, DAY_MINUTES),
                settings.optionalText("flex.calls.file").orElse(null),
                settings.choice("flex.calls.file-objective", Objective.class));
    }

    private static Firm firm(Settings settings, WorkloadSettings workload) {
        Firm firm = new Firm(
                settings.integer("flex.firm.calls", 1, MOST_CALLS),
                settings.integer("flex.firm.draws", 0, 10 * MOST_DRAWS),
                workload.reliability(),
                workload.price());
        settings.requireTogether(
                firm.price() == null || (firm.draws() > 0 && workload.power().watts()), Firm::needsKilowatts);
        return firm;
    }

    private static Sweeps sweeps(Settings settings, int step) {
        String lengthKey = "flex.sweep.call-length";
        String lengths = "multiples of " + step + " minutes, up to a day";
        Map<Parameter, List<Double>> values = new EnumMap<>(Parameter.class);
        values.put(
                Parameter.DELAY,
                numbers(settings, "flex.sweep.delay", "fractions from 0 to 1", delay -> delay >= 0 && delay <= 1));
        DoublePredicate upToADay = minutes -> minutes >= 0 && minutes <= DAY_MINUTES;
        values.put(Parameter.CALL_LENGTH, numbers(settings, lengthKey, lengths, upToADay.and(minutes -> minutes > 0)));
        values.put(Parameter.PREEMPTION, numbers(settings, "flex.sweep.preemption", "minutes, up to a day", upToADay));
        values.keySet().retainAll(settings.choices("flex.sweep.over", Parameter.class));
        settings.requireTogether(
                values.getOrDefault(Parameter.CALL_LENGTH, List.of()).stream().allMatch(minutes -> minutes % step == 0),
                () -> settings.invalid(lengthKey, "a list of " + lengths));
        return new Sweeps(
                values,
                settings.integer("flex.sweep.calls", 1, MOST_CALLS),
                settings.integer("flex.sweep.draws", 1, MOST_DRAWS));
    }

    private static List<Double> numbers(Settings settings, String key, String expected, DoublePredicate valid) {
        List<Double> values = settings.numbers(key);
        if (!values.stream().allMatch(valid::test)) {
            throw settings.invalid(key, "a list of " + expected);
        }
        return values.stream().distinct().sorted().toList();
    }

    /** The length of the calls at one point of a sweep. */
    double callMinutesAt(Parameter parameter, double value) {
        return parameter == Parameter.CALL_LENGTH ? value : calls.minutes();
    }

    int daySteps() {
        return DAY_MINUTES / stepMinutes;
    }

    /** The day of its horizon on which a call starts, from 1. */
    int dayOf(Call call) {
        return 1 + call.start() / daySteps();
    }

    int horizonSteps() {
        return horizons.days() * daySteps();
    }

    int tailSteps() {
        return horizons.tailDays() * daySteps();
    }

    /** Whether so many calls of this length fit into a horizon without overlapping. */
    boolean fit(int count, double minutes) {
        return count * minutes <= horizons.days() * DAY_MINUTES;
    }

    double callsPerYear(int callsInHorizon) {
        return callsInHorizon * 365.0 / horizons.days();
    }
}
