package dev.headroom.grid.offer;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.SmallTable;
import dev.headroom.ingest.text.TableHeader;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Changes to the cluster or its jobs, to be replayed beside the baseline. Null is no change.
 *
 * @param pool that gets the added devices; null where each is to be tried
 * @param capWatts a standing cap; with a level of price or carbon, the cap while that is passed, in place of holding
 */
record Scenario(
        String name,
        double addedDevices,
        @Nullable String pool,
        @Nullable Rightsize rightsize,
        @Nullable Double endIdleMinutes,
        @Nullable Double capWatts,
        @Nullable Double priceAbove,
        @Nullable Double carbonAbove)
        implements Serializable {
    static final Scenario BASELINE = new Scenario("baseline", 0, null, null, null, null, null, null);
    private static final int MOST = 200;

    private static final String NAME = "name";
    private static final List<String> CHANGES =
            List.of("add-gpus", "right-size", "end-idle-minutes", "cap-watts", "price-above", "carbon-above");

    /** Which of the advice of {@code analyze} is followed. */
    enum Rightsize {
        FIRM,
        ALL
    }

    /** From text such as {@code add-gpus=-64 right-size=firm}. */
    static Scenario parse(String text) {
        Map<String, String> values = new HashMap<>();
        try {
            for (String change : text.strip().replaceAll("\\s*=\\s*", "=").split("\\s+", -1)) {
                String[] parts = change.split("=", 2);
                String key = known(parts[0]);
                String value = parts.length == 2 ? parts[1] : key.equals("right-size") ? "firm" : "";
                if (value.isEmpty() || values.put(key, value) != null) {
                    throw new BadRow(key + " needs one value, as in add-gpus=64");
                }
            }
            return of(text.strip(), key -> values.getOrDefault(key, ""), key -> {
                double number = Cells.number(values.getOrDefault(key, ""));
                if (Double.isNaN(number)) {
                    throw BadRow.value(key, values.getOrDefault(key, ""), "a number");
                }
                return number;
            });
        } catch (BadRow e) {
            throw new InputException(
                    Message.of("{simulate.what-if.scenarios} {}: {}", Message.quoted(text), e.reason()), e);
        }
    }

    /** A scenario in each row, and a column for each change. */
    static List<Scenario> read(Storage storage, Path file) {
        List<String> columns = Stream.concat(Stream.of(NAME), CHANGES.stream()).toList();
        SmallTable table = new SmallTable(storage, file, columns);
        for (String column : table.names()) {
            try {
                if (!isAside(column)) {
                    table.column(List.of(known(column)));
                }
            } catch (BadRow e) {
                throw table.fault(table.headerLine(), e.reason());
            }
        }
        List<Scenario> scenarios = new ArrayList<>();
        table.forEach(row -> {
            Function<String, String> cell = key -> Cells.isMissing(row.cell(key)) ? "" : row.cell(key);
            String described = CHANGES.stream()
                    .filter(key -> !cell.apply(key).isEmpty())
                    .map(key -> key + "=" + cell.apply(key))
                    .collect(Collectors.joining(" "));
            if (described.isEmpty()) {
                throw new BadRow("the scenario changes nothing");
            }
            if (scenarios.size() == MOST) {
                throw new BadRow("at most " + MOST + " scenarios are run");
            }
            if (row.cell(NAME).matches("(?i)(grand )?(total|sum)s?:?")) {
                throw new BadRow("a row of totals is no scenario");
            }
            scenarios.add(of(
                    requireNonNullElse(row.optionalText(NAME), described),
                    cell,
                    key -> row.number(key) < 0 ? row.number(key) : row.amount(key)));
        });
        return scenarios;
    }

    /** A name, a remark, or the row numbers that pandas and R write. Any other column may be a misspelt change. */
    private static boolean isAside(String column) {
        return TableHeader.normalise(column).matches("|unnamed\\d+|name|(note|remark|comment|description)s?");
    }

    private static String known(String name) {
        return CHANGES.stream()
                .filter(change -> TableHeader.normalise(change).equals(TableHeader.normalise(name)))
                .findFirst()
                .orElseThrow(() ->
                        new BadRow(Text.quote(name) + " is no change; the changes are " + String.join(", ", CHANGES)));
    }

    private static Scenario of(String name, Function<String, String> text, ToDoubleFunction<String> number) {
        BiFunction<String, Double, @Nullable Double> atLeast = (key, least) -> {
            Double value = text.apply(key).isEmpty() ? null : number.applyAsDouble(key);
            if (value != null && (value < least || value > 1e9)) {
                throw BadRow.value(key, text.apply(key), "a number from " + Text.number(least) + " to 1,000,000,000");
            }
            return value;
        };
        String advice = text.apply("right-size").toLowerCase(Locale.ROOT);
        if (!List.of("", "firm", "all").contains(advice)) {
            throw BadRow.value("right-size", advice, "firm or all");
        }
        String added = text.apply("add-gpus");
        int colon = added.lastIndexOf(':');
        double devices = colon < 0
                ? requireNonNullElse(atLeast.apply("add-gpus", -1e9), 0.0)
                : Cells.number(added.substring(colon + 1));
        if (colon == 0 || Double.isNaN(devices) || Math.abs(devices) > 1e9) {
            throw BadRow.value("add-gpus", added, "a number, or a pool and a number as in h100:64");
        }
        return new Scenario(
                Text.shorten(name, 120),
                devices,
                colon < 0 ? null : added.substring(0, colon).strip(),
                advice.isEmpty() ? null : Rightsize.valueOf(advice.toUpperCase(Locale.ROOT)),
                atLeast.apply("end-idle-minutes", 1.0),
                atLeast.apply("cap-watts", 1.0),
                atLeast.apply("price-above", -1e9),
                atLeast.apply("carbon-above", 0.0));
    }

    /** Returns the scenario with its devices added to this pool. */
    Scenario in(String poolName, String newName) {
        return new Scenario(
                newName, addedDevices, poolName, rightsize, endIdleMinutes, capWatts, priceAbove, carbonAbove);
    }

    boolean changesJobs() {
        return rightsize != null || endIdleMinutes != null || capWatts != null;
    }

    boolean followsSignal() {
        return priceAbove != null || carbonAbove != null;
    }
}
