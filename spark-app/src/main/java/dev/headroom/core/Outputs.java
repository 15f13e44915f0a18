package dev.headroom.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The result files of one run. Each is written under a hidden name and takes its own at {@link #commit}; closing
 * without a commit removes them, and the folders that were made for them.
 */
public final class Outputs implements AutoCloseable {
    private static final String DRAFT = ".headroom-";

    private final Storage storage;
    private final Map<Path, Path> draftByTarget = new LinkedHashMap<>();
    private final List<Path> scratchFolders = new ArrayList<>();
    private final Deque<Path> madeFolders = new ArrayDeque<>();
    private final List<Path> protectedInputs = new ArrayList<>();

    public Outputs(Storage storage) {
        this.storage = storage;
    }

    /** Refuses any later output that would replace one of these files. */
    public Outputs protecting(Collection<Path> inputs) {
        inputs.forEach(input -> protectedInputs.add(resolved(input)));
        return this;
    }

    /** Refuses any later output that would replace a file of these settings, or one that they name. */
    public Outputs protecting(Settings settings) {
        return protecting(SettingFiles.of(settings, storage));
    }

    /** Tries the files that are named, for a run that has not yet read its input, and leaves nothing behind. */
    public static void checkWritable(Storage storage, @Nullable String... files) {
        try (Outputs trial = new Outputs(storage)) {
            Stream.of(files).filter(Objects::nonNull).forEach(file -> trial.draft(storage.path(file)));
        }
    }

    /** Fails now, before any long work, if the file could not be written. */
    public void check(Path file) {
        Path target = resolved(file);
        if (protectedInputs.contains(target)) {
            throw new InputException("cannot write " + Storage.display(file) + ": it is an input of this run");
        }
        boolean special = Storage.isLocal(target)
                && Files.exists(Storage.local(target))
                && !Files.isRegularFile(Storage.local(target));
        if (special || storage.isFolder(target)) {
            throw new InputException(
                    "cannot write " + Storage.display(file) + ": it is a folder or a device, not a file");
        }
        Path probe = hiddenBeside(target);
        try {
            makeFolder(target.getParent());
            storage.write(probe, out -> {});
        } catch (IOException e) {
            throw cannotWrite(file, probe, e);
        } finally {
            storage.discard(probe);
        }
    }

    /** Makes a folder and its parents, to be removed again if they stay empty. */
    private void makeFolder(Path folder) throws IOException {
        Optional<FileStatus> status = storage.status(folder);
        if (status.isPresent()) {
            if (!status.get().isDirectory()) {
                throw new IOException(Storage.display(folder) + " is a file, not a folder");
            }
            return;
        }
        makeFolder(folder.getParent());
        if (!storage.fileSystem(folder).mkdirs(folder)) {
            throw new IOException("the folder " + Storage.display(folder) + " cannot be created");
        }
        madeFolders.push(folder);
    }

    /** The hidden path at which to write what is to become {@code file}. */
    public Path draft(Path file) {
        check(file);
        Path target = resolved(file);
        Path draft = hiddenBeside(target);
        if (draftByTarget.putIfAbsent(target, draft) != null) {
            throw new InputException("cannot write " + Storage.display(file) + ": it is named for two results");
        }
        return draft;
    }

    /** Returns a hidden path for temporary files beside a draft. Closing removes it. */
    public Path scratchBeside(Path draft) {
        Path folder = hiddenBeside(draft);
        scratchFolders.add(folder);
        return folder;
    }

    public void write(Path file, String text) {
        write(file, out -> out.write(text.getBytes(UTF_8)));
    }

    public void write(Path file, Storage.Content content) {
        Path draft = draft(file);
        try {
            storage.write(draft, content);
        } catch (IOException e) {
            throw cannotWrite(file, draft, e);
        }
    }

    public void commit() {
        draftByTarget.forEach((target, draft) -> {
            try {
                storage.move(draft, target);
            } catch (IOException e) {
                throw cannotWrite(target, draft, e);
            }
        });
        draftByTarget.clear();
    }

    @Override
    public void close() {
        draftByTarget.values().forEach(storage::discard);
        scratchFolders.forEach(storage::discard);
        madeFolders.stream().filter(folder -> storage.list(folder).isEmpty()).forEach(storage::discard);
    }

    public static boolean isDraft(Path path) {
        return path.getName().startsWith(DRAFT);
    }

    /** Removes the drafts that killed runs left in a folder. No other run may be writing there. */
    public static void removeDrafts(Storage storage, Path folder) {
        storage.list(folder).stream()
                .map(FileStatus::getPath)
                .filter(Outputs::isDraft)
                .forEach(storage::discard);
    }

    private static Path hiddenBeside(Path file) {
        return new Path(file.getParent(), DRAFT + UUID.randomUUID());
    }

    private static InputException cannotWrite(Path file, Path draft, IOException e) {
        String reason = String.valueOf(e.getMessage())
                .replace(Storage.display(draft), "")
                .replaceAll("^ \\((.*)\\)$", "$1");
        return InputException.cannot("write " + Storage.display(file), new IOException(reason, e));
    }

    /** Follows local links, so that a link to an input is seen to be that input. */
    private Path resolved(Path path) {
        try {
            boolean exists = Storage.isLocal(path) && Files.isRegularFile(Storage.local(path));
            return exists ? storage.path("file:" + Storage.local(path).toRealPath()) : path;
        } catch (IOException e) {
            throw InputException.cannot("resolve " + Storage.display(path), e);
        }
    }
}
