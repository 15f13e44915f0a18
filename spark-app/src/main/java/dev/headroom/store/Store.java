package dev.headroom.store;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.distributed.ParquetSearch;
import dev.headroom.distributed.ParquetTable;
import dev.headroom.distributed.ParquetTable.Part;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.SampleTable;
import dev.headroom.distributed.SparkScope;
import dev.headroom.distributed.TaskFunction;
import dev.headroom.model.Attempt;
import dev.headroom.model.Capacity;
import dev.headroom.model.DailyWork;
import dev.headroom.model.GpuNode;
import dev.headroom.model.InputCounts;
import dev.headroom.model.Job;
import dev.headroom.model.JobTag;
import dev.headroom.model.Provenance;
import dev.headroom.model.Reject;
import dev.headroom.model.Series;
import dev.headroom.model.SeriesKey;
import dev.headroom.store.FileChecksums.Content;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;

/** A store's tables, as its latest manifest lists them. */
public final class Store implements TraceTables {
    private final SparkScope scope;
    private final Path root;
    private final Manifest manifest;
    private final Set<Part> verified = new HashSet<>();

    /** The columns by which a row of {@code inputs} is looked up. */
    private record InputName(String file, String fingerprint) {
        boolean isAmong(Set<String> shortNames, Set<String> fingerprints) {
            return fingerprints.contains(fingerprint) || shortNames.contains(InputRow.shortName(file));
        }
    }

    Store(SparkScope scope, Path root, Manifest manifest) {
        this.scope = scope;
        this.root = root;
        this.manifest = manifest;
    }

    public static boolean exists(Storage storage, Path root) {
        return Manifest.latestGeneration(storage, root) > 0;
    }

    public static Store open(SparkScope scope, Path root) {
        return new Store(
                scope, root, Manifest.read(scope.storage(), root, Manifest.latestGeneration(scope.storage(), root)));
    }

    /** Tells whether the folder holds files of a run that never committed. */
    public static boolean unfinished(Storage storage, Path root) {
        return !exists(storage, root) && new StoreFolder(storage, root).holdsOwnFolders();
    }

    /** Refuses a setting that applies only to raw files. It would be ignored, and the user would misread the result. */
    public void refuseRawOptions(Settings settings) {
        for (String key :
                List.of("input.telemetry", "input.recipe", "input.utilization-metric", "input.idle-utilization")) {
            String wanted = String.valueOf(settings.describe(key).get(key));
            if (settings.isChosen(key)
                    && provenance().ingestions().stream()
                            .noneMatch(ingestion -> wanted.equalsIgnoreCase(
                                    String.valueOf(ingestion.settings().get(key))))) {
                throw new InputException(Storage.display(root) + " is a store, and " + key
                        + " applies when files are read; set it when you ingest them");
            }
        }
    }

    Manifest manifest() {
        return manifest;
    }

    StoreFolder folder() {
        return new StoreFolder(scope.storage(), root);
    }

    /** Returns a table's files, after checking each for damage. */
    List<Part> parts(String table) {
        return verified(found(table, manifest.parts(table)));
    }

    /** Reads the files that were not checked yet, and refuses any that differs from what the manifest says. */
    List<Part> verified(List<Part> parts) {
        List<Part> unchecked =
                parts.stream().filter(part -> !verified.contains(part)).toList();
        Map<String, String> expected = manifest.checksums();
        Map<String, String> found = expected == null ? Map.of() : TableFiles.checksums(scope, root, unchecked);
        for (Part part : unchecked) {
            String name = StoreFolder.nameOf(part);
            if (expected == null
                    ? !TableFiles.hasItsRows(scope.storage(), root, part)
                    : !Objects.equals(expected.get(name), found.get(name))) {
                throw missing(part);
            }
            verified.add(part);
        }
        return parts;
    }

    /** Returns the files at their current paths. Only their lengths are checked. */
    List<Part> found(String table, List<Part> parts) {
        return parts.stream()
                .map(part -> new Part(
                        folder().find(table, part).orElseThrow(() -> missing(part)), part.bytes(), part.rows()))
                .toList();
    }

    List<Part> partsWith(String table, Set<String> keys) {
        return keys.isEmpty()
                ? List.of()
                : scope.describing(
                        "find the " + table + " that change",
                        () -> ParquetSearch.partsWith(
                                scope, RowKey.class, root, parts(table), row -> keys.contains(row.text())));
    }

    /** The rows of {@code inputs} that have one of these {@linkplain InputRow#shortName names} or fingerprints. */
    List<InputRow> inputs(Set<String> shortNames, Set<String> fingerprints) {
        TaskFunction<InputRow, Boolean> wanted =
                row -> new InputName(row.file(), row.fingerprint()).isAmong(shortNames, fingerprints);
        if (manifest.listsInputs()) {
            return inputsOfManifest().stream().filter(wanted::apply).toList();
        }
        return scope.describing("look up the input files", () -> {
            List<Part> parts = ParquetSearch.partsWith(
                    scope, InputName.class, root, parts(Manifest.INPUTS), row -> row.isAmong(shortNames, fingerprints));
            return ParquetTable.read(scope, InputRow.class, root, parts)
                    .filter(wanted)
                    .collect();
        });
    }

    /** The inputs that a store of format 1 or 2 lists in its manifest. */
    List<InputRow> inputsOfManifest() {
        return !manifest.listsInputs()
                ? List.of()
                : provenance().inputs().stream()
                        .collect(Collectors.groupingBy(InputCounts::fingerprint, TreeMap::new, Collectors.toList()))
                        .values()
                        .stream()
                        .map(counts -> InputRow.withoutChecksum(counts, manifest.generation()))
                        .toList();
    }

    /** Returns those of these plain files that the store holds, byte for byte as they are now. */
    public Set<Path> holds(List<Path> files) {
        Map<String, List<InputRow>> rows =
                inputs(files.stream().map(Store::shortName).collect(Collectors.toSet()), Set.of()).stream()
                        .collect(Collectors.groupingBy(row -> InputRow.shortName(row.file())));
        List<Content> present = files.stream()
                .filter(file -> rows.containsKey(shortName(file)))
                .flatMap(file -> scope.storage().status(file).map(found -> new Content(file, found.getLen())).stream())
                .toList();
        Set<Path> held = new HashSet<>();
        FileChecksums.of(scope, present).forEach((content, checksum) -> {
            if (rows.getOrDefault(shortName(content.file()), List.of()).stream()
                    .anyMatch(row -> row.bytes() == content.bytes() && checksum.equals(row.checksum()))) {
                held.add(content.file());
            }
        });
        return held;
    }

    private static String shortName(Path file) {
        return InputRow.shortName(Storage.display(file));
    }

    private InputException missing(Part part) {
        return new InputException("the store " + Storage.display(root)
                + (Manifest.latestGeneration(scope.storage(), root) > manifest.generation() + 1
                        ? " has had two commits or more since it was opened; read it again"
                        : " is damaged: " + part.path() + " is missing or changed"));
    }

    List<Path> files(String table) {
        return parts(table).stream().map(part -> new Path(root, part.path())).toList();
    }

    private <T extends Record> Records<T> table(String name, Class<T> type) {
        return ParquetTable.read(scope, type, root, parts(name));
    }

    @Override
    public Records<Job> jobs() {

        return table(Manifest.JOBS, Job.class);
    }

    @Override
    public Records<Attempt> attempts() {
        return table(Manifest.ATTEMPTS, Attempt.class);
    }

    /** Returns the attempts of the jobs with these {@linkplain RowKey keys}. */
    public Records<Attempt> attempts(Set<String> keys) {
        return ParquetTable.read(scope, Attempt.class, root, partsWith(Manifest.ATTEMPTS, keys))
                .filter(attempt -> keys.contains(RowKey.of(attempt.cluster(), attempt.jobId())));
    }

    /** Reads only those columns of the attempts that the type has. */
    public <T extends Record> Records<T> attemptColumns(Class<T> type) {
        return table(Manifest.ATTEMPTS, type);
    }

    @Override
    public Records<DailyWork> work() {
        return table(Manifest.WORK, DailyWork.class);
    }

    @Override
    public List<GpuNode> nodes() {
        return manifest.rows(Manifest.NODES) == 0
                ? List.of()
                : table(Manifest.NODES, GpuNode.class).collect();
    }

    /** Whether it has samples from a release that kept no use over time. They must be joined again when it is read. */
    public boolean lacksUseOverTime() {
        return !sampleDates().isEmpty() && !manifest.tables().containsKey(Manifest.WORK);
    }

    /** The clusters that the job records name. */
    public List<String> clusters() {
        record Named(String cluster) {}
        return joinState()
                .map(JoinState::clusters)
                .orElseGet(() -> attemptColumns(Named.class)
                        .rdd()
                        .map(Named::cluster)
                        .distinct()
                        .collect());
    }

    public Records<JoinNote> joinNotes() {
        return table(Manifest.JOIN_NOTES, JoinNote.class);
    }

    public Optional<JoinState> joinState() {
        return Optional.ofNullable(manifest.join());
    }

    @Override
    public Records<Series> samples() {
        return samples(sampleDates());
    }

    @Override
    public Records<Series> samples(Set<String> dates) {
        List<Part> parts = verified(found(Manifest.SAMPLES, manifest.samplesOn(dates)));
        Records<Series> stored = manifest.packsSamples()
                ? ParquetTable.read(scope, Series.class, root, parts)
                : SampleTable.read(scope, root, parts, dates);
        return lacksJobNumbers() ? stored.map(Series.class, Store::numberedByJob) : stored;
    }

    /** Whether its files of samples differ from what this release writes, so that its first append writes them again. */
    boolean convertsSamples() {
        return manifest.packsSamples() || lacksJobNumbers();
    }

    /** Formats 1 and 2 took slurm-job-exporter's GPU numbers for the node's. Only its warning shows that it was read. */
    private boolean lacksJobNumbers() {
        return lacksUseOverTime()
                && provenance().inputs().stream()
                        .flatMap(input -> input.warnings().stream())
                        .anyMatch(
                                warning -> warning.message().parts().toString().contains("slurm-job-exporter"));
    }

    /** That exporter's series name a job's user and account, and no GPU's UUID. */
    private static Series numberedByJob(Series series) {
        SeriesKey key = series.key();
        JobTag job = key.job();
        boolean ofExporter = job != null
                && !job.pod()
                && job.user() != null
                && job.account() != null
                && (key.uuid() == null || key.slice() != null);
        return job == null || !ofExporter
                ? series
                : new Series(
                        series.date(),
                        key.withGpu(SeriesKey.gpuOfJob(job.id(), key.gpu())),
                        series.times(),
                        series.values());
    }

    @Override
    public Set<String> sampleDates() {
        return manifest.dates(manifest.parts(Manifest.SAMPLES));
    }

    @Override
    public List<Capacity> capacity() {
        return table(Manifest.CAPACITY, Capacity.class).collect();
    }

    @Override
    public Records<Reject> rejects() {
        return table(Manifest.REJECTS, Reject.class);
    }

    @Override
    public Provenance provenance() {
        return manifest.provenance();
    }

    @Override
    public List<Path> files() {
        return IntStream.rangeClosed(Math.max(1, manifest.generation() - 1), manifest.generation())
                .mapToObj(generation -> Manifest.file(root, generation))
                .toList();
    }
}
