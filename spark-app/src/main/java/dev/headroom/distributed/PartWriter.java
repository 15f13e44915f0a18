package dev.headroom.distributed;

import dev.headroom.core.Storage;
import dev.headroom.distributed.ParquetTable.Part;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Writes a partition's records, if it has any, to a file of its own. The merged summary lists all the files. */
final class PartWriter<T> implements Summary<T, PartWriter<T>> {
    private static final long serialVersionUID = 1L;

    private final List<Part> parts = new ArrayList<>();
    private final transient Storage storage;
    private final transient String name;
    private final transient Path file;
    private final transient RowWriter.Factory format;
    private final transient Function<IOException, RuntimeException> failure;
    private transient @Nullable RowWriter writer;
    private transient long rows;

    /** @param name the file's path below the root */
    PartWriter(
            Storage storage,
            String root,
            String name,
            RowWriter.Factory format,
            Function<IOException, RuntimeException> failure) {
        this.storage = storage;
        this.name = name;
        this.format = format;
        this.failure = failure;
        file = new Path(storage.path(root), name);
    }

    @Override
    public void add(T item) {
        try {
            writer().write(item);
            rows++;
        } catch (IOException e) {
            throw failure.apply(e);
        }
    }

    private RowWriter writer() throws IOException {
        if (writer == null) {
            writer = format.open(storage, file);
        }
        return writer;
    }

    @Override
    public void endPartition() {
        if (writer != null) {
            finish();
        }
    }

    private void finish() {
        try {
            writer().finish();
            parts.add(
                    new Part(name, storage.fileSystem(file).getFileStatus(file).getLen(), rows));
        } catch (IOException e) {
            throw failure.apply(e);
        }
    }

    @Override
    public void merge(PartWriter<T> other) {
        parts.addAll(other.parts);
    }

    /** Returns the files. If no partition had a record, it first writes a file without rows. */
    List<Part> parts() {
        if (parts.isEmpty()) {
            finish();
        }
        return List.copyOf(parts);
    }
}
