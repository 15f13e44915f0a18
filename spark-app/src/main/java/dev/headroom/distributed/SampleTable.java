package dev.headroom.distributed;

import dev.headroom.core.Storage;
import dev.headroom.distributed.ParquetTable.Part;
import dev.headroom.model.Series;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;

/** Writes and reads series as flat Parquet files with a row for each sample. A dropped value is null. */
public final class SampleTable {
    /** A file takes further days until it has this many rows, since each file adds to a query's cost. */
    public static final int FILE_ROWS = 4 << 20;

    /** Describes a written file and the UTC dates in it. */
    public record DatedPart(Part part, List<String> dates) implements Serializable {}

    private SampleTable() {}

    /** Returns a date's month, such as 2026-03. */
    public static String month(String date) {
        return date.substring(0, 7);
    }

    /**
     * Writes series that come in order of date and host, as {@link ParquetTable#write} does. A file is of one
     * month, and a row group of one day.
     *
     * @param stemOf how the path of a month's files begins
     */
    public static Supplier<List<DatedPart>> write(
            Pass pass, Records<Series> samples, Path root, TaskFunction<String, String> stemOf) {
        Storage storage = samples.scope().storage();
        String rootName = root.toString();
        Supplier<SampleWriter> written = pass.summarize(samples, () -> new SampleWriter(storage, rootName, stemOf));
        return () -> written.get().parts();
    }

    /** Reads the series of some dates. */
    public static Records<Series> read(SparkScope scope, Path root, List<Part> parts, Set<String> dates) {
        Storage storage = scope.storage();
        return ParquetTable.read(scope, Series.class, root, parts, name -> {
            ParquetFile file = new ParquetFile(storage, storage.path(name), SampleColumns.KEY);
            return file.readGroups(all -> all, (group, schema, footer) -> SampleGroupReader.read(group, schema, dates));
        });
    }
}
