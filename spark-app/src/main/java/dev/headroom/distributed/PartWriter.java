package dev.headroom.distributed;

import dev.headroom.core.Storage;
import dev.headroom.distributed.ParquetTable.Part;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Writes a partition's records, if it has any, as a Parquet file. Merged, it lists a table's files. */
final class PartWriter<T> implements Summary<T, PartWriter<T>> {
    private static final long serialVersionUID = 1L;

    private final List<Part> parts = new ArrayList<>();
    private final transient String name;
    private final transient ParquetFile file;
    private transient @Nullable OpenFile open;
    private transient long rows;

    private record OpenFile(ParquetOutput output, ParquetEncoder encoder) {}

    PartWriter(Storage storage, String root, String stem, Class<T> type) {
        name = ParquetTable.partName(stem);
        file = new ParquetFile(storage, new Path(storage.path(root), name), RecordCodec.of(type));
    }

    @Override
    public void add(T item) {
        try {
            (open == null ? open() : open).encoder.add(item);
            rows++;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private OpenFile open() throws IOException {
        ParquetOutput output = new ParquetOutput(file, ParquetEncoder.schema(file.form()));
        open = new OpenFile(output, new ParquetEncoder(file.form(), output));
        return open;
    }

    @Override
    public void endPartition() {
        if (open != null) {
            finish();
        }
    }

    private void finish() {
        try {
            OpenFile last = open == null ? open() : open;
            open = null;
            last.encoder.writeGroup();
            last.output.finish();
            parts.add(new Part(name, file.getLength(), rows));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void merge(PartWriter<T> other) {
        parts.addAll(other.parts);
    }

    /** Without any, it writes one of no rows. */
    List<Part> parts() {
        if (parts.isEmpty()) {
            finish();
        }
        return List.copyOf(parts);
    }
}
