package dev.headroom.distributed;

import dev.headroom.core.Storage;
import dev.headroom.distributed.ParquetTable.Part;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** Finds the files of a table that hold certain rows. */
public final class ParquetSearch {
    private ParquetSearch() {}

    private record Found(String file) {}

    /**
     * Returns the files with a row that meets the condition. The type needs only the columns that the condition uses.
     */
    public static <T extends Record> List<Part> partsWith(
            SparkScope scope, Class<T> type, Path root, List<Part> parts, TaskFunction<T, Boolean> condition) {
        Storage storage = scope.storage();
        List<Found> found = ParquetTable.read(scope, Found.class, root, parts, file -> {
                    Iterator<Object> rows =
                            new ParquetFile(storage, storage.path(file), RecordCodec.of(type)).read(Set.of());
                    while (rows.hasNext()) {
                        if (condition.apply(type.cast(rows.next()))) {
                            return List.<Object>of(new Found(file)).iterator();
                        }
                    }
                    return Collections.emptyIterator();
                })
                .collect();
        return parts.stream()
                .filter(part -> found.contains(new Found(new Path(root, part.path()).toString())))
                .toList();
    }
}
