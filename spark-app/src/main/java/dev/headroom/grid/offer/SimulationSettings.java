package dev.headroom.grid.offer;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.assessment.AssessSettings;
import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.fleet.GpuNames;
import dev.headroom.grid.replay.policy.Throttle;
import dev.headroom.grid.workload.WorkloadSettings;
import dev.headroom.result.Simulation;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code simulate}, checked, with those of the study that a simulation shares.
 *
 * @param scheduler null is left to the data
 * @param kilowatts false where load is counted in devices
 * @param commit null where an offer is sought
 */
public record SimulationSettings(
        WorkloadSettings workload,
        Simulation.@Nullable Scheduler scheduler,
        long assumedLimitMillis,
        boolean kilowatts,
        @Nullable Double commit,
        AssessSettings.TableFormat tableFormat,
        Calls calls,
        OfferTerms offer,
        Levers levers,
        Product product,
        CapCurves curves,
        WhatIfs whatIfs) {
    private static final double MOST = 1e12;
    private static final double YEAR_MINUTES = 365 * 1440;

    private enum LoadUnit {
        KW,
        GPUS
    }

    record Calls(
            long longestMillis,
            double perYear,
            @Nullable String file,
            @Nullable String signal,
            @Nullable Double below,
            @Nullable Double above,
            @Nullable String column,
            boolean hold,
            boolean move) {}

    record OfferTerms(
            @Nullable Integer draws,
            double earlierShare,
            @Nullable Double penalty,
            double maxLateShare,
            double nodeGpus) {}

    /** Those that are switched on, and fast enough for the product. */
    record Levers(boolean pause, boolean cap) {}

    record Product(
            @Nullable String name,
            @Nullable Double leastKilowatts,
            boolean rateKnown,
            @Nullable String note) {}

    record WhatIfs(
            List<Scenario> scenarios,
            @Nullable String file,
            @Nullable String energyPrice,
            @Nullable String carbon) {}

    public static SimulationSettings of(Settings settings) {
        WorkloadSettings workload = WorkloadSettings.of(settings);
        boolean kilowatts = settings.choice("simulate.unit", LoadUnit.class) == LoadUnit.KW;
        Double commit = settings.optionalNumber("simulate.commit", 0, MOST);
        if (commit != null && commit == 0) {
            throw settings.invalid("simulate.commit", "a size above 0");
        }
        // This released setting has no effect now, but a bad value is refused like any other.
        settings.flag("simulate.offer.ceiling");
        OfferTerms offer = new OfferTerms(
                settings.isSet("simulate.offer.draws") ? settings.integer("simulate.offer.draws", 1, 1000) : null,
                settings.number("simulate.offer.earlier-share", 0.1, 0.9),
                settings.optionalNumber("simulate.offer.penalty", 0, MOST),
                settings.fraction("simulate.offer.max-late"),
                settings.number("simulate.offer.node-gpus", 1, MOST));
        settings.requireTogether(
                offer.penalty() == null || workload.price() != null,
                () -> new InputException(Message.of("{simulate.offer.penalty} needs {flex.firm.price}")));
        return new SimulationSettings(
                workload,
                settings.isSet("simulate.scheduler")
                        ? settings.choice("simulate.scheduler", Simulation.Scheduler.class)
                        : null,
                Math.round(3.6e6 * settings.number("simulate.assumed-limit-hours", 0.01, 100_000)),
                kilowatts,
                commit,
                settings.choice("simulate.table-format", AssessSettings.TableFormat.class),
                calls(settings),
                offer,
                levers(settings, kilowatts),
                new Product(
                        text(settings, "simulate.product.name"),
                        settings.optionalNumber("simulate.product.least-kw", 0, MOST),
                        settings.isChosen("simulate.calls.per-year"),
                        text(settings, "simulate.product.note")),
                curves(settings),
                new WhatIfs(
                        settings.texts("simulate.what-if.scenarios").stream()
                                .map(Scenario::parse)
                                .toList(),
                        text(settings, "simulate.what-if.file"),
                        text(settings, "simulate.what-if.energy-price"),
                        text(settings, "simulate.what-if.carbon")));
    }

    private static @Nullable String text(Settings settings, String key) {
        return settings.optionalText(key).orElse(null);
    }

    private static Calls calls(Settings settings) {
        double minutes = settings.number("simulate.calls.minutes", 0.05, 1440);
        Calls calls = new Calls(
                1000 * Math.round(60 * minutes),
                settings.number("simulate.calls.per-year", 0.01, 20_000),
                text(settings, "simulate.calls.file"),
                text(settings, "simulate.calls.signal"),
                settings.optionalNumber("simulate.calls.below", -MOST, MOST),
                settings.optionalNumber("simulate.calls.above", -MOST, MOST),
                text(settings, "simulate.calls.column"),
                settings.flag("simulate.calls.hold"),
                settings.flag("simulate.calls.move"));
        int sources = (calls.file() == null ? 0 : 1) + (calls.signal() == null ? 0 : 1);
        settings.requireTogether(sources < 2, () -> new InputException("give a file of calls or a signal, not both"));
        boolean level = calls.below() != null || calls.above() != null;
        settings.requireTogether(
                calls.signal() == null || level,
                () -> new InputException(Message.of("{simulate.calls.signal} needs a level at which it calls:"
                        + " {simulate.calls.below} or {simulate.calls.above}")));
        // A product's preset brings a level that a rate can do without.
        settings.requireTogether(
                calls.signal() != null || !level || settings.isSet("simulate.product.name"),
                () -> new InputException(Message.of(
                        "{simulate.calls.below} and {simulate.calls.above} need a" + " {simulate.calls.signal}")));
        settings.requireTogether(
                sources > 0 || calls.perYear() * minutes <= YEAR_MINUTES / 2,
                () -> settings.invalid("simulate.calls.per-year", "a rate at which calls fill at most half the time"));
        return calls;
    }

    private static Levers levers(Settings settings, boolean kilowatts) {
        double pauseSeconds = settings.nonNegative("simulate.levers.pause-seconds");
        Double capSeconds = settings.optionalNumber("simulate.levers.cap-seconds", 0, MOST);
        double allowed = requireNonNullElse(settings.optionalNumber("simulate.product.respond-seconds", 0, MOST), MOST);
        Levers on =
                new Levers(settings.flag("simulate.levers.pause"), settings.flag("simulate.levers.cap") && kilowatts);
        Levers fast = new Levers(
                on.pause() && pauseSeconds <= allowed,
                on.cap() && requireNonNullElse(capSeconds, pauseSeconds) <= allowed);
        settings.requireTogether(
                fast.pause() || fast.cap() || on.equals(fast),
                () -> new InputException("no size can be quoted for "
                        + settings.optionalText("simulate.product.name").orElse("this product")
                        + ": it needs a response within " + Text.number(allowed) + " s, and pausing jobs takes "
                        + Text.number(pauseSeconds) + " s. If you have measured that power caps are fast enough on your"
                        + " cluster, give their time as simulate.levers.cap-seconds"));
        return fast;
    }

    private static CapCurves curves(Settings settings) {
        List<String> models = settings.keys("simulate.caps.curves");
        String fallback = text(settings, "simulate.caps.default-curve");
        if (fallback != null && GpuNames.match(models, fallback).isEmpty()) {
            throw settings.invalid("simulate.caps.default-curve", "one of " + String.join(", ", models));
        }
        return new CapCurves(
                models.stream().collect(Collectors.toMap(model -> model, model -> curve(settings, model))), fallback);
    }

    private static CapCurves.Curve curve(Settings settings, String model) {
        String key = "simulate.caps.curves." + model + ".";
        List<Double> watts = settings.numbers(key + "watts");
        List<Double> speed = settings.numbers(key + "speed");
        List<Double> power = settings.numbers(key + "power");
        if (watts.size() < 2
                || IntStream.range(1, watts.size())
                        .anyMatch(i -> watts.get(i) <= 0 || watts.get(i) >= watts.get(i - 1))) {
            throw settings.invalid(key + "watts", "a falling list of two caps or more");
        }
        if (speed.size() != watts.size() || speed.stream().anyMatch(share -> share < 0.01 || share > 1)) {
            throw settings.invalid(key + "speed", "a share from 0.01 to 1 for each cap");
        }
        // A measured share can lie a little above 1.
        if (power.size() != watts.size() || power.stream().anyMatch(share -> share <= 0 || share > 1.1)) {
            throw settings.invalid(key + "power", "a share above 0 and up to 1 for each cap");
        }
        return new CapCurves.Curve(
                settings.number(key + "uncapped-watts", 1, 5000),
                IntStream.range(0, watts.size())
                        .mapToObj(i -> new Throttle(watts.get(i), speed.get(i), Math.min(1, power.get(i))))
                        .toList());
    }
}
