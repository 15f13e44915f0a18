package dev.headroom.store;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.InputException;
import dev.headroom.core.Storage;
import dev.headroom.core.Warning;
import dev.headroom.core.Wording;
import dev.headroom.distributed.ParquetTable;
import dev.headroom.distributed.ParquetTable.Part;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.SampleTable;
import dev.headroom.distributed.SampleTable.DatedPart;
import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.distributed.SparkScope;
import dev.headroom.distributed.TaskFunction;
import dev.headroom.model.Attempt;
import dev.headroom.model.Capacity;
import dev.headroom.model.GpuNode;
import dev.headroom.model.Job;
import dev.headroom.model.JobState;
import dev.headroom.model.Provenance;
import dev.headroom.model.Series;
import dev.headroom.result.IngestResult;
import dev.headroom.result.WriteMode;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Writes a trace's tables into a store, in one {@link Commit}. An append rewrites only the files that it changes. */
public final class StoreWriter implements AutoCloseable {
    private static final long FILE_ROWS = 500_000;

    /** The rows of these last days get files of their own, since the next append is likely to replace some. */
    private static final int RECENT_DAYS = 7;

    private final SparkScope scope;
    private final Path root;
    private final Commit commit;
    private final @Nullable Store earlier;
    private final StoredInputs inputs;

    /** Checks at once that the store can be written. */
    public StoreWriter(SparkScope scope, Path root, WriteMode mode) {
        this.scope = scope;
        this.root = root;
        commit = new Commit(scope.storage(), root, mode);
        earlier = commit.generation() > 1 && mode == WriteMode.APPEND
                ? new Store(scope, root, Manifest.read(scope.storage(), root, commit.generation() - 1))
                : null;
        if (earlier != null) {
            // Samples are too large to check on every append, so each file of them is checked when it is read.
            earlier.manifest().tables().keySet().stream()
                    .filter(table -> !table.equals(Manifest.SAMPLES))
                    .forEach(earlier::parts);
        }
        inputs = new StoredInputs(scope, earlier, commit.generation());
    }

    /** The state that an append adds to. */
    public Optional<Store> earlier() {
        return Optional.ofNullable(earlier);
    }

    /** Tells the readers which files the store holds already. */
    public StoredInputs inputs() {
        return inputs;
    }

    /** Turns a failure before or in the commit into a message for the user. */
    public RuntimeException explain(Exception failure) {
        return commit.explain(failure);
    }

    /** Writes the update's rows and publishes them. */
    public IngestResult commit(StoreUpdate update, Wording wording) throws IOException {
        Manifest manifest = write(update);
        List<Warning> afterwards = commit.publish(manifest);
        Provenance provenance = manifest.provenance();
        return new IngestResult(
                Storage.display(root),
                provenance.sources(),
                manifest.rows(Manifest.JOBS),
                manifest.rows(Manifest.ATTEMPTS),
                update.tables().sampleDates().size(),
                provenance.rowsRejected(),
                provenance.samplesDropped(),
                provenance.synthetic(),
                wording.of(provenance.withWarnings(afterwards).warnings()));
    }

    private Manifest write(StoreUpdate update) {
        TraceTables tables = update.tables();
        Set<String> dates = tables.sampleDates();
        long recent =
                dates.isEmpty() ? 0 : LocalDate.parse(Collections.max(dates)).toEpochDay() - RECENT_DAYS;
        Set<String> keys = update.replacedKeys();
        Pass pass = update.pass();
        Map<String, Supplier<List<Part>>> asked = new LinkedHashMap<>();
        asked.put(
                Manifest.JOBS,
                replace(
                        pass,
                        Manifest.JOBS,
                        Job.class,
                        tables.uncachedJobs(),
                        keys,
                        job -> RowKey.of(job.cluster(), job.jobId()),
                        dates.isEmpty() ? null : job -> day(job.state(), job.endTime()) >= recent));
        asked.put(
                Manifest.ATTEMPTS,
                replace(
                        pass,
                        Manifest.ATTEMPTS,
                        Attempt.class,
                        tables.attempts(),
                        keys,
                        RawTables.BY_JOB,
                        dates.isEmpty() ? null : attempt -> day(attempt.state(), attempt.endTime()) >= recent));
        asked.put(Manifest.CAPACITY, write(pass, Manifest.CAPACITY, scope.records(Capacity.class, tables.capacity())));
        StoredInputs.Change read = inputs.change(update.read());
        Set<String> outgrown = read.outgrown();
        asked.put(
                Manifest.REJECTS,
                write(
                        pass,
                        Manifest.REJECTS,
                        tables.rejects().filter(reject -> !outgrown.contains(reject.fingerprint()))));
        asked.put(Manifest.INPUTS, writeInputs(pass, read));
        if (!dates.isEmpty()) {

            asked.put(Manifest.NODES, write(pass, Manifest.NODES, scope.records(GpuNode.class, tables.nodes())));
            asked.put(Manifest.JOIN_NOTES, writeNotes(pass, update, recent));
        }
        pass.run("write jobs");
        if (!dates.isEmpty()) {
            // The work by day depends on the sums of the first pass.
            Pass second = new Pass(scope);
            asked.put(Manifest.WORK, write(second, Manifest.WORK, tables.work()));
            second.run("write work");
        }
        Map<String, List<Part>> parts = new HashMap<>();
        asked.forEach((table, files) -> parts.put(table, files.get()));
        List<DatedPart> samples = scope.describing("write samples", () -> writeSamples(update));
        parts.put(Manifest.SAMPLES, samples.stream().map(DatedPart::part).toList());
        return new Manifest(
                Manifest.FORMAT_VERSION,
                commit.generation(),
                parts,
                tables.provenance().condensed(read.totals()),
                samples.stream().collect(Collectors.toMap(file -> file.part().path(), DatedPart::dates)),
                update.state(),
                checksums(parts));
    }

    private Supplier<List<Part>> writeNotes(Pass pass, StoreUpdate update, long recentDay) {
        Set<String> keys = update.replacedKeys();
        List<Records<JoinNote>> groups = keys == null
                ? update.notes()
                : update.notes().stream().reduce(Records::union).stream().toList();
        List<Supplier<List<Part>>> written = groups.stream()
                .map(notes -> replace(
                        pass,
                        Manifest.JOIN_NOTES,
                        JoinNote.class,
                        notes,
                        keys,
                        JoinNote::key,
                        note -> note.kind() == JoinNote.Kind.DOUBTS
                                || LocalDate.parse(note.key()).toEpochDay() >= recentDay))
                .toList();
        return () -> written.stream().flatMap(files -> files.get().stream()).toList();
    }

    private Supplier<List<Part>> writeInputs(Pass pass, StoredInputs.Change change) {
        int generation = commit.generation();
        return replace(
                pass,
                Manifest.INPUTS,
                InputRow.class,
                scope.records(InputRow.class, change.rows()),
                change.replacedKeys(),
                InputRow::key,
                row -> row.generation() == generation);
    }

    /** Reads back every file that has no checksum yet. A file that is kept keeps its checksum, so damage stays visible. */
    private Map<String, String> checksums(Map<String, List<Part>> tables) {
        Map<String, String> stored = earlier == null
                ? Map.of()
                : requireNonNullElse(earlier.manifest().checksums(), Map.of());
        Map<String, String> checksums = new HashMap<>();
        List<Part> unchecked = new ArrayList<>();
        for (Part part : tables.values().stream().flatMap(List::stream).toList()) {
            String checksum = stored.get(StoreFolder.nameOf(part));
            if (checksum != null) {
                checksums.put(StoreFolder.nameOf(part), checksum);
            } else if (TableFiles.hasItsRows(scope.storage(), root, part)) {
                unchecked.add(part);
            } else {
                throw new InputException("the store " + Storage.display(root) + " is damaged: " + part.path()
                        + " does not hold the rows that were written to it");
            }
        }
        checksums.putAll(TableFiles.checksums(scope, root, unchecked));
        return checksums;
    }

    private static long day(JobState state, @Nullable Instant end) {
        return state.unfinished() ? Long.MAX_VALUE : end == null ? 0 : end.toEpochMilli() / Series.DAY_MILLIS;
    }

    private Supplier<List<Part>> write(Pass pass, String table, Records<?> records) {
        return ParquetTable.write(pass, records, root, commit.pathPrefixes().apply(table));
    }

    /**
     * Writes the fresh rows, and writes again the stored files that hold any of the replaced keys.
     *
     * @param keys null to replace all rows
     * @param recent tells the rows that the next append is likely to replace, which get files of their own
     */
    private <T extends Record> Supplier<List<Part>> replace(
            Pass pass,
            String table,
            Class<T> type,
            Records<T> fresh,
            @Nullable Set<String> keys,
            TaskFunction<T, String> key,
            @Nullable TaskFunction<T, Boolean> recent) {
        List<Part> parts = new ArrayList<>();
        Records<T> rows = fresh;
        if (earlier != null && keys != null) {
            List<Part> opened = new ArrayList<>(earlier.partsWith(table, keys));
            parts.addAll(earlier.parts(table));
            parts.removeAll(opened);
            opened.addAll(Compaction.due(parts, FILE_ROWS / 2));
            parts.removeAll(opened);
            Records<T> carried =
                    ParquetTable.read(scope, type, root, opened).filter(row -> !keys.contains(key.apply(row)));
            int files = (int) (1 + (Compaction.rows(opened) + keys.size()) / FILE_ROWS);
            rows = new Records<>(scope, type, carried.union(fresh).rdd().coalesce(files));
        }
        List<Supplier<List<Part>>> written = new ArrayList<>();
        if (recent == null) {
            written.add(write(pass, table, rows));
        } else {
            written.add(write(pass, table, rows.filter(row -> !recent.apply(row))));
            written.add(write(pass, table, rows.filter(recent)));
        }
        return () -> {
            written.forEach(files -> parts.addAll(files.get()));
            return Compaction.rows(parts) == 0
                    ? parts.subList(0, 1)
                    : parts.stream().filter(part -> part.rows() > 0).toList();
        };
    }

    private List<DatedPart> writeSamples(StoreUpdate update) {
        boolean upgrading = earlier != null && earlier.convertsSamples();
        Set<String> dates = Set.copyOf(upgrading ? update.tables().sampleDates() : update.sampledDates());
        List<DatedPart> parts = new ArrayList<>();
        if (earlier != null && !upgrading) {
            parts.addAll(samplesBesides(dates, earlier));
        }
        if (update.sampleFiles() != null) {
            parts.addAll(update.sampleFiles());
        } else if (!dates.isEmpty()) {
            parts.addAll(write(update.tables().samples().filter(series -> dates.contains(series.date()))));
        }
        parts.sort(Comparator.comparing(file -> file.dates().get(0)));
        return parts;
    }

    /** Returns the files of the other dates' samples. It rewrites those that share a file with these dates, or need compaction. */
    private List<DatedPart> samplesBesides(Set<String> dates, Store store) {
        Manifest stored = store.manifest();
        List<Part> kept = new ArrayList<>(store.found(Manifest.SAMPLES, stored.parts(Manifest.SAMPLES)));
        List<Part> opened = new ArrayList<>(stored.samplesOn(dates));
        kept.removeAll(opened);
        kept.stream()
                .collect(Collectors.groupingBy(part -> new Path(part.path()).getParent()))
                .forEach((month, files) -> opened.addAll(Compaction.due(files, SampleTable.FILE_ROWS / 2)));
        kept.removeAll(opened);
        List<DatedPart> parts = new ArrayList<>();
        kept.forEach(part -> parts.add(new DatedPart(part, stored.datesOf(part))));
        Set<String> carried = new HashSet<>(stored.dates(opened));
        carried.removeAll(dates);
        if (!carried.isEmpty()) {
            parts.addAll(write(SampleTable.read(scope, root, store.verified(opened), carried)
                    .group(
                            series -> ShuffleKeys.within(
                                    SampleTable.month(series.date()),
                                    series.date() + series.key().host()),
                            Series.class,
                            ofHost -> ofHost)));
        }
        return parts;
    }

    private List<DatedPart> write(Records<Series> samples) {
        Pass pass = new Pass(scope);
        Supplier<List<DatedPart>> files = write(pass, samples);
        pass.run("files");
        return files.get();
    }

    /** Writes samples into this commit's files when the pass runs. */
    public Supplier<List<DatedPart>> write(Pass pass, Records<Series> samples) {
        TaskFunction<String, String> prefixes = commit.pathPrefixes();
        return SampleTable.write(pass, samples, root, month -> prefixes.apply(Manifest.sampleFolder(month)));
    }

    @Override
    public void close() {
        commit.close();
    }
}
