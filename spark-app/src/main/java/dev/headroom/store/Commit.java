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
 * One run's change to a store. It writes files of its own and then takes the next manifest's name, so that the earlier
 * state stays whole until then, and of two runs only one can succeed.
 */
final class Commit implements AutoCloseable {
    private final Storage storage;
    private final Path root;
    private final StoreFolder folder;
    private final Outputs outputs;
    private final int generation;
    private final String run;
    private boolean mayHaveLanded;

    /** Fails now if the store could not be written. */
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

    /** How the paths of this run's files begin, for a table or a folder in one. */
    TaskFunction<String, String> stems() {
        String name = run;
        return table -> StoreFolder.stem(table, name);
    }

    /** Makes the manifest the store's state, and gives warnings of what went wrong only afterwards. */
    List<Warning> land(Manifest manifest) throws IOException {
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
        // A run that was slow could find its name free again, as old manifests are removed. So is its draft, before
        // them.
        if (Manifest.latestGeneration(storage, root) >= generation) {
            throw new IOException("another run committed first");
        }
        mayHaveLanded = true;
        try {
            if (!storage.publish(draft, Manifest.file(root, generation))) {
                throw new IOException("its manifest could not be put in place");
            }
            flush(Stream.of(root));
        } catch (IOException | RuntimeException e) {
            storage.discard(draft);
            if (!landed(text, e)) {
                throw e;
            }
        }
        return folder.tidy(manifest);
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

    /** A refusal or a failure may be only a lost answer. A manifest that is not there may yet come, so its files stay. */
    private boolean landed(byte[] text, Exception failure) {
        Path file = Manifest.file(root, generation);
        try {
            if (storage.status(file).isEmpty()) {
                return false;
            }
            mayHaveLanded = Arrays.equals(bytes(file), text);
            return mayHaveLanded;
        } catch (IOException | RuntimeException e) {
            throw new InputException(
                    "cannot tell whether the commit to " + Storage.display(root) + " took effect: " + e.getMessage()
                            + ". The store is whole either way, and the same input can be appended again",
                    failure);
        }
    }

    /** What to tell the user of a failure to write or land. */
    RuntimeException explain(Exception failure) {
        if (!mayHaveLanded && Manifest.latestGeneration(storage, root) >= generation) {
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
            if (!mayHaveLanded) {
                folder.removeRun(run);
            }
            outputs.close();
        } catch (InputException e) {
            // The next commit removes what is left.
        }
    }
}
