package dev.headroom.ingest.files;

import dev.headroom.core.Settings;
import dev.headroom.distributed.SparkScope;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A format that can also be read from a DataFrame, by the rules of its files. */
public interface FrameSource extends Source {
    /** Tells whether a table with these columns is of this format, and lacks nothing. */
    boolean recognises(List<String> columns, Settings settings);

    /** @param name what messages call the DataFrame */
    void read(SparkScope scope, String name, Dataset<Row> frame, ParseRunner runner);
}
