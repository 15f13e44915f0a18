package dev.headroom.report;

import dev.headroom.core.Text;
import dev.headroom.result.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The parts of a simulation's page about its pools and its scenarios. */
record WhatIfSections(Simulation result) {
    private record Named(String name, Simulation.Outcome figures) {}

    /** Returns the table of each pool's recorded and replayed waits. */
    Html fit() {
        HtmlTable<Simulation.PoolFit> table = new HtmlTable<>(result.pools())
                .name("Pool", Simulation.PoolFit::name)
                .number(
                        ReportWords.capitalised(result.sizeUnit().symbol()),
                        Simulation.PoolFit::meanCapacity,
                        Text::amount)
                .text("Size", pool -> WhatIfWords.origin(pool.sizeOrigin()))
                .text(
                        "Scheduler",
                        pool -> WhatIfWords.scheduler(pool.scheduler()) + (pool.fitted() ? ", best fit" : ""))
                .number("Replayed", pool -> mean(result.baseline().waitsByPool(), pool.name()), Text::duration);
        if (result.recordedWaits() != null) {
            table.number("Recorded", Simulation.PoolFit::recordedMeanSeconds, Text::duration);
            for (Simulation.Scheduler scheduler : Simulation.Scheduler.values()) {
                table.number(
                        "Under " + WhatIfWords.scheduler(scheduler),
                        pool -> pool.tried().stream()
                                .filter(tried -> tried.scheduler() == scheduler)
                                .map(Simulation.SchedulerWait::meanSeconds)
                                .findFirst()
                                .orElse(null),
                        Text::duration);
            }
        }
        return HtmlBlocks.figure("Mean wait in each pool", table.html(), "");
    }

    /** Returns the table of what each scenario saves and costs, or nothing where none saves a known amount. */
    Html savings() {
        WhatIfWords words = new WhatIfWords(result);
        List<Simulation.WhatIf> all = words.all();
        if (all.stream().allMatch(whatIf -> whatIf.waitHoursSaved() == null)) {
            return Html.EMPTY;
        }
        return HtmlBlocks.figure(
                "Waiting saved, and money",
                new HtmlTable<>(all)
                        .name("Scenario", Simulation.WhatIf::name)
                        .number("Hours of waiting saved", Simulation.WhatIf::waitHoursSaved, Text::amount)
                        .number("Purchase", Simulation.WhatIf::purchaseCost, words::money)
                        .number("For each hour saved", Simulation.WhatIf::costPerWaitHourSaved, words::money)
                        .number("Hours freed", Simulation.WhatIf::hoursFreed, Text::amount)
                        .number("Worth", Simulation.WhatIf::hoursFreedValue, words::money)
                        .number("Work killed, up to", Simulation.WhatIf::workKilledGpuHours, Text::amount)
                        .html(),
                "The hours are those of the replayed period, and a purchase lasts longer. Money needs purchase-price and"
                        + " per-gpu-hour in the site file. Ending idle jobs and right-size=all are upper bounds.");
    }

    void whatIfs(Page page) {
        WhatIfWords words = new WhatIfWords(result);
        if (words.all().isEmpty()) {
            return;
        }
        HtmlTable<Simulation.WhatIf> ratios = new HtmlTable<>(words.all())
                .name("Scenario", Simulation.WhatIf::name)
                .number("Mean wait", row -> row.toBaseline().meanWait(), SimulationWords::times)
                .number("Median", row -> row.toBaseline().medianWait(), SimulationWords::times)
                .number("95th", row -> row.toBaseline().p95Wait(), SimulationWords::times)
                .number("Slowdown", row -> row.toBaseline().boundedSlowdown(), SimulationWords::times)
                .number("Occupancy", row -> row.toBaseline().occupancy(), SimulationWords::times)
                .number("Energy", row -> row.toBaseline().energy(), SimulationWords::times)
                .number("Electricity cost", row -> row.toBaseline().cost(), SimulationWords::times)
                .number("Carbon", row -> row.toBaseline().carbon(), SimulationWords::times)
                .number("Jobs changed", Simulation.WhatIf::changedJobs);
        Section section = page.section("What if", "What would change")
                .text(words.answer())
                .add(savings())
                .add(HtmlBlocks.figure(
                        "As ratios to the baseline",
                        ratios.html(),
                        "A dash stands where the baseline's figure is zero or unknown."));
        if (result.baseline().waitsByPool().size() > 1) {
            section.add(HtmlBlocks.figure("Mean wait by pool", waits(Simulation.Outcome::waitsByPool), ""));
        }
        section.add(HtmlBlocks.figure(
                "Mean wait by " + result.sizeUnit().symbol() + " asked for",
                waits(Simulation.Outcome::waitsBySize),
                ""));
    }

    private Html waits(Function<Simulation.Outcome, List<Simulation.Waits>> groups) {
        List<Named> all = new ArrayList<>(List.of(new Named("Baseline", result.baseline())));
        new WhatIfWords(result).all().forEach(whatIf -> all.add(new Named(whatIf.name(), whatIf.outcome())));
        HtmlTable<Named> table = new HtmlTable<>(all).name("Scenario", Named::name);
        for (Simulation.Waits group : groups.apply(result.baseline())) {
            table.number(group.group(), row -> mean(groups.apply(row.figures), group.group()), Text::duration);
        }
        return table.html();
    }

    static @Nullable Double mean(List<Simulation.Waits> groups, String name) {
        return groups.stream()
                .filter(waits -> waits.group().equals(name))
                .map(Simulation.Waits::meanSeconds)
                .findFirst()
                .orElse(null);
    }
}
