package dev.headroom.store;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Message;
import dev.headroom.core.Storage;
import dev.headroom.core.Warning;
import dev.headroom.distributed.ParquetTable.Part;
import dev.headroom.model.TraceWarning;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Knows the layout of a store's folder, and deletes files that no manifest needs. It deletes only files that Headroom named. */
record StoreFolder(Storage storage, Path root) {
    private static final String FILES = "table-files";

    /** This folder holds the latest tables for other programs. Its name matches {@code run-*}, as format 1's folders did. */
    private static final String LATEST = "run-latest";

    private static final String LATEST_HIDDEN = ".run-latest";
    private static final Pattern FORMAT_1_RUN = Pattern.compile("run-\\d{6,9}-[0-9a-f]{8}");
    private static final Pattern OWN_FILE = Pattern.compile(
            "part-(?<generation>\\d{6,9})-[0-9a-f]{8}-([0-9a-f-]{36}\\.parquet|manifest\\.json)|part-[0-9a-f-]{36}\\.parquet|\\.manifest");

    static String newRun(int generation) {
        return String.format(
                Locale.ROOT, "%06d-%s", generation, UUID.randomUUID().toString().substring(0, 8));
    }

    static String pathPrefix(String table, String run) {
        return FILES + "/" + table + "/part-" + run + "-";
    }

    Path draft(String run) {
        return new Path(root, FILES + "/part-" + run + "-manifest.json");
    }

    Path table(String name) {
        return new Path(root, FILES + "/" + name);
    }

    boolean holdsOwnFolders() {
        return storage.list(root).stream().anyMatch(StoreFolder::isOwnFolder);
    }

    boolean holdsOtherFiles() {
        return storage.list(root).stream()
                .anyMatch(entry ->
                        !isOwnFolder(entry) && !entry.getPath().getName().startsWith("."));
    }

    private static boolean isOwnFolder(FileStatus entry) {
        return List.of(FILES, LATEST).contains(entry.getPath().getName()) || isFormatOneRun(entry);
    }

    private static boolean isFormatOneRun(FileStatus entry) {
        return FORMAT_1_RUN.matcher(entry.getPath().getName()).matches();
    }

    /** Returns the current path of a listed file, if the file is there and has its length. */
    Optional<String> find(String table, Part part) {
        return Stream.of(part.path(), FILES + "/" + table + "/" + nameOf(part))
                .filter(path -> isWhole(new Path(root, path), part))
                .findFirst();
    }

    private boolean isWhole(Path file, Part part) {
        return storage.status(file)
                .filter(found -> found.getLen() == part.bytes())
                .isPresent();
    }

    void removeRun(String run) {
        remove(new Path(root, FILES), file -> file.getName().startsWith("part-" + run));
    }

    /** Cleans up after a commit, and returns warnings. A failure here does not undo the commit. */
    List<Warning> cleanUp(Manifest manifest) {
        List<Warning> warnings = new ArrayList<>();
        try {
            if (Manifest.latestGeneration(storage, root) == manifest.generation()) {
                showLatest(manifest);
            }
        } catch (IOException | RuntimeException e) {
            warnings.add(TraceWarning.LATEST_NOT_WRITTEN.of(LATEST, Message.worded(String.valueOf(e.getMessage()))));
        }
        try {
            removeOld(manifest);
        } catch (RuntimeException e) {
            // The next commit removes what is left.
        }
        return warnings;
    }

    /** Renews {@link #LATEST}. The folder is hidden while it changes, so that it never shows part of a table. */
    private void showLatest(Manifest manifest) throws IOException {
        Path shown = new Path(root, LATEST);
        Path hidden = new Path(root, LATEST_HIDDEN);
        if (storage.isFolder(shown)) {
            storage.discard(hidden);
            rename(shown, hidden);
        }
        for (Path run : formatOneRuns()) {
            retire(run);
        }
        Set<String> listed = names(manifest);
        if (!listed.containsAll(remove(hidden, file -> !listed.contains(file.getName())))) {
            throw new IOException("a file that was replaced cannot be removed");
        }
        for (String table : Manifest.PUBLIC_TABLES) {
            for (Part part : manifest.parts(table)) {
                Path file = new Path(root, part.path());
                Path twin = new Path(hidden, part.path().substring(FILES.length() + 1));
                // Samples are too many to copy.
                if (!isWhole(twin, part) && !link(file, twin) && !table.equals(Manifest.SAMPLES)) {
                    try (InputStream in = storage.open(file)) {
                        storage.write(twin, in::transferTo);
                    }
                }
            }
        }
        rename(hidden, shown);
    }

    private boolean link(Path file, Path twin) throws IOException {
        // A copy that was cut short may hold the name.
        storage.discard(twin);
        return storage.link(file, twin);
    }

    /** Moves format 1's tables out of their run's folder, so that {@code run-*} matches no job twice. {@link #find} still finds them. */
    private void retire(Path run) throws IOException {
        for (String table : Manifest.PUBLIC_TABLES) {
            for (FileStatus file : storage.list(new Path(run, table))) {
                if (OWN_FILE.matcher(file.getPath().getName()).matches()) {
                    rename(file.getPath(), new Path(table(table), file.getPath().getName()));
                }
            }
        }
    }

    private void rename(Path from, Path to) throws IOException {
        if (storage.status(to).isPresent() || !storage.fileSystem(to).rename(from, to)) {
            throw new IOException(Storage.display(from) + " cannot be renamed");
        }
    }

    private List<Path> formatOneRuns() {
        return storage.list(root).stream()
                .filter(StoreFolder::isFormatOneRun)
                .map(FileStatus::getPath)
                .toList();
    }

    /** Deletes old files. It keeps this generation, the one before for readers that have it open, and the files of later runs. */
    private void removeOld(Manifest manifest) {
        int generation = manifest.generation();
        Set<String> kept = new HashSet<>(names(manifest));
        if (generation > 1) {
            kept.addAll(names(Manifest.read(storage, root, generation - 1)));
        }
        Predicate<Path> old = file -> !kept.contains(file.getName()) && generationOf(file) <= generation;
        remove(new Path(root, FILES), old);
        formatOneRuns().forEach(run -> remove(run, old));
        Manifest.generations(storage, root)
                .filter(earlier -> earlier < generation - 1)
                .forEach(earlier -> storage.discard(Manifest.file(root, earlier)));
    }

    private static Set<String> names(Manifest manifest) {
        return manifest.tables().values().stream()
                .flatMap(List::stream)
                .map(StoreFolder::nameOf)
                .collect(Collectors.toSet());
    }

    static String nameOf(Part part) {
        return part.path().substring(part.path().lastIndexOf('/') + 1);
    }

    static int generationOf(Path file) {
        Matcher name = OWN_FILE.matcher(file.getName());
        return name.matches() ? Integer.parseInt(requireNonNullElse(name.group("generation"), "0")) : 0;
    }

    /** Removes some of Headroom's files below a folder, and folders that are left empty; tells which files stay. */
    private List<String> remove(Path folder, Predicate<Path> unwanted) {
        List<String> staying = new ArrayList<>();
        for (FileStatus entry : storage.list(folder)) {
            Path path = entry.getPath();
            if (entry.isDirectory()) {
                staying.addAll(remove(path, unwanted));
            } else if (OWN_FILE.matcher(path.getName()).matches() && !(unwanted.test(path) && storage.discard(path))) {
                staying.add(path.getName());
            }
        }
        if (staying.isEmpty()) {
            storage.discardIfEmpty(folder);
        }
        return staying;
    }
}
