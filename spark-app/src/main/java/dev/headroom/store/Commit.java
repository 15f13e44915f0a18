package dev.headroom.store;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Outputs;
import dev.headroom.core.Storage;
import dev.headroom.core.Warning;
import dev.headroom.distributed.TaskFunction;
import dev.headroom.result.WriteMode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/**
 * One commit to a store. It writes new files, and then publishes the next manifest. Readers see the earlier state until
 * then, and of two concurrent commits only one can succeed.
 */
final class Commit implements AutoCloseable {
    private final Storage storage;
    private final Path root;
    private final StoreFolder folder;
    private final Outputs outputs;
    private final int generation;
    private final String run;
    private boolean mayBePublished;

    /** Checks at once that the store can be written. */
    Commit(Storage storage, Path root, WriteMode mode) {
        this.storage = storage;
        this.root = root;
        folder = new StoreFolder(storage, root);
        generation = Manifest.latestGeneration(storage, root) + 1;
        if (generation > 1 && mode == WriteMode.CREATE) {
            throw new InputException(Message.of(
                    "{} already holds a store; add to it with {--append|WriteMode.APPEND}, or"
                            + " replace it with {--overwrite|WriteMode.OVERWRITE}",
                    Storage.display(root)));
        }
        if (generation == 1 && mode != WriteMode.OVERWRITE && folder.holdsOtherFiles()) {
            throw new InputException(Message.of(
                    "{} is not empty and is not a store; choose another folder, or write beside its"
                            + " files with {--overwrite|WriteMode.OVERWRITE}",
                    Storage.display(root)));
        }
        run = StoreFolder.newRun(generation);
        outputs = new Outputs(storage);
        outputs.check(Manifest.file(root, generation));
    }

    int generation() {
        return generation;
    }

    /** Returns the function that gives the path prefix of this commit's files in a table. */
    TaskFunction<String, String> pathPrefixes() {
        String name = run;
        return table -> StoreFolder.pathPrefix(table, name);
    }

    /** Publishes the manifest. Returns warnings about the clean-up that follows, which cannot undo the commit. */
    List<Warning> publish(Manifest manifest) throws IOException {
        byte[] text = ManifestText.write(manifest);
        Path draft = folder.draft(run);
        storage.write(draft, out -> out.write(text));
        requireReadable(draft);
        flush(Stream.concat(
                Stream.of(draft),
                manifest.tables().values().stream()
                        .flatMap(List::stream)
                        .map(part -> new Path(root, part.path()))
                        .filter(file -> StoreFolder.generationOf(file) == generation)
                        .flatMap(file -> Stream.of(
                                file, file.getParent(), file.getParent().getParent()))));
        // Old manifests are deleted, so a slow run could find its manifest's name free again. Its draft is deleted
        // before them, so it cannot publish after this check either.
        if (Manifest.latestGeneration(storage, root) >= generation) {
            throw new IOException("another run committed first");
        }
        mayBePublished = true;
        try {
            if (!storage.publish(draft, Manifest.file(root, generation))) {
                throw new IOException("its manifest could not be put in place");
            }
            flush(Stream.of(root));
        } catch (IOException | RuntimeException e) {
            storage.discard(draft);
            if (!wasPublished(text, e)) {
                throw e;
            }
        }
        return folder.cleanUp(manifest);
    }

    /** Forces local files and folders to the disk, since raw files may be deleted as soon as the commit is done. */
    private static void flush(Stream<Path> paths) throws IOException {
        for (Path path : paths.distinct().toList()) {
            if ("file".equals(path.toUri().getScheme())) {
                java.nio.file.Path local = java.nio.file.Path.of(path.toUri().getPath());
                try (FileChannel channel = FileChannel.open(local)) {
                    channel.force(true);
                } catch (IOException e) {
                    // Some file systems cannot force a folder.
                    if (!Files.isDirectory(local)) {
                        throw e;
                    }
                }
            }
        }
    }

    private void requireReadable(Path draft) throws IOException {
        try {
            ManifestText.read(bytes(draft), draft);
        } catch (InputException e) {
            throw new IOException("its new manifest cannot be read back: " + e.getMessage(), e);
        }
    }

    private byte[] bytes(Path file) throws IOException {
        try (InputStream in = storage.open(file)) {
            return in.readAllBytes();
        }
    }

    /** Checks whether a publish that seemed to fail took effect. A manifest that is absent may still appear, so its files stay. */
    private boolean wasPublished(byte[] text, Exception failure) {
        Path file = Manifest.file(root, generation);
        try {
            if (storage.status(file).isEmpty()) {
                return false;
            }
            mayBePublished = Arrays.equals(bytes(file), text);
            return mayBePublished;
        } catch (IOException | RuntimeException e) {
            throw new InputException(
                    "cannot tell whether the commit to " + Storage.display(root) + " took effect: " + e.getMessage()
                            + ". The store is whole either way, and the same input can be appended again",
                    failure);
        }
    }

    /** Turns a failure to write or publish into a message for the user. */
    RuntimeException explain(Exception failure) {
        if (!mayBePublished && Manifest.latestGeneration(storage, root) >= generation) {
            return new InputException(
                    "another run committed to " + Storage.display(root)
                            + " first; this run changed nothing, so run it again",
                    failure);
        }
        return InputException.ofFailed("write the store " + Storage.display(root), failure);
    }

    @Override
    public void close() {
        try {
            if (!mayBePublished) {
                folder.removeRun(run);
            }
            outputs.close();
        } catch (InputException e) {
            // The next commit removes what is left.
        }
    }
}
