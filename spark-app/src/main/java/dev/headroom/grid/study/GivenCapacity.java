package dev.headroom.grid.study;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.core.Warning;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.DateOrder;
import dev.headroom.ingest.text.SmallTable;
import dev.headroom.ingest.text.TimeReader;
import dev.headroom.model.Capacity;
import dev.headroom.result.FlexStudy.Unit;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** What {@code --capacity} says: one number, or a table of sizes by date, cluster and unit. */
record GivenCapacity(List<Entry> entries) {
    private static final List<String> SIZE = List.of("gpus", "nodes", "cpus", "capacity", "total");
    private static final List<String> DATE = List.of("date", "time", "since");
    private static final List<String> CLUSTER = List.of("cluster");

    /** Null stands for any cluster, any unit and all time. */
    record Entry(
            @Nullable String cluster,
            @Nullable Unit unit,
            @Nullable Instant since,
            double amount) {
        boolean covers(String name) {
            return cluster == null || cluster.equalsIgnoreCase(name);
        }
    }

    /** The file that the setting names, unless it is a number. A setting that is neither is refused. */
    static Optional<Path> file(FlexSettings rules, Storage storage) {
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

    /** With no entries where the setting is not set. */
    static GivenCapacity of(FlexSettings rules, Storage storage, ZoneId zone) {
        List<String> columns =
                Stream.of(DATE, CLUSTER, SIZE).flatMap(List::stream).toList();
        return new GivenCapacity(file(rules, storage)
                .map(file -> read(new SmallTable(storage, file, columns), zone, rules.dateOrder()))
                .orElseGet(() -> Stream.ofNullable(rules.capacity())
                        .map(number -> new Entry(null, null, null, Cells.number(number)))
                        .toList()));
    }

    private static List<Entry> read(SmallTable table, ZoneId zone, @Nullable DateOrder order) {
        String first = table.require(SIZE);
        List<Unit> units = Stream.of(Unit.GPUS, Unit.NODES, Unit.CPUS)
                .filter(unit -> table.column(List.of(unit.label())).isPresent())
                .toList();
        Optional<String> date = table.column(DATE);
        Optional<String> cluster = table.column(CLUSTER);
        List<Entry> entries = new ArrayList<>();
        Map<Entry, Double> seen = new HashMap<>();
        TimeReader times = table.times(zone, order, date.stream().toList());
        table.forEach(row -> {
            String name = cluster.map(column -> Normalizer.normalize(row.text(column), Normalizer.Form.NFC)
                            .toLowerCase(Locale.ROOT))
                    .orElse(null);
            Instant since = date.map(column -> row.time(column, times)).orElse(null);
            List<Entry> found = units.isEmpty()
                    ? List.of(new Entry(name, null, since, row.amount(first)))
                    : units.stream()
                            .filter(unit ->
                                    units.size() == 1 || !row.cell(unit.label()).isEmpty())
                            .map(unit -> new Entry(name, unit, since, row.amount(unit.label())))
                            .toList();
            for (Entry entry : found) {
                if (entry.amount() > FlexSettings.MOST_CAPACITY) {
                    throw new BadRow("a capacity must be at most " + Text.number(FlexSettings.MOST_CAPACITY));
                }
                Double earlier = seen.put(new Entry(name, entry.unit(), since, 0), entry.amount());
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

    /** One size cannot be meant for two clusters, or for both GPUs and CPUs. */
    void checkUnambiguous(List<RunStatistics.Key> keys) {
        for (Entry entry : entries) {
            List<RunStatistics.Key> meant = keys.stream()
                    .filter(key -> entry.covers(key.cluster())
                            && (entry.unit() == null || (entry.unit() == Unit.GPUS) == key.gpu()))
                    .toList();
            if (meant.size() > 1) {
                throw new InputException(Message.of(
                        "{flex.capacity} could mean {}; choose with {select.cluster} and {flex.jobs},"
                                + " or give a file with the columns cluster and gpus, nodes or cpus",
                        meant.stream().limit(3).map(RunStatistics.Key::describe).collect(Collectors.joining(" or "))));
            }
        }
    }

    /** Refuses a file of which nothing was used, and gives warnings where a name may be misspelt. */
    List<Warning> checkUse(List<StudySubject> subjects) {
        List<StudySubject> unsized = subjects.stream()
                .filter(subject -> !entries.isEmpty()
                        && entries(subject.key().cluster(), subject.unit()).isEmpty())
                .toList();
        if (unsized.size() == subjects.size()) {
            throw new InputException(lacks(unsized.get(0)));
        }
        List<Warning> warnings = new ArrayList<>();
        unsized.forEach(subject -> warnings.add(FlexWarning.CAPACITY_NOT_GIVEN.of(lacks(subject))));
        entries.stream()
                .filter(entry -> subjects.stream()
                        .noneMatch(subject -> entry.covers(subject.key().cluster())))
                .map(Entry::cluster)
                .filter(Objects::nonNull)
                .distinct()
                .forEach(stranger ->
                        warnings.add(FlexWarning.CAPACITY_ROWS_UNUSED.of().example(Message.quoted(stranger))));
        return warnings;
    }

    private static Message lacks(StudySubject subject) {
        return Message.of(
                "the {flex.capacity} file gives no {} for {}",
                subject.unit().label(),
                subject.key().describe());
    }

    /** Whether a column of this unit gives the cluster's size. */
    boolean names(String cluster, Unit unit) {
        return entries.stream().anyMatch(entry -> entry.covers(cluster) && entry.unit() == unit);
    }

    List<Capacity> entries(String cluster, Unit unit) {
        return entries.stream()
                .filter(entry -> entry.covers(cluster) && (entry.unit() == null || entry.unit() == unit))
                .map(entry -> new Capacity(cluster, Capacity.Unit.valueOf(unit.name()), entry.since(), entry.amount()))
                .toList();
    }
}
