package dev.headroom.fleet;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.DateOrder;
import dev.headroom.ingest.text.SmallTable;
import dev.headroom.ingest.text.TimeReader;
import dev.headroom.model.Capacity;
import java.text.Normalizer;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** What {@code --capacity} says: one number, or a table of sizes by date, cluster, pool and unit. */
public record CapacityFile(List<Entry> entries) {
    private static final List<String> SIZE = List.of("gpus", "nodes", "cpus", "capacity", "total");
    private static final List<String> DATE = List.of("date", "time", "since");
    private static final List<String> CLUSTER = List.of("cluster");
    private static final List<String> POOL = List.of("pool");

    /** Null stands for any cluster, the whole cluster, any unit and all time. */
    public record Entry(
            @Nullable String cluster,
            @Nullable String pool,
            Capacity.@Nullable Unit unit,
            @Nullable Instant since,
            double amount) {
        public boolean covers(String name) {
            return cluster == null || cluster.equalsIgnoreCase(name);
        }
    }

    /** Returns the file that the setting names, unless it is a number. A setting that is neither is refused. */
    public static Optional<Path> path(FleetSettings rules, Storage storage) {
        String text = rules.capacity();
        if (text == null || !Double.isNaN(Cells.number(text))) {
            return Optional.empty();
        }
        Path file = storage.path(text);
        if (storage.status(file).isEmpty()) {
            throw new InputException(
                    Message.of("{flex.capacity} {} is neither a number nor a file that exists", Message.quoted(text)));
        }
        return Optional.of(file);
    }

    /** It has no entries where the setting is not set. */
    public static CapacityFile of(FleetSettings rules, Storage storage, ZoneId zone) {
        List<String> columns =
                Stream.of(DATE, CLUSTER, POOL, SIZE).flatMap(List::stream).toList();
        return new CapacityFile(path(rules, storage)
                .map(file -> read(new SmallTable(storage, file, columns), zone, rules.dateOrder()))
                .orElseGet(() -> Stream.ofNullable(rules.capacity())
                        .map(number -> new Entry(null, null, null, null, Cells.number(number)))
                        .toList()));
    }

    private static List<Entry> read(SmallTable table, ZoneId zone, @Nullable DateOrder order) {
        String first = table.require(SIZE);
        List<Capacity.Unit> units = Stream.of(Capacity.Unit.values())
                .filter(unit -> table.column(List.of(Text.label(unit))).isPresent())
                .toList();
        Optional<String> date = table.column(DATE);
        Optional<String> cluster = table.column(CLUSTER);
        Optional<String> poolColumn = table.column(POOL);
        List<Entry> entries = new ArrayList<>();
        Map<Entry, Double> seen = new HashMap<>();
        TimeReader times = table.times(zone, order, date.stream().toList());
        table.forEach(row -> {
            String name = cluster.map(column -> Normalizer.normalize(row.text(column), Normalizer.Form.NFC)
                            .toLowerCase(Locale.ROOT))
                    .orElse(null);
            String pool = poolColumn.map(row::optionalText).orElse(null);
            Instant since = date.map(column -> row.time(column, times)).orElse(null);
            List<Entry> found = units.isEmpty()
                    ? List.of(new Entry(name, pool, null, since, row.amount(first)))
                    : units.stream()
                            .filter(unit -> units.size() == 1
                                    || !row.cell(Text.label(unit)).isEmpty())
                            .map(unit -> new Entry(name, pool, unit, since, row.amount(Text.label(unit))))
                            .toList();
            for (Entry entry : found) {
                if (entry.amount() > FleetSettings.MOST_CAPACITY) {
                    throw new BadRow("a capacity must be at most " + Text.number(FleetSettings.MOST_CAPACITY));
                }
                Double earlier = seen.put(new Entry(name, pool, entry.unit(), since, 0), entry.amount());
                if (earlier != null && earlier != entry.amount()) {
                    throw new BadRow("an earlier row gives another capacity"
                            + (since == null ? ", and there is no column named date" : " for the same time"));
                }
            }
            entries.addAll(found);
        });
        if (entries.isEmpty()) {
            throw new InputException(Message.of("the {flex.capacity} file has no size in any row"));
        }
        return entries;
    }

    /** Returns the sizes of a cluster's pool, or with a null pool those of the whole cluster. */
    public List<Capacity> sizes(String cluster, @Nullable String pool, Capacity.Unit unit) {
        return entries.stream()
                .filter(entry -> entry.covers(cluster)
                        && Objects.equals(entry.pool, pool)
                        && (entry.unit == null || entry.unit == unit))
                .map(entry -> new Capacity(cluster, unit, entry.since, entry.amount))
                .toList();
    }

    /** Returns the size of each of a cluster's pools, by name. */
    public Map<String, StepCurve> pools(String cluster, Capacity.Unit unit) {
        Map<String, StepCurve> pools = new TreeMap<>();
        entries.stream().map(Entry::pool).filter(Objects::nonNull).distinct().forEach(pool -> {
            List<Capacity> sizes = sizes(cluster, pool, unit);
            if (!sizes.isEmpty()) {
                pools.put(pool, StepCurve.of(sizes));
            }
        });
        return pools;
    }
}
