package dev.headroom.store;

import dev.headroom.core.Storage;
import dev.headroom.distributed.ParquetTable;
import dev.headroom.distributed.ParquetTable.Part;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.SampleTable;
import dev.headroom.distributed.SampleTable.DatedPart;
import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.distributed.SparkScope;
import dev.headroom.distributed.TaskFunction;
import dev.headroom.model.Attempt;
import dev.headroom.model.Capacity;
import dev.headroom.model.Job;
import dev.headroom.model.JobState;
import dev.headroom.model.Provenance;
import dev.headroom.model.Series;
import dev.headroom.result.IngestResult;
import dev.headroom.result.WriteMode;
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
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Writes a trace's tables into a store, in one {@link Commit}. An append keeps the files that it changes nothing in. */
public final class StoreWriter implements AutoCloseable {
    private static final long FILE_ROWS = 500_000;

    /** The rows of these last days get files of their own, since the next append is likely to replace some. */
    private static final int RECENT_DAYS = 7;

    private final SparkScope scope;
    private final Path root;
    private final Commit commit;
    private final @Nullable Store earlier;
    private @Nullable Supplier<List<DatedPart>> allSamples;

    /** Fails now if the store could not be written. */
    public StoreWriter(SparkScope scope, Path root, WriteMode mode) {
        this.scope = scope;
        this.root = root;
        commit = new Commit(scope.storage(), root, mode);
        earlier = commit.generation() > 1 && mode == WriteMode.APPEND
                ? new Store(scope, root, Manifest.read(scope.storage(), root, commit.generation() - 1))
                : null;
    }

    /** The state that an append adds to. */
    public Optional<Store> earlier() {
        return Optional.ofNullable(earlier);
    }

    /** Has the samples of a new store written in their next pass. An append writes only some, when it commits. */
    public void expectSamples(Records<Series> samples) {
        allSamples = earlier == null ? write(samples) : null;
    }

    /** @param joining may write the {@linkplain #expectSamples expected samples}, so its failures are the commit's */
    public IngestResult commit(Supplier<StoreUpdate> joining) {
        StoreUpdate update;
        Manifest manifest;
        List<String> afterwards;
        try {
            update = joining.get();
            manifest = write(update);
            afterwards = commit.land(manifest);
        } catch (Exception e) {
            throw commit.explain(e);
        }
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
                Stream.concat(provenance.warnings().stream(), afterwards.stream())
                        .toList());
    }

    private Manifest write(StoreUpdate update) {
        TraceTables tables = update.tables();
        // All are asked for before any is written, so that a new store's jobs and attempts come from one pass.
        Map<String, Supplier<List<Part>>> asked = new LinkedHashMap<>();
        asked.put(
                Manifest.JOBS,
                replace(
                        Manifest.JOBS,
                        Job.class,
                        tables.uncachedJobs(),
                        update,
                        job -> RowKey.of(job.cluster(), job.jobId()),
                        job -> day(job.state(), job.endTime())));
        asked.put(
                Manifest.ATTEMPTS,
                replace(
                        Manifest.ATTEMPTS,
                        Attempt.class,
                        tables.attempts(),
                        update,
                        RawTables.BY_JOB,
                        attempt -> day(attempt.state(), attempt.endTime())));
        asked.put(Manifest.CAPACITY, write(Manifest.CAPACITY, scope.records(Capacity.class, tables.capacity())));
        asked.put(Manifest.REJECTS, write(Manifest.REJECTS, tables.rejects()));
        if (!tables.sampleDates().isEmpty()) {
            asked.put(
                    Manifest.JOIN_NOTES,
                    replace(
                            Manifest.JOIN_NOTES,
                            JoinNote.class,
                            update.notes(),
                            update,
                            JoinNote::key,
                            note -> note.kind() == JoinNote.Kind.DOUBTS
                                    ? Long.MAX_VALUE
                                    : LocalDate.parse(note.key()).toEpochDay()));
        }
        Map<String, List<Part>> parts = new HashMap<>();
        asked.forEach((table, files) -> parts.put(table, scope.describing("write " + table, files)));
        List<DatedPart> samples = scope.describing("write samples", () -> writeSamples(update));
        parts.put(Manifest.SAMPLES, samples.stream().map(DatedPart::part).toList());
        return new Manifest(
                Manifest.FORMAT_VERSION,
                commit.generation(),
                parts,
                tables.provenance(),
                samples.stream().collect(Collectors.toMap(file -> file.part().path(), DatedPart::dates)),
                update.state());
    }

    private static long day(JobState state, @Nullable Instant end) {
        return state.unfinished() ? Long.MAX_VALUE : end == null ? 0 : end.toEpochMilli() / Series.DAY_MILLIS;
    }

    private Supplier<List<Part>> write(String table, Records<?> records) {
        return ParquetTable.writeFolderLater(records, root, commit.stems().apply(table));
    }

    /** @param lastDay the day, counted from 1970, up to which a row may change */
    private <T extends Record> Supplier<List<Part>> replace(
            String table,
            Class<T> type,
            Records<T> fresh,
            StoreUpdate update,
            TaskFunction<T, String> key,
            TaskFunction<T, Long> lastDay) {
        Set<String> keys = update.replacedKeys();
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
        Set<String> dates = update.tables().sampleDates();
        List<Supplier<List<Part>>> written = new ArrayList<>();
        if (dates.isEmpty()) {
            written.add(write(table, rows));
        } else {
            long recent = LocalDate.parse(Collections.max(dates)).toEpochDay() - RECENT_DAYS;
            written.add(write(table, rows.filter(row -> lastDay.apply(row) < recent)));
            written.add(write(table, rows.filter(row -> lastDay.apply(row) >= recent)));
        }
        return () -> {
            written.forEach(files -> parts.addAll(files.get()));
            return Compaction.rows(parts) == 0
                    ? parts.subList(0, 1)
                    : parts.stream().filter(part -> part.rows() > 0).toList();
        };
    }

    private List<DatedPart> writeSamples(StoreUpdate update) {
        boolean upgrading = earlier != null && earlier.manifest().packsSamples();
        Set<String> dates = Set.copyOf(upgrading ? update.tables().sampleDates() : update.sampledDates());
        List<DatedPart> parts = new ArrayList<>();
        if (earlier != null && !upgrading) {
            parts.addAll(samplesBesides(dates, earlier));
        }
        if (allSamples != null) {
            parts.addAll(allSamples.get());
        } else if (!dates.isEmpty()) {
            parts.addAll(write(update.tables().samples().filter(series -> dates.contains(series.date())))
                    .get());
        }
        parts.sort(Comparator.comparing(file -> file.dates().get(0)));
        return parts;
    }

    /** The stored samples of the other dates, written again where they share a file with these or are merged. */
    private List<DatedPart> samplesBesides(Set<String> dates, Store store) {
        Manifest stored = store.manifest();
        List<Part> kept = new ArrayList<>(store.parts(Manifest.SAMPLES));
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
            parts.addAll(write(SampleTable.read(scope, root, opened, carried)
                            .group(
                                    series -> ShuffleKeys.within(
                                            SampleTable.month(series.date()),
                                            series.date() + series.key().host()),
                                    Series.class,
                                    ofHost -> ofHost))
                    .get());
        }
        return parts;
    }

    private Supplier<List<DatedPart>> write(Records<Series> samples) {
        TaskFunction<String, String> stems = commit.stems();
        return SampleTable.writeLater(samples, root, month -> stems.apply(Manifest.sampleFolder(month)));
    }

    @Override
    public void close() {
        commit.close();
    }
}
