package dev.headroom.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Text;
import dev.headroom.result.DataPeriod;
import dev.headroom.result.Offer;
import dev.headroom.result.Simulation;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A simulation for the terminal. */
public final class SimulationSummary {
    private static final String ROW = "  %-30s %9s %9s %8s %8s %7s %11s %7s %12s";
    private static final String POOL_ROW = "  %-30s %9s %-14s %9s %9s  %s";
    private static final int LONGEST_NAME = 30;

    private SimulationSummary() {}

    public static String of(Simulation result) {
        SimulationWords words = new SimulationWords(result);
        WhatIfWords replay = new WhatIfWords(result);
        Offer offer = result.offer();
        Terminal text = new Terminal();
        Stream.of(words.sentence(), replay.fit(), replay.answer(), offer == null ? "" : words.pauseRisk(offer))
                .filter(sentence -> !sentence.isEmpty())
                .forEach(sentence -> text.line("%s", sentence));
        pools(result, text);
        if (!result.whatIfs().isEmpty()) {
            whatIfs(result, text);
        }
        text.line("");
        if (offer != null) {
            text.field("Product", requireNonNullElse(offer.product(), ""))
                    .field("Tested on", words.test(offer))
                    .field("Cost to users", words.hours(offer.hoursLostPerYear()) + " a year; " + late(offer.cost()))
                    .field(
                            "Money a year",
                            offer.money() == null
                                    ? ""
                                    : Text.amount(offer.money().net()) + ": " + words.money(offer.money()))
                    .field(
                            "Met by month",
                            offer.byMonth().stream()
                                    .map(month -> month.name() + " " + SimulationWords.share(month.share()))
                                    .collect(Collectors.joining(", ")));
        }
        Simulation.Calls calls = result.calls();
        if (calls != null) {
            text.field(
                            "In the tables",
                            calls.met() + " of " + Text.count(calls.count(), "call") + " met; "
                                    + words.hours(calls.cost().hoursLost()) + " lost; " + late(calls.cost()))
                    .field("No wider test", requireNonNullElse(result.noOffer(), ""));
        }
        text.field("Records cover", DataPeriod.describe(result.period()))
                .field("Replayed", words.scope())
                .field("Pools", replay.pools())
                .field("Power", FlexWords.powerBasis(result.watts(), result.sizeUnit()))
                .field(
                        "Waits, replayed",
                        SimulationWords.waits(requireNonNull(result.baseline().waits())))
                .field(
                        "Waits, recorded",
                        result.recordedWaits() == null ? "unknown" : SimulationWords.waits(result.recordedWaits()));
        return text.toString();
    }

    private static void pools(Simulation result, Terminal text) {
        text.line("\n" + POOL_ROW, "Pool", result.sizeUnit().symbol(), "scheduler", "mean wait", "recorded", "size");
        for (Simulation.PoolFit pool : result.pools()) {
            Double replayed = WhatIfSections.mean(result.baseline().waitsByPool(), pool.name());
            if (replayed == null && pool.meanCapacity() == 0) {
                continue;
            }
            text.line(
                    POOL_ROW,
                    Text.shorten(pool.name(), LONGEST_NAME),
                    Text.amount(pool.meanCapacity()),
                    WhatIfWords.scheduler(pool.scheduler()),
                    ReportWords.orDash(replayed, Text::duration),
                    ReportWords.orDash(pool.recordedMeanSeconds(), Text::duration),
                    WhatIfWords.origin(pool.sizeOrigin()));
        }
    }

    private static String late(Simulation.UserCost cost) {
        return SimulationWords.late(cost.lateShare()) + " of jobs late";
    }

    private static void whatIfs(Simulation result, Terminal text) {
        Simulation.Outcome baseline = result.baseline();
        Simulation.Waits waits = requireNonNull(baseline.waits());
        text.line(
                        "\n" + ROW,
                        "What if",
                        "occupancy",
                        "mean wait",
                        "p95 wait",
                        "slowdown",
                        "kWh",
                        "electricity",
                        "kg CO2",
                        "hours saved")
                .line(
                        ROW,
                        "baseline",
                        FlexWords.percent(baseline.occupancy()),
                        Text.duration(waits.meanSeconds()),
                        Text.duration(waits.p95Seconds()),
                        Text.number(waits.boundedSlowdown()),
                        ReportWords.orDash(baseline.energyKwh(), Text::amount),
                        ReportWords.orDash(baseline.cost(), Text::amount),
                        ReportWords.orDash(baseline.carbonKg(), Text::amount),
                        "");
        for (Simulation.WhatIf whatIf : new WhatIfWords(result).all()) {
            Simulation.Ratios ratios = whatIf.toBaseline();
            text.line(
                    ROW,
                    Text.shorten(whatIf.name(), LONGEST_NAME),
                    times(ratios.occupancy()),
                    times(ratios.meanWait()),
                    times(ratios.p95Wait()),
                    times(ratios.boundedSlowdown()),
                    times(ratios.energy()),
                    times(ratios.cost()),
                    times(ratios.carbon()),
                    ReportWords.orDash(whatIf.waitHoursSaved(), Text::amount));
        }
    }

    private static String times(@Nullable Double ratio) {
        return ReportWords.orDash(ratio, SimulationWords::times);
    }
}
