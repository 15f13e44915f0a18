package dev.headroom.grid.offer;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Storage;
import dev.headroom.grid.workload.CallSource;
import dev.headroom.grid.workload.FileCalls;
import dev.headroom.grid.workload.Signal;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.DateOrder;
import dev.headroom.model.Span;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the files that the settings name hold. Reading them refuses a faulty one.
 *
 * @param price per megawatt-hour
 * @param carbon in grams per kilowatt-hour
 */
record GivenFiles(
        CallSource calls,
        List<Scenario> scenarios,
        @Nullable Signal price,
        @Nullable Signal carbon,
        List<Path> files,
        List<Message> assumptions) {
    private static final List<String> PRICE = List.of("price", "lmp", "cost");
    private static final List<String> CARBON = List.of("carbonintensity", "gco2", "intensity", "carbon");
    private static final List<String> ANY = List.of("freq", "hz", "price", "lmp", "carbon", "gco2", "value");

    static GivenFiles read(SimulationSettings rules, Storage storage, ZoneId zone) {
        Reader reader =
                new Reader(storage, zone, rules.workload().fleet().dateOrder(), new ArrayList<>(), new ArrayList<>());
        SimulationSettings.WhatIfs whatIfs = rules.whatIfs();
        List<Scenario> scenarios = new ArrayList<>(whatIfs.scenarios());
        if (whatIfs.file() != null) {
            scenarios.addAll(
                    Scenario.read(storage, reader.file(Message.setting("simulate.what-if.file"), whatIfs.file())));
        }
        for (Scenario scenario : scenarios) {
            requireSeries(
                    scenario,
                    scenario.priceAbove(),
                    whatIfs.energyPrice(),
                    Message.setting("simulate.what-if.energy-price"));
            requireSeries(
                    scenario, scenario.carbonAbove(), whatIfs.carbon(), Message.setting("simulate.what-if.carbon"));
        }
        return new GivenFiles(
                reader.calls(rules.calls(), rules.workload().seed()),
                scenarios,
                reader.numberOrSeries(Message.setting("simulate.what-if.energy-price"), whatIfs.energyPrice(), PRICE),
                reader.numberOrSeries(Message.setting("simulate.what-if.carbon"), whatIfs.carbon(), CARBON),
                reader.files,
                reader.assumptions);
    }

    private static void requireSeries(Scenario scenario, @Nullable Double level, @Nullable String given, Message flag) {
        if (level != null && (given == null || !Double.isNaN(Cells.number(given)))) {
            throw new InputException(Message.of(
                    "the scenario {} follows a series; give it as {} FILE", Message.quoted(scenario.name()), flag));
        }
    }

    private record Reader(
            Storage storage, ZoneId zone, @Nullable DateOrder order, List<Path> files, List<Message> assumptions) {
        Path file(Message flag, String name) {
            Path file = storage.path(name);
            if (storage.status(file).isEmpty() || storage.isFolder(file)) {
                throw new InputException(Message.of("{} {} is not a file that exists", flag, Message.quoted(name)));
            }
            files.add(file);
            return file;
        }

        CallSource calls(SimulationSettings.Calls rules, int seed) {
            if (rules.file() != null) {
                Path file = file(Message.text("the call file"), rules.file());
                FileCalls given = FileCalls.read(storage, file, zone, order, rules.longestMillis() / 60_000.0);
                List<Span> calls = CallSource.merged(given.times());
                return new CallSource.Recorded(
                        rules.file(), calls, calls.get(0).spanning(calls.get(calls.size() - 1)), rules.move());
            }
            if (rules.signal() == null) {
                return new CallSource.Rate(rules.perYear(), rules.longestMillis(), seed);
            }
            Signal signal = series(Message.setting("simulate.calls.signal"), rules.signal(), rules.column(), ANY);
            double below = requireNonNullElse(rules.below(), Double.NEGATIVE_INFINITY);
            double above = requireNonNullElse(rules.above(), Double.POSITIVE_INFINITY);
            long least = rules.hold() ? rules.longestMillis() : 0;
            long heldUntil = Long.MIN_VALUE;
            List<Span> calls = new ArrayList<>();
            for (Span beyond : signal.where(value -> value < below || value > above)) {
                // A second dip while the response is held starts no second hold.
                heldUntil = beyond.from() < heldUntil ? heldUntil : beyond.from() + least;
                calls.add(new Span(beyond.from(), Math.max(beyond.to(), heldUntil)));
            }
            return new CallSource.Recorded(rules.signal(), CallSource.merged(calls), signal.span(), rules.move());
        }

        @Nullable
        Signal numberOrSeries(Message flag, @Nullable String given, List<String> words) {
            if (given == null) {
                return null;
            }
            double number = Cells.number(given);
            if (number < 0) {
                throw new InputException(Message.of("{} must be zero or more, not {}", flag, Message.quoted(given)));
            }
            return Double.isNaN(number) ? series(flag, given, null, words) : Signal.constant(number);
        }

        private Signal series(Message flag, String name, @Nullable String column, List<String> words) {
            Signal signal = Signal.read(storage, file(flag, name), zone, order, column, words);
            assumptions.add(
                    Message.of("The values of {} are those of its column {}.", flag, Message.quoted(signal.column())));
            return signal;
        }
    }
}
