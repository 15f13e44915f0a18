package dev.headroom.routine;

import dev.headroom.Headroom;
import dev.headroom.analysis.routine.RoutineWarning;
import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.distributed.SparkScope;
import dev.headroom.ingest.InputReader;
import dev.headroom.ingest.format.claw.PackagePart;
import dev.headroom.result.WriteMode;
import dev.headroom.store.Store;
import dev.headroom.tools.collect.HistoryFetcher;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Brings the sources' history and the nodes' files into the store, and deletes the raw files that it then holds. */
final class Intake {
    /** A raw folder gets this prefix before it is deleted, so that a kill never leaves half of it to be read. */
    private static final String DELETING = ".deleting-";

    private final SparkSession spark;
    private final Settings settings;
    private final Home home;
    private final Storage storage;
    private final HistoryFetcher fetcher;
    private final RoundLog log;

    /**
     * What the store holds after an append.
     *
     * @param reached for each source whose pages were committed, the time up to which they lack nothing
     * @param hasNodeFiles false if a raw file is still to be read
     */
    record Outcome(Map<PackagePart, Instant> reached, boolean hasNodeFiles) {}

    private record Pages(RawEntry entry, Instant reached) {}

    Intake(SparkSession spark, Settings settings, Home home, RoundLog log) {
        this.spark = spark;
        this.settings = settings;
        this.home = home;
        this.log = log;
        storage = home.storage();
        fetcher = new HistoryFetcher(settings, storage);
    }

    List<PackagePart> sources() {
        return fetcher.sources();
    }

    /** Fetches each source from its start until now, and appends that and the nodes' files in one commit. */
    Outcome take(Map<PackagePart, Instant> starts, Instant now) {
        Map<PackagePart, Pages> fetched = new EnumMap<>(PackagePart.class);
        starts.forEach((source, from) ->
                log.attempt(collecting(source), () -> fetched.put(source, fetch(source, from, now))));
        List<RawEntry> raw = new ArrayList<>();
        boolean hasNodeFiles = listRaw(now, raw);
        List<RawEntry> all = new ArrayList<>(raw);
        fetched.values().forEach(pages -> all.add(pages.entry()));

        Map<RawEntry, Exception> refused = append(all);
        Set<Path> held = held(all.stream().filter(RawEntry::complete).toList());

        Map<PackagePart, Instant> reached = new EnumMap<>(PackagePart.class);
        fetched.forEach((source, pages) -> {
            Exception refusal = refused.get(pages.entry());
            if (refusal == null && held.containsAll(pages.entry().files())) {
                reached.put(source, pages.reached());
            } else {
                log.fail(collecting(source), refusal == null ? "its answer is not text" : RoundLog.reason(refusal));
            }
            storage.discard(pages.entry().path());
        });
        for (RawEntry entry : raw) {
            Exception refusal = refused.get(entry);
            if (refusal != null) {
                hasNodeFiles &= setAsideIfDamaged(entry, refusal);
            } else if (entry.complete() && held.containsAll(entry.files())) {
                log.attempt("delete " + entry.name(), () -> delete(entry));
            } else if (entry.complete()) {
                setAside(
                        entry, "it has a file that is packed, damaged or in no known format; the rest is in the store");
            }
        }
        return new Outcome(reached, hasNodeFiles);
    }

    private static String collecting(PackagePart source) {
        return "collect from " + source.label();
    }

    private Pages fetch(PackagePart source, Instant from, Instant to) {
        Path folder = new Path(home.scratch(), source.label());
        HistoryFetcher.Fetched fetched = fetcher.fetch(source, from, to, folder);
        if (fetched.fault() != null) {
            log.fail(collecting(source), fetched.fault());
        } else if (!fetched.wroteFiles() && source == PackagePart.PROMETHEUS) {
            log.warnings.add(RoutineWarning.ROUTINE_NO_SERIES.of(from));
        }
        RawEntry entry = storage.list(folder).stream()
                .map(run -> RawEntry.of(storage, run, to))
                .findFirst()
                .orElse(new RawEntry(folder, List.of(), true));
        return new Pages(entry, fetched.reached());
    }

    /** Adds the entries of the nodes' folder to the list, and tells whether it could list them all. */
    private boolean listRaw(Instant now, List<RawEntry> entries) {
        List<FileStatus> found = new ArrayList<>();
        boolean all = log.attempt("list the nodes' files", () -> found.addAll(storage.list(home.raw())));
        for (FileStatus entry : found) {
            String name = entry.getPath().getName();
            if (name.startsWith(DELETING)) {
                storage.discard(entry.getPath());
            } else if (!name.startsWith(".")) {
                all &= log.attempt("list the nodes' files", () -> entries.add(RawEntry.of(storage, entry, now)));
            }
        }
        return all;
    }

    /** Appends the entries that can be read, and returns the others with the reasons. */
    private Map<RawEntry, Exception> append(List<RawEntry> entries) {
        List<RawEntry> offered = new ArrayList<>(entries);
        offered.removeIf(entry -> entry.files().isEmpty());
        Map<RawEntry, Exception> refused = new LinkedHashMap<>();
        try {
            ingest(offered);
        } catch (Exception e) {
            findRefused(offered, refused);
            if (refused.isEmpty()) {
                throw e;
            }
            offered.removeAll(refused.keySet());
            ingest(offered);
        }
        return refused;
    }

    private void ingest(List<RawEntry> entries) {
        if (!entries.isEmpty()) {
            log.resultWarnings.addAll(Headroom.on(spark, settings)
                    .ingest(names(entries), Storage.display(home.store()), WriteMode.APPEND)
                    .warnings());
        }
    }

    /** Reads the entries without the store, and halves any list that fails. */
    private void findRefused(List<RawEntry> entries, Map<RawEntry, Exception> refused) {
        try (SparkScope scope = new SparkScope(spark)) {
            InputReader.read(scope, settings, names(entries));
        } catch (Exception e) {
            if (entries.size() == 1) {
                refused.put(entries.get(0), e);
            } else {
                findRefused(entries.subList(0, entries.size() / 2), refused);
                findRefused(entries.subList(entries.size() / 2, entries.size()), refused);
            }
        }
    }

    private static List<String> names(List<RawEntry> entries) {
        return entries.stream().map(RawEntry::name).toList();
    }

    private Set<Path> held(List<RawEntry> entries) {
        List<Path> files =
                entries.stream().flatMap(entry -> entry.files().stream()).toList();
        if (files.isEmpty() || !Store.exists(storage, home.store())) {
            return Set.of();
        }
        try (SparkScope scope = new SparkScope(spark)) {
            return Store.open(scope, home.store()).holds(files);
        }
    }

    /** Tells whether the entry is dealt with. Any other stays where it is, and the next round tries it again. */
    private boolean setAsideIfDamaged(RawEntry entry, Exception refusal) {
        if (!entry.complete()) {
            log.warnings.add(RoutineWarning.ROUTINE_NOT_READ_YET.of().example(Message.file(entry.name())));
            return false;
        }
        if (InputException.behind(refusal).isEmpty() || !entry.isReadable(storage)) {
            log.fail("read " + entry.name(), RoundLog.reason(refusal));
            return false;
        }
        setAside(entry, RoundLog.reason(refusal));
        return true;
    }

    private void setAside(RawEntry entry, String reason) {
        Path plain = new Path(home.setAside(), entry.path().getName());
        Path target = storage.status(plain).isEmpty() ? plain : plain.suffix("-" + UUID.randomUUID());
        log.fail("read " + entry.name() + ", which goes to " + Storage.display(home.setAside()), reason);
        log.attempt("set aside " + entry.name(), () -> home.move(entry.path(), target));
    }

    private void delete(RawEntry entry) {
        Path hidden = new Path(home.raw(), DELETING + UUID.randomUUID());
        home.move(entry.path(), hidden);
        if (!storage.discard(hidden)) {
            throw new InputException("the routine's user may not delete " + Storage.display(hidden));
        }
    }
}
