package dev.headroom.distributed;

import dev.headroom.core.InputException;
import dev.headroom.core.Outputs;
import dev.headroom.core.Storage;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.function.Function0;

/**
 * Records as Parquet files, written and read by Spark tasks. Spark SQL's own reader and writer cost more to start
 * than a whole small run takes, and are slow on nested rows; docs/performance.md has the figures.
 */
public final class ParquetTable {
    private static final long PARTITION_BYTES = 8 << 20;

    /** A written file, by its path below a root. */
    public record Part(String path, long bytes, long rows) implements Serializable {}

    private ParquetTable() {}

    /**
     * Writes new files below the root, in a pass that it {@linkplain Records#summarizeLater shares}, and tells which
     * they are. Each attempt of a task writes a file of its own, so nothing has to be renamed, and that of a failed
     * attempt is never listed. A table without rows gets a file too, which shows its columns.
     *
     * @param stem how each file's path begins
     */
    public static <T extends Record> Supplier<List<Part>> writeFolderLater(Records<T> records, Path root, String stem) {
        Storage storage = records.scope().storage();
        Class<T> type = records.type();
        String rootName = root.toString();
        Function0<PartWriter<T>> writer = () -> new PartWriter<>(storage, rootName, stem, type);
        Supplier<PartWriter<T>> written = records.summarizeLater(writer);
        return () -> written.get().parts();
    }

    static String partName(String stem) {
        return stem + UUID.randomUUID() + ".parquet";
    }

    /** Adds one Parquet file to a run's results. Tasks encode its parts side by side, and these are then copied into it. */
    public static <T extends Record> void writeFile(Records<T> records, Outputs outputs, Path file) {
        writeFile(records, outputs, file, () -> file);
    }

    /** The same, {@linkplain Records#summarizeLater sharing} a pass of some other work, whose result it gives. */
    public static <T extends Record, R> R writeFile(Records<T> records, Outputs outputs, Path file, Supplier<R> work) {
        Storage storage = records.scope().storage();
        Path draft = outputs.draft(file);
        String folder = draft.getName() + "-parts";
        try {
            Supplier<List<Part>> written = writeFolderLater(records, draft.getParent(), folder + "/part-");
            R result = work.get();
            List<Path> parts = written.get().stream()
                    .map(part -> new Path(draft.getParent(), part.path()))
                    .toList();
            new ParquetFile(storage, draft, RecordCodec.of(records.type())).concatenate(parts);
            return result;
        } catch (Exception e) {
            throw InputException.ofFailed("write " + Storage.display(file), e);
        } finally {
            storage.discard(new Path(draft.getParent(), folder));
        }
    }

    public static <T extends Record> Records<T> read(SparkScope scope, Class<T> type, Path root, List<Part> parts) {
        Storage storage = scope.storage();
        return read(
                scope,
                type,
                root,
                parts,
                file -> new ParquetFile(storage, storage.path(file), RecordCodec.of(type)).read());
    }

    static <T extends Record> Records<T> read(
            SparkScope scope,
            Class<T> type,
            Path root,
            List<Part> parts,
            TaskFunction<String, Iterator<Object>> reader) {
        List<String> files = parts.stream()
                .filter(part -> part.rows() > 0)
                .map(part -> new Path(root, part.path()).toString())
                .toList();
        if (files.isEmpty()) {
            return scope.records(type, List.of());
        }
        long bytes = parts.stream().mapToLong(Part::bytes).sum();
        int partitions =
                (int) Math.min(files.size(), Math.max(scope.context().defaultParallelism(), bytes / PARTITION_BYTES));
        return new Records<>(
                scope,
                type,
                scope.context()
                        .parallelize(files, partitions)
                        .flatMap(reader::apply)
                        .map(type::cast));
    }
}
