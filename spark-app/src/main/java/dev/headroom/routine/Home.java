package dev.headroom.routine;

import dev.headroom.core.InputException;
import dev.headroom.core.Outputs;
import dev.headroom.core.Storage;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.fs.Path;

/** The routine's folder, locked for one round. Its layout is the one that separate cron lines use too. */
public final class Home implements AutoCloseable {
    private final Storage storage;
    private final Path root;
    private final FileChannel lock;

    /** Creates the folder if it is missing, and takes its lock. The system frees the lock of a killed process. */
    public Home(Storage storage, String folder) {
        this.storage = storage;
        root = storage.path(folder);
        if (!Storage.isLocal(root)) {
            throw new InputException("the routine's home must be a local or mounted folder, unlike " + folder);
        }
        try {
            java.nio.file.Path file =
                    Files.createDirectories(Storage.local(root)).resolve("lock");
            lock = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (!tryLock(lock)) {
                lock.close();
                throw new InputException("another run holds " + file + "; this one changed nothing");
            }
        } catch (IOException e) {
            throw InputException.cannot("lock the folder " + folder, e);
        }
    }

    private static boolean tryLock(FileChannel file) throws IOException {
        try {
            return file.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    /** Returns the site's file of settings, if it has one. */
    public Optional<String> settingsFile() {
        return existing("headroom.conf");
    }

    Optional<String> siteFile() {
        return existing("site.conf");
    }

    private Optional<String> existing(String name) {
        return storage.status(new Path(root, name)).map(found -> Storage.display(found.getPath()));
    }

    Storage storage() {
        return storage;
    }

    Path state() {
        return new Path(root, "routine.json");
    }

    /** Returns the folder that the nodes' collectors write into. */
    Path raw() {
        return new Path(root, "claw");
    }

    Path setAside() {
        return new Path(root, "set-aside");
    }

    /** Returns the folder for fetched pages and unfinished reports. Everything in it can be made again. */
    Path scratch() {
        return new Path(root, ".scratch");
    }

    Path store() {
        return new Path(root, "store");
    }

    Path idleResult() {
        return new Path(root, "idle.json");
    }

    /** Returns the options with which any command reads this routine's data. */
    List<String> inputOptions() {
        return List.of("--input", Storage.display(store()));
    }

    Path outbox() {
        return new Path(root, "outbox");
    }

    Path reports() {
        return new Path(root, "reports");
    }

    Path metrics(String name) {
        return new Path(root, "metrics/" + name + ".prom");
    }

    /** Removes what a killed round left. */
    void removeDrafts() {
        storage.discard(scratch());
        Stream.of(root, store(), metrics("routine").getParent())
                .forEach(folder -> Outputs.removeDrafts(storage, folder));
    }

    /** Renames a file or folder in one step. */
    void move(Path from, Path to) {
        try {
            Files.createDirectories(Storage.local(to).getParent());
            storage.move(from, to);
        } catch (IOException e) {
            throw InputException.cannot("move " + Storage.display(from) + " to " + Storage.display(to), e);
        }
    }

    @Override
    public void close() {
        Uncheck.run(lock::close);
    }
}
