package dev.headroom.grid.study;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.grid.solver.Effort;
import dev.headroom.grid.solver.Instance.Call;
import dev.headroom.grid.solver.Objective;
import dev.headroom.grid.workload.Pausable;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.DateOrder;
import dev.headroom.ingest.text.TextSettings;
import dev.headroom.result.FlexStudy.Baseline;
import dev.headroom.result.FlexStudy.Parameter;
import dev.headroom.result.FlexStudy.Unit;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * The study's settings, checked. Null is left to the data.
 *
 * @param capacity a number, or the name of a file
 * @param mergedJobsADay 0 where jobs are not merged
 * @param dateOrder that of the capacity and call files, if the user gave it
 */
public record FlexSettings(
        Jobs jobs,
        @Nullable Unit cpuUnit,
        @Nullable Baseline baseline,
        @Nullable String capacity,
        double maxDelay,
        double gpuPreemptionMinutes,
        double cpuPreemptionMinutes,
        int stepMinutes,
        Effort effort,
        int seed,
        boolean queueEffect,
        Horizons horizons,
        Calls calls,
        Power power,
        Pausable pausable,
        Firm firm,
        Sweeps sweeps,
        int mergedJobsADay,
        @Nullable DateOrder dateOrder) {
    static final int DAY_MINUTES = 1440;
    static final double MOST_CAPACITY = 1e9;
    private static final int MOST_DAYS = 30;
    private static final int MOST_CALLS = 10_000;
    private static final int MOST_DRAWS = 1000;
    private static final int MOST_CPU_WATTS = 100_000;

    enum Jobs {
        AUTO,
        GPU,
        CPU,
        BOTH
    }

    enum Edge {
        TAIL,
        CLIP
    }

    private enum CpuUnit {
        CPUS,
        NODES
    }

    /** @param tailDays 0 where windows are clipped */
    public record Horizons(int days, int strideDays, int warmUpDays, int tailDays) {}

    record Calls(
            int minutes,
            int single,
            List<Integer> counts,
            int draws,
            int exampleDay,
            @Nullable String file,
            Objective fileObjective) {}

    /** @param utilizationChosen whether {@code assumedUtilization} outranks the mean of the measured jobs */
    record Power(
            boolean watts,
            @Nullable Double pue,
            double assumedUtilization,
            boolean utilizationChosen,
            @Nullable Double cpuBusyWatts,
            @Nullable Double cpuIdleWatts) {}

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
        return new FlexSettings(
                settings.choice("flex.jobs", Jobs.class),
                settings.isSet("flex.cpu-unit")
                        ? Unit.valueOf(
                                settings.choice("flex.cpu-unit", CpuUnit.class).name())
                        : null,
                settings.isSet("flex.baseline") ? settings.choice("flex.baseline", Baseline.class) : null,
                capacity(settings),
                settings.fraction("flex.max-delay"),
                settings.number("flex.preemption-minutes.gpu", 0, DAY_MINUTES),
                settings.number("flex.preemption-minutes.cpu", 0, DAY_MINUTES),
                step,
                settings.choice("flex.effort", Effort.class),
                settings.integer("flex.seed", 0, Integer.MAX_VALUE),
                settings.flag("flex.queue-effect"),
                horizons(settings),
                calls(settings, step),
                power(settings),
                pausable(settings),
                firm(settings),
                sweeps(settings, step),
                settings.flag("flex.merge.enabled") ? mergedJobs : 0,
                TextSettings.of(settings).dateOrder());
    }

    private static @Nullable String capacity(Settings settings) {
        String text = settings.optionalText("flex.capacity").orElse(null);
        double amount = text == null ? Double.NaN : Cells.number(text);
        if (amount <= 0 || amount > MOST_CAPACITY) {
            throw new InputException(Message.of(
                    "{flex.capacity} must be above 0 and at most {}, not {} (setting flex.capacity)",
                    MOST_CAPACITY,
                    Message.quoted(settings.text("flex.capacity"))));
        }
        return text;
    }

    private static Horizons horizons(Settings settings) {
        int tailDays = settings.integer("flex.horizon.tail-days", 1, MOST_DAYS);
        return new Horizons(
                settings.integer("flex.horizon.days", 1, MOST_DAYS),
                settings.integer("flex.horizon.stride-days", 1, 366),
                settings.integer("flex.horizon.warm-up-days", 0, 366),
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

    private static Power power(Settings settings) {
        String busyKey = "flex.power.cpu-busy-watts";
        String idleKey = "flex.power.cpu-idle-watts";
        Double busy = settings.optionalNumber(busyKey, 0, MOST_CPU_WATTS);
        Double idle = settings.optionalNumber(idleKey, 0, MOST_CPU_WATTS);
        boolean watts = settings.flag("flex.power.watts");
        settings.requireTogether(
                (busy == null) == (idle == null),
                () -> new InputException("set both of " + busyKey + " and " + idleKey + ", or neither"));
        if (watts && busy != null && idle != null) {
            settings.requireTogether(
                    idle <= busy, () -> settings.invalid(idleKey, "a number from 0 to " + Text.number(busy)));
        }
        return new Power(
                watts,
                settings.optionalNumber("flex.power.pue", 1, 10),
                settings.fraction("flex.power.assume-util"),
                settings.isChosen("flex.power.assume-util"),
                busy,
                idle);
    }

    private static Pausable pausable(Settings settings) {
        try {
            return new Pausable(
                    settings.texts("flex.pausable.partitions"),
                    settings.texts("flex.pausable.accounts"),
                    settings.texts("flex.pausable.users"),
                    settings.optionalText("flex.pausable.job-name")
                            .map(Pattern::compile)
                            .orElse(null),
                    60 * settings.nonNegative("flex.pausable.min-run-minutes"));
        } catch (PatternSyntaxException e) {
            throw settings.invalid("flex.pausable.job-name", "a regular expression");
        }
    }

    private static Firm firm(Settings settings) {
        Firm firm = new Firm(
                settings.integer("flex.firm.calls", 1, MOST_CALLS),
                settings.integer("flex.firm.draws", 0, 10 * MOST_DRAWS),
                settings.number("flex.firm.reliability", 0.5, 1),
                settings.optionalNumber("flex.firm.price", 0, 1e12));
        settings.requireTogether(
                firm.price() == null || (firm.draws() > 0 && settings.flag("flex.power.watts")), Firm::needsKilowatts);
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
