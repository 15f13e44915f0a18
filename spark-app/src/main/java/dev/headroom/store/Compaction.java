package dev.headroom.store;

import dev.headroom.distributed.ParquetTable.Part;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;

/** Merges the small files that appends leave. A row is rewritten only when the size of its file doubles. */
final class Compaction {
    private static final int LEAST_COMMITS = 4;

    private Compaction() {}

    /** Returns the files to merge: those of the smallest commits, up to the last that is no larger than all before it. */
    static List<Part> due(List<Part> parts, long fullRows) {
        List<List<Part>> commits = parts.stream()
                .filter(part -> part.rows() < fullRows)
                .collect(Collectors.groupingBy(
                        part -> StoreFolder.generationOf(new Path(part.path())), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .sorted(Comparator.comparingLong(Compaction::rows))
                .toList();
        int count = 0;
        long smaller = 0;
        for (int i = 0; i < commits.size(); i++) {
            count = rows(commits.get(i)) <= smaller ? i + 1 : count;
            smaller += rows(commits.get(i));
        }
        return count < LEAST_COMMITS
                ? List.of()
                : commits.stream().limit(count).flatMap(List::stream).toList();
    }

    static long rows(List<Part> parts) {
        return parts.stream().mapToLong(Part::rows).sum();
    }
}
