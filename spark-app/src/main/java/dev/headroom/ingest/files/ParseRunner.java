package dev.headroom.ingest.files;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.Warning;
import dev.headroom.distributed.JavaSerialization;
import dev.headroom.distributed.NamedKey;
import dev.headroom.distributed.RecordBatches;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.SparkScope;
import dev.headroom.distributed.TaskFunction;
import dev.headroom.model.Attempt;
import dev.headroom.model.Capacity;
import dev.headroom.model.ExportWindow;
import dev.headroom.model.FileRole;
import dev.headroom.model.Ingestion;
import dev.headroom.model.InputCounts;
import dev.headroom.model.Job;
import dev.headroom.model.Reject;
import dev.headroom.model.Series;
import dev.headroom.model.SeriesKey;
import dev.headroom.store.RawTables;
import dev.headroom.store.Store;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** What a {@link Source} reads into. It runs parsers as Spark tasks and keeps the account of every row. */
public final class ParseRunner {
    private static final long REJECTS_PER_TASK = 200_000;
    private static final long LEAST_SPLIT_BYTES = 2 << 20;

    /** Telemetry packs to a quarter of its text or less, and every later shuffle pays for the number of splits. */
    private static final int TELEMETRY_PACKING = 4;

    private final SparkScope scope;
    private final Settings settings;
    private final InputSettings input;
    private final List<InputCounts> counts = new ArrayList<>();
    private final List<Capacity> capacity = new ArrayList<>();
    private final List<ExportWindow> windows = new ArrayList<>();
    private final Set<String> sampleDates = new TreeSet<>();
    private final Set<String> clusters = new TreeSet<>();
    private final Set<String> sources = new LinkedHashSet<>();
    private final Set<String> exporters = new TreeSet<>();
    private final InputWarnings warnings = new InputWarnings();
    private final Map<Path, List<InputCounts>> stored = new HashMap<>();
    private Records<Attempt> attempts;
    private Records<Series> samples;
    private Records<Reject> rejects;
    private @Nullable ZoneId zone;
    private boolean relativeTimes;
    private @Nullable Store earlier;

    /** Works on the records that share a key, and may count cases of a warning as {@link ParseOutput#note} does. */
    @FunctionalInterface
    public interface Joiner<T> extends Serializable {
        List<Attempt> join(List<T> group, Consumer<Warning> note);
    }

    /** Starts on a partition, on an executor. What it gives reads, rejects or skips a row, given its place there from 1. */
    @FunctionalInterface
    public interface RowParser<R, T extends Record> extends Serializable {
        ObjLongConsumer<R> start(ParseOutput<T> out);
    }

    private record Joined(List<Attempt> attempts, List<Warning> notes) {}

    public ParseRunner(SparkScope scope, Settings settings) {
        this.scope = scope;
        this.settings = settings;
        attempts = scope.records(Attempt.class, List.of());
        samples = scope.records(Series.class, List.of());
        rejects = scope.records(Reject.class, List.of());
        input = InputSettings.of(settings);
        zone = input.zone();
    }

    /** Names the store that this input is appended to. */
    public void appendsTo(@Nullable Store store) {
        earlier = store;
    }

    public @Nullable Store earlier() {
        return earlier;
    }

    public Settings settings() {
        return settings;
    }

    public InputSettings input() {
        return input;
    }

    public Storage storage() {
        return scope.storage();
    }

    /** The name that the user gave for records that name no cluster, else {@code fallback}. */
    public String cluster(String fallback) {
        return input.cluster().equals(Job.UNNAMED_CLUSTER) ? fallback : input.cluster();
    }

    /** Notes that the store holds this file. {@link #parse} then takes its counts, and does not open it. */
    public void passOver(InputFile file, List<InputCounts> itsCounts) {
        stored.put(file.path(), itsCounts);
    }

    public boolean passesOver(InputFile file) {
        return stored.containsKey(file.path());
    }

    /** Parses files now, in one Spark job. {@code parserFor} runs on the driver, where it can study the file's head. */
    public <T extends Record> Records<T> parse(
            List<InputFile> given, FileRole role, Class<T> type, Function<InputFile, SplitParser<T>> parserFor) {
        given.forEach(file -> counts.addAll(stored.getOrDefault(file.path(), List.of())));
        List<InputFile> files = given.stream().filter(file -> !passesOver(file)).toList();
        if (files.isEmpty()) {
            return scope.records(type, List.of());
        }
        return parse(files, role, type, files.stream().map(parserFor).toList());
    }

    private <T extends Record> Records<T> parse(
            List<InputFile> files, FileRole role, Class<T> type, List<SplitParser<T>> parsers) {
        long bytes = files.stream().mapToLong(InputFile::length).sum();
        long splitBytes = splitBytes(bytes, role);
        List<List<Split>> splits = FileSplits.of(scope, files, parsers, splitBytes);
        int partitions =
                (int) Math.min(splits.stream().mapToInt(List::size).sum(), (bytes + splitBytes - 1) / splitBytes);
        List<SplitTask<T>> tasks = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            for (Split split : splits.get(i)) {
                tasks.add(new SplitTask<>(
                        tasks.size(), partitions, split, files.get(i).fingerprint(), role, type, parsers.get(i)));
            }
        }
        Storage storage = scope.storage();
        int maxLineBytes = input.limits().lineBytes();

        JavaRDD<SplitTask.Batch> batches = scope.keep(scope.context()
                .parallelize(tasks.stream().map(JavaSerialization::wrap).toList(), partitions)
                .mapPartitions(some -> SplitTask.runAll(some, storage, maxLineBytes)));
        // Kept apart, so that a pass over counts or rejects does not read gigabytes of samples.
        JavaRDD<SplitTask.Batch> small =
                role == FileRole.TELEMETRY ? scope.keep(batches.mapPartitions(SplitTask::withoutSamples)) : batches;
        String step = "parse " + files.get(0).name() + (files.size() > 1 ? " and " + (files.size() - 1) + " more" : "");
        List<byte[]> tallies = scope.describing(step, ofKind(small, SplitTask.Kind.TALLY)::collect);
        long[] linesBefore = new long[tasks.size()];
        List<SplitCounts> totals = totalsByFile(splits, tallies, linesBefore);

        List<Optional<SplitParser<T>>> corrected = IntStream.range(0, files.size())
                .mapToObj(i -> parsers.get(i).corrected(files.get(i), settings, totals.get(i).reports))
                .toList();
        if (corrected.stream().anyMatch(Optional::isPresent)) {
            batches.unpersist(true);
            return parse(
                    files,
                    role,
                    type,
                    IntStream.range(0, files.size())
                            .mapToObj(i -> corrected.get(i).orElse(parsers.get(i)))
                            .toList());
        }
        SplitCounts all = new SplitCounts();
        for (int i = 0; i < files.size(); i++) {
            InputFile file = files.get(i);
            counts.add(totals.get(i).of(file.name(), file.fingerprint(), file.length(), role));
            warnings.parsed(file.name(), totals.get(i));
            all.append(totals.get(i));
        }
        keepRejects(small, all.rejected, linesBefore);
        keepSamples(batches, all.sampleDates);
        clusters.addAll(all.clusters);
        return records(type, small);
    }

    /** Returns whether a file of job rows is large enough for several tasks. */
    public boolean hasSeveralSplits(InputFile file) {
        return file.whole().inParts(splitBytes(file.length(), FileRole.JOBS)).size() > 1;
    }

    /** Equal splits, as many as keep every core busy to the end. */
    private long splitBytes(long bytes, FileRole role) {
        double most = (double) input.splitBytes() * (role == FileRole.TELEMETRY ? TELEMETRY_PACKING : 1);
        int cores = scope.context().defaultParallelism();
        double splits = cores * Math.max(1, Math.ceil(bytes / most / cores));
        return (long) Math.min(most, Math.max(LEAST_SPLIT_BYTES, Math.ceil(bytes / splits)));
    }

    /** Parses rows that are in no file, now, in one Spark job. */
    public <R, T extends Record> Records<T> parseRows(
            String name, JavaRDD<R> rows, FileRole role, Class<T> type, RowParser<R, T> parser) {
        int partitions = rows.getNumPartitions();
        JavaRDD<SplitTask.Batch> batches = scope.keep(rows.mapPartitionsWithIndex(
                (task, part) -> new SplitTask.Harvest<>(name, name, role, type, partitions)
                        .ofRows(task, part, parser)
                        .iterator(),
                false));
        List<byte[]> tallies = scope.describing("parse " + name, ofKind(batches, SplitTask.Kind.TALLY)::collect);
        long[] linesBefore = new long[tallies.size()];
        SplitCounts total = SplitCounts.sum(tallies, linesBefore);
        counts.add(total.of(name, total.lines + "-" + Long.toHexString(total.rowHashes), 0, role));
        keepRejects(batches, total.rejected, linesBefore);
        keepSamples(batches, total.sampleDates);
        clusters.addAll(total.clusters);
        return records(type, batches);
    }

    @SuppressWarnings("unchecked")
    private <T extends Record> Records<T> records(Class<T> type, JavaRDD<SplitTask.Batch> batches) {
        return type == Attempt.class
                ? (Records<T>) presorted(Attempt.class, RawTables.BY_JOB, batches, SplitTask.Kind.ATTEMPTS)
                : scope.unpack(type, ofKind(batches, SplitTask.Kind.RECORDS));
    }

    private <T extends Record> Records<T> presorted(
            Class<T> type, NamedKey<T> key, JavaRDD<SplitTask.Batch> batches, SplitTask.Kind kind) {
        return scope.presorted(
                type,
                key,
                batches.getNumPartitions(),
                batches.filter(batch -> batch.kind == kind).mapToPair(batch -> new Tuple2<>(batch.key, batch.bytes)));
    }

    private void keepSamples(JavaRDD<SplitTask.Batch> batches, Set<String> dates) {
        if (!dates.isEmpty()) {
            sampleDates.addAll(dates);
            samples =
                    samples.union(presorted(Series.class, RawTables.BY_DAY_AND_HOST, batches, SplitTask.Kind.SAMPLES));
        }
    }

    private static JavaRDD<byte[]> ofKind(JavaRDD<SplitTask.Batch> batches, SplitTask.Kind kind) {
        return batches.filter(batch -> batch.kind == kind).map(batch -> batch.bytes);
    }

    /** Adds up each file's tallies, and notes how many of its lines come before each task's split. */
    private static List<SplitCounts> totalsByFile(List<List<Split>> splits, List<byte[]> tallies, long[] linesBefore) {
        List<SplitCounts> totals = new ArrayList<>();
        int task = 0;
        for (List<Split> ofFile : splits) {
            SplitCounts total = new SplitCounts();
            for (int end = task + ofFile.size(); task < end; task++) {
                linesBefore[task] = total.lines;
                total.append(JavaSerialization.<SplitCounts>open(tallies.get(task)));
            }
            totals.add(total);
        }
        return totals;
    }

    private void keepRejects(JavaRDD<SplitTask.Batch> batches, long count, long[] linesBefore) {
        if (count > 0) {
            rejects = rejects.union(new Records<>(
                    scope,
                    Reject.class,
                    batches.filter(batch -> batch.kind == SplitTask.Kind.REJECTS)
                            .coalesce((int) (1 + count / REJECTS_PER_TASK))
                            .flatMap(batch -> RecordBatches.unpack(Reject.class, batch.bytes).stream()
                                    .map(reject -> SplitCounts.shifted(reject, linesBefore[batch.task]))
                                    .iterator())));
        }
    }

    /** Adds attempts. Repeats are merged later, across files and appends. */
    public void add(Records<Attempt> found) {
        attempts = attempts.union(found);
    }

    /** Adds the attempts made from rows that belong together, such as a job's row and those of its steps. */
    public <T extends Record> void addJoined(Records<T> rows, TaskFunction<T, String> key, Joiner<T> joiner) {
        Records<Joined> joined = rows.group(key, Joined.class, group -> {
            List<Warning> notes = new ArrayList<>();
            return List.of(new Joined(joiner.join(group, notes::add), notes));
        });
        int partitions = joined.rdd().getNumPartitions();
        JavaRDD<SplitTask.Batch> batches = scope.keep(joined.rdd().mapPartitions(part -> {
            SplitTask.Harvest<Attempt> harvest =
                    new SplitTask.Harvest<>("", "", FileRole.JOBS, Attempt.class, partitions);
            part.forEachRemaining(group -> {
                group.attempts().forEach(harvest.out::row);
                group.notes()
                        .forEach(note -> harvest.out.note(
                                note,
                                group.attempts().isEmpty()
                                        ? null
                                        : group.attempts().get(0)));
            });
            return harvest.finish(0, 0).iterator();
        }));
        List<byte[]> tallies = ofKind(batches, SplitTask.Kind.TALLY).collect();
        SplitCounts total = SplitCounts.sum(tallies, new long[tallies.size()]);
        total.notes.toList().forEach(note -> warn(total.dated(note)));
        if (total.read > 0) {
            add(records(Attempt.class, batches));
        }
    }

    /** Corrects the keys of the samples parsed so far, by what only the whole input could tell. */
    public void relabel(TaskFunction<SeriesKey, SeriesKey> correction) {
        samples = samples.map(
                Series.class,
                series -> new Series(series.date(), correction.apply(series.key()), series.times(), series.values()));
    }

    /** Notes DaemonSets whose pods are exporters and no jobs, so that a store knows them in other inputs too. */
    public void addExporters(Set<String> daemonSets) {
        exporters.addAll(daemonSets);
    }

    /** Returns an action that forgets the telemetry parsed from now on, so that it can be parsed again. */
    public Runnable undoPoint() {
        int files = counts.size();
        Records<Series> earlierSamples = samples;
        Records<Reject> earlierRejects = rejects;
        return () -> {
            counts.subList(files, counts.size()).clear();
            samples = earlierSamples;
            rejects = earlierRejects;
        };
    }

    public void addCapacity(List<Capacity> entries) {
        capacity.addAll(entries);
    }

    /** States what time a scheduler's exports cover, so that gaps show, also between appends. */
    public void covers(List<ExportWindow> exports) {
        windows.addAll(exports);
    }

    /** Names a format among those of this input, as results list them. */
    public void holds(Source source) {
        sources.add(source.name());
    }

    /** Warns of the input as a whole. */
    public void warn(Warning warning) {
        warnings.add(warning);
    }

    public InputWarnings warnings() {
        return warnings;
    }

    /** States the zone in which the cluster keeps its days; one that the user named outranks it. */
    public void keepsDaysIn(ZoneId own) {
        zone = requireNonNullElse(zone, own);
    }

    /** States that times count from an arbitrary origin. */
    public void hasRelativeTimes() {
        relativeTimes = true;
    }

    /** The counts of the files parsed so far. */
    public List<InputCounts> counts() {
        return List.copyOf(counts);
    }

    public RawTables finish(boolean synthetic, List<Path> files) {

        Ingestion ingestion = new Ingestion(
                List.copyOf(sources),
                warnings.addedTo(counts),
                settings.describe("input"),
                zone == null ? null : zone.getId(),
                relativeTimes,
                synthetic,
                warnings.general(),
                warnings.refuted(),
                List.copyOf(windows),
                List.copyOf(exporters));
        return new RawTables(attempts, clusters, samples, sampleDates, capacity, rejects, List.of(ingestion), files);
    }
}
