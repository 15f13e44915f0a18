package dev.headroom.report;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Text;
import dev.headroom.result.FleetOrigin;
import dev.headroom.result.Simulation;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says how well a replay fits the records, and what its scenarios answer. The terminal and the pages share this. */
record WhatIfWords(Simulation result) {
    private static final int POOLS_NAMED = 3;

    static String scheduler(Simulation.Scheduler scheduler) {
        return switch (scheduler) {
            case FIFO -> "FIFO";
            case EASY -> "EASY backfill";
            case FIRST_FIT -> "first-fit";
        };
    }

    /** Names the schedulers of the pools. */
    String schedulers() {
        return Stream.concat(
                        Stream.of(result.scheduler()), result.pools().stream().map(Simulation.PoolFit::scheduler))
                .distinct()
                .map(WhatIfWords::scheduler)
                .collect(Collectors.joining(" or "));
    }

    static String origin(FleetOrigin origin) {
        return switch (origin) {
            case SITE_FILE -> "from the site file";
            case GIVEN_CAPACITY -> "as given";
            case TRACE -> "as the trace states";
            case TELEMETRY -> "inferred from telemetry";
            case RECORDS -> "inferred from the records";
        };
    }

    /** Returns an empty text for a result that names no pools. */
    String pools() {
        return result.poolOrigin() == null
                ? ""
                : Text.count(result.pools().size(), "pool") + ", " + origin(result.poolOrigin());
    }

    String fit() {
        String replayed =
                Text.duration(requireNonNull(result.baseline().waits()).meanSeconds());
        if (result.recordedWaits() == null) {
            return "Jobs wait " + replayed
                    + " on average in the replay, and the records hold no waits to check that against.";
        }
        List<String> unfit = result.pools().stream()
                .filter(pool -> Boolean.FALSE.equals(pool.fits()))
                .map(Simulation.PoolFit::name)
                .toList();
        return "Jobs wait " + replayed + " on average in the replay, against "
                + Text.duration(result.recordedWaits().meanSeconds()) + " in the records."
                + (unfit.isEmpty() ? "" : " The replay is " + farOff(unfit) + ".");
    }

    private String farOff(List<String> pools) {
        String more = pools.size() > POOLS_NAMED ? " and " + (pools.size() - POOLS_NAMED) + " more" : "";
        return "not within a factor of two of the recorded waits"
                + (result.pools().size() == 1
                        ? ""
                        : pools.stream()
                                .limit(POOLS_NAMED)
                                .map(Text::quote)
                                .collect(Collectors.joining(", ", " in ", more)));
    }

    /** Returns the scenarios that were asked for, and then the alternatives to buying. */
    List<Simulation.WhatIf> all() {
        return Stream.concat(result.whatIfs().stream(), result.alternatives().stream())
                .toList();
    }

    /** Sets the best change of size beside the best change to the jobs. It is empty where there is nothing to compare. */
    String answer() {
        List<String> unfit = all().stream()
                .flatMap(whatIf -> whatIf.unfitPools().stream())
                .distinct()
                .toList();
        Stream<String> caveat = Stream.of("These what-ifs are rough, since the replay is " + farOff(unfit) + ".")
                .filter(any -> !unfit.isEmpty());
        return Stream.of(caveat, best(true), best(false))
                .flatMap(Function.identity())
                .collect(Collectors.joining(" "));
    }

    private Stream<String> best(boolean resizesPool) {
        List<Simulation.WhatIf> kind = all().stream()
                .filter(whatIf -> whatIf.waitHoursSaved() != null && (whatIf.pool() != null) == resizesPool)
                .toList();
        String lead = resizesPool
                ? kind.size() > 1 ? "Of the changes in size, the best is %s, which " : "%s "
                : kind.size() > 1 ? "With no new hardware, the best is %s, which " : "With no new hardware, %s ";
        return kind.stream()
                .max(Comparator.comparingDouble(whatIf -> requireNonNull(whatIf.waitHoursSaved())))
                .map(whatIf -> lead.replace("%s", Text.quote(whatIf.name())) + effect(whatIf) + ".")
                .stream();
    }

    private String effect(Simulation.WhatIf whatIf) {
        double saved = requireNonNull(whatIf.waitHoursSaved());
        Simulation.Waits before = requireNonNull(result.baseline().waits());
        String bound = Boolean.TRUE.equals(whatIf.upperBound()) ? "at most " : "";
        String text = saved == 0
                ? "saves no waiting"
                : (saved > 0 ? "saves " + bound : "adds ") + Text.amount(Math.abs(saved))
                        + (saved > 0 ? " of the " : " to the ")
                        + Text.amount(before.meanSeconds() * before.jobs() / 3600) + " hours that jobs wait";
        if (whatIf.purchaseCost() != null) {
            text += ", for a purchase of " + money(whatIf.purchaseCost());
        }
        if (whatIf.hoursFreed() != null) {
            text += ", and frees " + bound + new SimulationWords(result).hours(whatIf.hoursFreed())
                    + (whatIf.hoursFreedValue() == null ? "" : " worth " + money(whatIf.hoursFreedValue()));
        }
        return text;
    }

    String money(double amount) {
        return Text.amount(amount) + (result.currency() == null ? "" : " " + result.currency());
    }
}
