package dev.headroom.distributed;

import dev.headroom.core.Storage;
import dev.headroom.distributed.ParquetTable.Part;
import dev.headroom.model.Series;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;

/** Series as Parquet files of ordinary types, with a row for each sample; a dropped value is null. */
public final class SampleTable {
    /** A file takes further days until it has this many rows: a query pays for each file that it looks into. */
    public static final int FILE_ROWS = 4 << 20;

    private static final int GROUP_ROWS = 1 << 20;

    /** A written file, and the UTC dates in it. */
    public record DatedPart(Part part, List<String> dates) {}

    private SampleTable() {}

    /** Such as 2026-03. */
    public static String month(String date) {
        return date.substring(0, 7);
    }

    /**
     * Writes series that come in order of date and host, as {@link ParquetTable#writeFolder} does. A file is of one
     * month, and a row group of one day.
     *
     * @param stemOf how the path of a month's files begins
     */
    public static List<DatedPart> write(Records<Series> samples, Path root, TaskFunction<String, String> stemOf) {
        Storage storage = samples.scope().storage();
        String rootName = root.toString();
        JavaRDD<DatedPart> parts = samples.rdd().mapPartitions(items -> {
            List<DatedPart> written = new ArrayList<>();
            for (Series ahead = items.hasNext() ? items.next() : null; ahead != null; ) {
                String month = month(ahead.date());
                String name = ParquetTable.partName(stemOf.apply(month));
                ParquetFile file = new ParquetFile(storage, new Path(storage.path(rootName), name), SampleColumns.KEY);
                Set<String> dates = new TreeSet<>();
                long rows = 0;
                try (SampleGroupWriter writer = new SampleGroupWriter(file)) {
                    while (ahead != null
                            && (dates.contains(ahead.date())
                                    || (rows < FILE_ROWS && ahead.date().startsWith(month)))) {
                        String date = ahead.date();
                        List<Series> group = new ArrayList<>();
                        int groupRows = 0;
                        while (ahead != null && ahead.date().equals(date) && groupRows < GROUP_ROWS) {
                            group.add(ahead);
                            groupRows += ahead.size();
                            ahead = items.hasNext() ? items.next() : null;
                        }
                        writer.write(group, groupRows);
                        rows += groupRows;
                        dates.add(date);
                    }
                    writer.finish();
                }
                written.add(new DatedPart(new Part(name, file.getLength(), rows), List.copyOf(dates)));
            }
            return written.iterator();
        });
        return new Records<>(samples.scope(), DatedPart.class, parts).collect();
    }

    /** The series of some dates. */
    public static Records<Series> read(SparkScope scope, Path root, List<Part> parts, Set<String> dates) {
        Storage storage = scope.storage();
        return ParquetTable.read(scope, Series.class, root, parts, name -> {
            ParquetFile file = new ParquetFile(storage, storage.path(name), SampleColumns.KEY);
            return file.readGroups((group, schema) -> SampleGroupReader.read(group, schema, dates));
        });
    }
}
