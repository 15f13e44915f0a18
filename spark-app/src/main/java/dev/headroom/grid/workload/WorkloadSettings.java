package dev.headroom.grid.workload;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.fleet.FleetSettings;
import dev.headroom.result.FlexStudy.Unit;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code flex} that the study and a simulation share. Null is left to the data.
 *
 * @param reliability the share of calls that a promise must meet
 * @param price of one kilowatt for one year
 */
public record WorkloadSettings(
        Jobs jobs,
        @Nullable Unit cpuUnit,
        FleetSettings fleet,
        double maxDelay,
        double gpuPreemptionMinutes,
        double cpuPreemptionMinutes,
        int seed,
        int warmUpDays,
        Power power,
        Pausable pausable,
        double reliability,
        @Nullable Double price) {
    private static final int DAY_MINUTES = 1440;
    private static final int MOST_CPU_WATTS = 100_000;

    enum Jobs {
        AUTO,
        GPU,
        CPU,
        BOTH
    }

    private enum CpuUnit {
        CPUS,
        NODES
    }

    /** @param utilizationChosen whether {@code assumedUtilization} outranks the mean of the measured jobs */
    public record Power(
            boolean watts,
            @Nullable Double pue,
            double assumedUtilization,
            boolean utilizationChosen,
            @Nullable Double cpuBusyWatts,
            @Nullable Double cpuIdleWatts) {}

    public static WorkloadSettings of(Settings settings) {
        return new WorkloadSettings(
                settings.choice("flex.jobs", Jobs.class),
                settings.isSet("flex.cpu-unit")
                        ? Unit.valueOf(
                                settings.choice("flex.cpu-unit", CpuUnit.class).name())
                        : null,
                FleetSettings.of(settings),
                settings.fraction("flex.max-delay"),
                settings.number("flex.preemption-minutes.gpu", 0, DAY_MINUTES),
                settings.number("flex.preemption-minutes.cpu", 0, DAY_MINUTES),
                settings.integer("flex.seed", 0, Integer.MAX_VALUE),
                settings.integer("flex.horizon.warm-up-days", 0, 366),
                power(settings),
                pausable(settings),
                settings.number("flex.firm.reliability", 0.5, 1),
                settings.optionalNumber("flex.firm.price", 0, 1e12));
    }

    /** Returns the work that one pause adds to a job. */
    public double preemptionMinutes(ClusterWorkload.Key key) {
        return key.gpu() ? gpuPreemptionMinutes : cpuPreemptionMinutes;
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
}
