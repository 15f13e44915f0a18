package dev.headroom.distributed;

import dev.headroom.core.Storage;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/**
 * Writes and reads records as Parquet files in Spark tasks. It avoids Spark SQL, which takes longer to start than a
 * whole small run and is slow on nested rows.
 */
public final class ParquetTable {
    private static final long PARTITION_BYTES = 8 << 20;

    /** Describes a written file. Its path is relative to the table's root. */
    public record Part(String path, long bytes, long rows) implements Serializable {}

    private ParquetTable() {}

    /**
     * Adds new files below the root to a pass, and returns their list. Each attempt of a task writes its own file, so
     * nothing is renamed, and a failed attempt's file is never listed. A table without rows gets one file, which shows
     * its columns.
     *
     * @param stem how each file's path begins
     */
    public static <T extends Record> Supplier<List<Part>> write(Pass pass, Records<T> records, Path root, String stem) {
        Storage storage = records.scope().storage();
        RowWriter.Factory format = format(records.type());
        String rootName = root.toString();
        Supplier<PartWriter<T>> written = pass.summarize(
                records, () -> new PartWriter<T>(storage, rootName, partName(stem), format, UncheckedIOException::new));
        return () -> written.get().parts();
    }

    static RowWriter.Factory format(Class<?> type) {
        return (storage, path) -> {
            RecordCodec codec = RecordCodec.of(type);
            return new ParquetEncoder(
                    codec, new ParquetOutput(new ParquetFile(storage, path, codec), ParquetEncoder.schema(codec)));
        };
    }

    static String partName(String stem) {
        return stem + UUID.randomUUID() + ".parquet";
    }

    public static <T extends Record> Records<T> read(SparkScope scope, Class<T> type, Path root, List<Part> parts) {
        return readWithout(scope, type, root, parts, Set.of());
    }

    private static <T extends Record> Records<T> readWithout(
            SparkScope scope, Class<T> type, Path root, List<Part> parts, Set<String> skipped) {
        Storage storage = scope.storage();
        return read(
                        scope,
                        type,
                        root,
                        parts,
                        file -> new ParquetFile(storage, storage.path(file), RecordCodec.of(type)).read(skipped))
                .prunedBy(more -> readWithout(
                        scope,
                        type,
                        root,
                        parts,
                        Stream.concat(skipped.stream(), more.stream()).collect(Collectors.toSet())));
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
