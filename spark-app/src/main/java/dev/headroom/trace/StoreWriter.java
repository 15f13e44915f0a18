package dev.headroom.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Outputs;
import dev.headroom.core.Storage;
import dev.headroom.result.IngestResult;
import dev.headroom.result.WriteMode;
import dev.headroom.table.Engine;
import dev.headroom.table.Frames;
import dev.headroom.table.Records;
import dev.headroom.table.Summary;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/**
 * One run's change to a store. It writes folders of its own and then takes the next manifest's name, so that the
 * earlier state stays whole until then, and of two runs only one can succeed.
 */
public final class StoreWriter implements AutoCloseable {
    private static final Pattern RUN_FOLDER = Pattern.compile("run-(\\d{6,9})-[0-9a-f]{8}");
    private static final Pattern WRITTEN_BY_SPARK =
            Pattern.compile("\\.?(part-.*\\.parquet|_SUCCESS)(\\.crc)?|_temporary|\\.manifest");

    private final Engine engine;
    private final Storage storage;
    private final Outputs outputs;
    private final Path root;
    private final int generation;
    private final String run;
    private final @Nullable Store earlier;
    private final Map<String, List<Manifest.Folder>> folders = new TreeMap<>();
    private boolean mayBeCommitted;

    /** Fails now if the store could not be written. */
    public StoreWriter(Engine engine, Path root, WriteMode mode) {
        this.engine = engine;
        this.root = root;
        storage = engine.storage();
        generation = Manifest.latestGeneration(storage, root) + 1;
        if (generation > 1 && mode == WriteMode.CREATE) {
            throw new InputException(Storage.display(root)
                    + " already holds a store; add to it with --append, or replace it with --overwrite");
        }
        if (generation == 1
                && mode != WriteMode.OVERWRITE
                && storage.list(root).stream()
                        .map(FileStatus::getPath)
                        .anyMatch(path -> !isRunFolder(path) && !path.getName().startsWith("."))) {
            throw new InputException(
                    Storage.display(root)
                            + " is not empty and is not a store; choose another folder, or write beside its files with --overwrite");
        }
        earlier = generation > 1 && mode == WriteMode.APPEND
                ? new Store(engine, root, Manifest.read(storage, root, generation - 1))
                : null;
        run = String.format(
                Locale.ROOT,
                "run-%06d-%s",
                generation,
                UUID.randomUUID().toString().substring(0, 8));
        outputs = new Outputs(storage);
        outputs.check(Manifest.file(root, generation));
    }

    static boolean isRunFolder(Path path) {
        return RUN_FOLDER.matcher(path.getName()).matches();
    }

    /** The state that an append adds to. */
    public Optional<Tables> earlier() {
        return Optional.ofNullable(earlier);
    }

    /** Writes the tables and commits them. Of the samples, only the dates that changed are written again. */
    public IngestResult commit(Tables tables, Set<String> changedDates) {
        Manifest manifest;
        try {
            write(Manifest.JOBS, tables.jobs());
            write(Manifest.ATTEMPTS, tables.attempts());
            write(Manifest.CAPACITY, engine.records(Capacity.class, tables.capacity()));
            write(Manifest.REJECTS, tables.rejects());
            writeSamples(tables, Set.copyOf(changedDates));
            Counts counts = tables.jobs().summarize(Counts::new);
            manifest = new Manifest(
                    Manifest.FORMAT_VERSION, generation, folders, counts.jobs, counts.attempts, tables.provenance());
            publish(manifest);
        } catch (Exception e) {
            throw explained(e);
        }
        removeUnlisted(manifest);
        Provenance provenance = manifest.provenance();
        return new IngestResult(
                Storage.display(root),
                provenance.sources(),
                manifest.jobs(),
                manifest.attempts(),
                tables.sampleDates().size(),
                provenance.rowsRejected(),
                provenance.samplesDropped(),
                provenance.synthetic(),
                provenance.warnings());
    }

    private void write(String table, Records<?> records) {
        String folder = run + "/" + table;
        Frames.write(Frames.of(records), new Path(root, folder));
        folders.put(table, List.of(Manifest.Folder.measure(storage, root, folder)));
    }

    private void writeSamples(Tables tables, Set<String> changedDates) {
        String folder = run + "/" + Manifest.SAMPLES;
        Map<String, Manifest.Folder> byDate = new TreeMap<>();
        if (earlier != null) {
            earlier.manifest().folders(Manifest.SAMPLES).forEach(kept -> byDate.put(kept.date(), kept));
        }
        if (!changedDates.isEmpty()) {
            Dataset<Row> changed = Frames.of(tables.samples().filter(series -> changedDates.contains(series.date())));
            Frames.write(
                    changed.withColumn(Manifest.DAY_COLUMN, functions.col("date")),
                    new Path(root, folder),
                    Manifest.DAY_COLUMN);
            changedDates.forEach(date -> byDate.put(
                    date, Manifest.Folder.measure(storage, root, folder + "/" + Manifest.DAY_COLUMN + "=" + date)));
        }
        folders.put(Manifest.SAMPLES, List.copyOf(byDate.values()));
    }

    private void publish(Manifest manifest) throws IOException {
        Path draft = new Path(root, run + "/.manifest");
        storage.write(draft, out -> out.write(Json.pretty(manifest).getBytes(UTF_8)));
        // If the answer is lost, the manifest may be in place all the same, and its folders must stay.
        mayBeCommitted = true;
        if (!storage.publish(draft, Manifest.file(root, generation))) {
            mayBeCommitted = false;
            throw new IOException("its manifest could not be put in place");
        }
    }

    private RuntimeException explained(Exception failure) {
        if (!mayBeCommitted && Manifest.latestGeneration(storage, root) >= generation) {
            return new InputException(
                    "another run committed to " + Storage.display(root)
                            + " first; this run changed nothing, so run it again",
                    failure);
        }
        return InputException.behind(failure).map(RuntimeException.class::cast).orElseGet(() -> {
            for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                if (cause instanceof IOException fault) {
                    return InputException.cannot("write the store " + Storage.display(root), fault);
                }
            }
            return new IllegalStateException("cannot write the store " + Storage.display(root), failure);
        });
    }

    /** Removes what this commit replaced, and what runs that can no longer commit left behind. */
    private void removeUnlisted(Manifest manifest) {
        Set<Path> listed = manifest.tables().values().stream()
                .flatMap(List::stream)
                .map(folder -> new Path(root, folder.path()))
                .collect(Collectors.toSet());
        for (FileStatus entry : storage.list(root)) {
            Matcher name = RUN_FOLDER.matcher(entry.getPath().getName());
            if (name.matches()
                    && Integer.parseInt(name.group(1)) <= generation
                    && !name.group().equals(run)) {
                removeOwnFiles(new Path(root, name.group()), listed);
            }
        }
    }

    private void removeOwnFiles(Path folder, Set<Path> listed) {
        if (listed.contains(folder)) {
            return;
        }
        for (FileStatus entry : storage.list(folder)) {
            String name = entry.getPath().getName();
            if (WRITTEN_BY_SPARK.matcher(name).matches()) {
                storage.discard(entry.getPath());
            } else if (entry.isDirectory()) {
                removeOwnFiles(new Path(folder, new Path(null, null, "./" + name)), listed);
            }
        }
        if (storage.list(folder).isEmpty()) {
            storage.discard(folder);
        }
    }

    @Override
    public void close() {
        if (!mayBeCommitted) {
            storage.discard(new Path(root, run));
        }
        outputs.close();
    }

    private static final class Counts implements Summary<Job, Counts> {
        private static final long serialVersionUID = 1L;

        private long jobs;
        private long attempts;

        @Override
        public void add(Job job) {
            jobs++;
            attempts += job.attempts();
        }

        @Override
        public void merge(Counts other) {
            jobs += other.jobs;
            attempts += other.attempts;
        }
    }
}
