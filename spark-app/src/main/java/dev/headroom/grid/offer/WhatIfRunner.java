package dev.headroom.grid.offer;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Numbers;
import dev.headroom.fleet.GpuNames;
import dev.headroom.fleet.Pool;
import dev.headroom.result.Simulation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Replays the baseline and the scenarios side by side, and sets each scenario against the baseline. */
final class WhatIfRunner {
    /** What a purchase is set beside, unless the user asked for such a change. */
    private static final Scenario RIGHT_SIZE = Scenario.parse("right-size=firm");

    private static final Scenario END_IDLE = Scenario.parse("end-idle-minutes=60");

    private final List<Pool> pools;

    /** For each scenario that was asked for, itself or its variant for each pool. */
    private final List<List<Scenario>> asked;

    private final List<Scenario> alternatives = new ArrayList<>();

    record Results(
            ScenarioExperiment.Outcome baseline,
            List<Simulation.WhatIf> whatIfs,
            List<Simulation.WhatIf> alternatives) {}

    /** @param measured whether any job's use is known, without which there is no alternative to buying */
    WhatIfRunner(List<Scenario> scenarios, List<Pool> pools, boolean measured) {
        this.pools = pools;
        asked = scenarios.stream().map(this::variants).toList();
        if (measured && scenarios.stream().anyMatch(scenario -> scenario.addedDevices() > 0)) {
            if (scenarios.stream().allMatch(scenario -> scenario.rightsize() == null)) {
                alternatives.add(RIGHT_SIZE);
            }
            if (scenarios.stream().allMatch(scenario -> scenario.endIdleMinutes() == null)) {
                alternatives.add(END_IDLE);
            }
        }
    }

    private List<Scenario> variants(Scenario scenario) {
        if (scenario.pool() != null) {
            return List.of(scenario.in(named(scenario, scenario.pool()).name(), scenario.name()));
        }
        if (scenario.addedDevices() == 0) {
            return List.of(scenario);
        }
        return pools.stream()
                .map(pool ->
                        scenario.in(pool.name(), scenario.name() + (pools.size() == 1 ? "" : " in " + pool.name())))
                .toList();
    }

    /** A pool is also known by one of its partitions, or by a GPU model that no other pool has. */
    private Pool named(Scenario scenario, String name) {
        return Stream.<Predicate<Pool>>of(
                        pool -> pool.name().equals(name),
                        pool -> pool.name().equalsIgnoreCase(name),
                        pool -> pool.partitions().contains(name),
                        pool -> pool.models().stream()
                                .anyMatch(model ->
                                        GpuNames.match(List.of(name), model).isPresent()))
                .map(test -> pools.stream().filter(test).toList())
                .filter(found -> found.size() == 1)
                .map(found -> found.get(0))
                .findFirst()
                .orElseThrow(() -> new InputException(Message.of(
                        "the scenario {} names the pool {}, and the pools are {}",
                        Message.quoted(scenario.name()),
                        Message.quoted(name),
                        Message.join(
                                ", ",
                                pools.stream()
                                        .map(pool -> Message.quoted(pool.name()))
                                        .toList()))));
    }

    private Stream<Scenario> all() {
        return Stream.concat(asked.stream().flatMap(List::stream), alternatives.stream());
    }

    boolean needsAdvice() {
        return all().anyMatch(scenario -> scenario.rightsize() != null);
    }

    Results run(
            RunQueue queue,
            ReplayTerms terms,
            EnergyTerms energy,
            List<Simulation.PoolFit> fits,
            SimulationCaveats caveats) {
        List<String> names = pools.stream().map(Pool::name).toList();
        Iterator<ScenarioExperiment.Outcome> outcomes = queue.run(
                        ScenarioExperiment.Outcome.class,
                        Stream.concat(Stream.of(Scenario.BASELINE), all())
                                .map(scenario -> new ScenarioExperiment(terms, energy, names, scenario))
                                .toList())
                .iterator();
        ScenarioExperiment.Outcome baseline = outcomes.next();
        List<Simulation.WhatIf> whatIfs = new ArrayList<>();
        for (List<Scenario> variants : asked) {
            List<Simulation.WhatIf> ranked = new ArrayList<>();
            for (Scenario scenario : variants) {
                ScenarioExperiment.Outcome outcome = outcomes.next();
                caveats.whatIf(scenario, outcome, baseline.figures());
                ranked.add(whatIf(scenario, outcome, baseline.figures(), fits));
            }
            ranked.sort(Comparator.comparing(
                    Simulation.WhatIf::waitHoursSaved, Comparator.nullsLast(Comparator.reverseOrder())));
            whatIfs.addAll(ranked);
        }
        List<Simulation.WhatIf> others = new ArrayList<>();
        for (Scenario scenario : alternatives) {
            ScenarioExperiment.Outcome outcome = outcomes.next();
            // No job changes where the records cannot tell, which must not look like a saving of zero.
            if (outcome.changed() > 0) {
                caveats.whatIf(scenario, outcome, baseline.figures());
                others.add(whatIf(scenario, outcome, baseline.figures(), fits));
            }
        }
        return new Results(baseline, whatIfs, others);
    }

    private Simulation.WhatIf whatIf(
            Scenario scenario,
            ScenarioExperiment.Outcome outcome,
            Simulation.Outcome baseline,
            List<Simulation.PoolFit> fits) {
        Simulation.Waits before = baseline.waits();
        Simulation.Waits after = outcome.figures().waits();
        Double saved = before == null || after == null || before.jobs() != after.jobs()
                ? null
                : Numbers.tidy((before.meanSeconds() - after.meanSeconds()) * before.jobs() / 3600);
        Double purchase = pools.stream()
                .filter(pool -> pool.name().equals(scenario.pool())
                        && pool.purchasePrice() != null
                        && scenario.addedDevices() > 0)
                .map(pool -> requireNonNull(pool.purchasePrice()) * scenario.addedDevices())
                .findFirst()
                .orElse(null);
        boolean frees = scenario.changesJobs() && scenario.capWatts() == null && outcome.changed() > 0;
        boolean onePool = scenario.pool() != null && !scenario.changesJobs() && !scenario.followsSignal();
        return new Simulation.WhatIf(
                /* name= */ scenario.name(),
                /* changedJobs= */ outcome.changed(),
                /* outcome= */ outcome.figures(),
                /* toBaseline= */ ScenarioExperiment.ratios(outcome.figures(), baseline),
                /* pool= */ scenario.pool(),
                /* waitHoursSaved= */ saved,
                /* purchaseCost= */ purchase,
                /* costPerWaitHourSaved= */ purchase == null || saved == null || saved <= 0 ? null : purchase / saved,
                /* hoursFreed= */ frees ? outcome.freed().hours() : null,
                /* hoursFreedValue= */ frees ? outcome.freed().cost() : null,
                /* killedJobs= */ scenario.endIdleMinutes() == null ? null : outcome.killed(),
                /* workKilledGpuHours= */ scenario.endIdleMinutes() == null ? null : outcome.workKilled(),
                /* upperBound= */ scenario.rightsize() == Scenario.Rightsize.ALL || scenario.endIdleMinutes() != null,
                /* unfitPools= */ fits.stream()
                        .filter(fit -> Boolean.FALSE.equals(fit.fits())
                                && (!onePool || fit.name().equals(scenario.pool())))
                        .map(Simulation.PoolFit::name)
                        .toList());
    }
}
