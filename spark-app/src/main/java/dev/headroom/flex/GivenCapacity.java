package dev.headroom.flex;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.result.FlexStudy.Unit;
import dev.headroom.source.delimited.Cells;
import dev.headroom.trace.Capacity;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** What {@code --capacity} says: one number, or a table of sizes by date, cluster and unit. */
final class GivenCapacity {
    private static final String KEY = "flex.capacity";
    private static final double LARGEST = 1e9;

    private final List<Entry> entries;

    /** Null stands for any cluster, any unit and all time. */
    private record Entry(
            @Nullable String cluster,
            @Nullable Unit unit,
            @Nullable Instant since,
            double amount) {}

    private GivenCapacity(List<Entry> entries) {
        this.entries = entries;
    }

    /** The file that the setting names, unless it is a number. */
    static Optional<Path> file(Settings settings, Storage storage) {
        return settings.optionalText(KEY)
                .filter(text -> Double.isNaN(Cells.number(text)))
                .map(storage::path);
    }

    static @Nullable GivenCapacity of(Settings settings, Storage storage, ZoneId zone) {
        if (!settings.isSet(KEY)) {
            return null;
        }
        Optional<Path> file = file(settings, storage);
        if (file.isEmpty()) {
            double amount = Cells.number(settings.text(KEY));
            if (!(amount > 0 && amount <= LARGEST)) {
                throw new InputException("--capacity must be above 0 and at most " + Text.number(LARGEST) + ", not "
                        + Text.quote(settings.text(KEY)));
            }
            return new GivenCapacity(List.of(new Entry(null, null, null, amount)));
        }
        if (storage.status(file.get()).isEmpty()) {
            throw new InputException(
                    "--capacity " + Text.quote(settings.text(KEY)) + " is neither a number nor a file that exists");
        }
        return new GivenCapacity(read(new SmallTable(storage, file.get()), zone));
    }

    private static List<Entry> read(SmallTable table, ZoneId zone) {
        String first = table.require("gpus", "nodes", "cpus", "capacity", "total");
        List<Unit> units = Stream.of(Unit.GPUS, Unit.NODES, Unit.CPUS)
                .filter(unit -> table.column(unit.label()).isPresent())
                .toList();
        Optional<String> date = table.column("date", "time", "since");
        Optional<String> cluster = table.column("cluster");
        List<Entry> entries = new ArrayList<>();
        Map<Entry, Double> seen = new HashMap<>();
        for (SmallTable.Row row : table.rows()) {
            String name = cluster.map(column -> row.text(column).toLowerCase(Locale.ROOT))
                    .orElse(null);
            Instant since = date.map(column -> row.time(column, zone)).orElse(null);
            List<Entry> found = units.isEmpty()
                    ? List.of(new Entry(name, null, since, row.number(first, 0, LARGEST)))
                    : units.stream()
                            .filter(unit ->
                                    units.size() == 1 || !row.text(unit.label()).isEmpty())
                            .map(unit -> new Entry(name, unit, since, row.number(unit.label(), 0, LARGEST)))
                            .toList();
            for (Entry entry : found) {
                Double earlier = seen.put(new Entry(name, entry.unit(), since, 0), entry.amount());
                if (earlier != null && earlier != entry.amount()) {
                    throw row.fault("an earlier row gives another capacity"
                            + (since == null ? ", and there is no column named date" : " for the same time"));
                }
            }
            entries.addAll(found);
        }
        return entries;
    }

    /** One size cannot be meant for two clusters, or for both GPUs and CPUs. */
    void checkUnambiguous(List<Census.Key> keys) {
        for (Entry entry : entries) {
            List<Census.Key> meant = keys.stream()
                    .filter(key -> covers(entry, key.cluster())
                            && (entry.unit() == null || (entry.unit() == Unit.GPUS) == key.gpu()))
                    .toList();
            if (meant.size() > 1) {
                throw new InputException("--capacity could mean "
                        + meant.stream().limit(3).map(Census.Key::describe).collect(Collectors.joining(" or "))
                        + "; choose with --cluster and --jobs, or give a file with the columns cluster and gpus,"
                        + " nodes or cpus");
            }
        }
        if (entries.stream().noneMatch(entry -> keys.stream().anyMatch(key -> covers(entry, key.cluster())))) {
            throw new InputException("the --capacity file has no row for cluster "
                    + Text.quote(keys.get(0).cluster()));
        }
    }

    boolean names(Unit unit) {
        return entries.stream().anyMatch(entry -> entry.unit() == unit);
    }

    List<Capacity> entries(String cluster, Unit unit) {
        return entries.stream()
                .filter(entry -> covers(entry, cluster) && (entry.unit() == null || entry.unit() == unit))
                .map(entry -> new Capacity(cluster, Capacity.Unit.valueOf(unit.name()), entry.since(), entry.amount()))
                .toList();
    }

    private static boolean covers(Entry entry, String cluster) {
        return entry.cluster() == null || entry.cluster().equalsIgnoreCase(cluster);
    }
}
