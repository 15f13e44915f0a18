package dev.headroom.table;

import dev.headroom.core.InputException;
import dev.headroom.core.Outputs;
import dev.headroom.core.Storage;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Records as DataFrames and Parquet. Columns are the fields in snake_case; enums are lower-case text. */
public final class Frames {
    private static final String TIMESTAMP_TYPE = "spark.sql.parquet.outputTimestampType";

    private Frames() {}

    public static StructType schema(Class<? extends Record> type) {
        return (StructType) Forms.of(type).sqlType();
    }

    public static <T extends Record> Dataset<Row> of(Records<T> records) {
        SparkSession spark = records.engine().spark();
        Class<T> type = records.type();
        boolean javaTime = Boolean.parseBoolean(spark.conf().get("spark.sql.datetime.java8API.enabled"));
        return spark.createDataFrame(
                records.rdd().map(item -> (Row) Forms.of(type).toSql().convert(item, javaTime)), schema(type));
    }

    public static <T extends Record> Records<T> read(Engine engine, Class<T> type, List<Path> folders) {
        if (folders.isEmpty()) {
            return engine.records(type, List.of());
        }
        // Spark takes every path for a glob.
        String[] patterns = folders.stream()
                .map(folder -> folder.toString().replaceAll("[*?\\[\\]{}\\\\]", "\\\\$0"))
                .toArray(String[]::new);
        Dataset<Row> rows = engine.spark()
                .read()
                .schema(schema(type))
                .option("recursiveFileLookup", true)
                .parquet(patterns);
        return new Records<>(
                engine,
                type,
                rows.javaRDD().map(row -> type.cast(Forms.of(type).fromSql().convert(row))));
    }

    /** Writes a new folder of Parquet files, with a subfolder for each value of the partition columns. */
    public static void write(Dataset<Row> rows, Path folder, String... partitionColumns) {
        // Spark's default, INT96, is deprecated and marks no zone; no write option changes it.
        org.apache.spark.sql.RuntimeConfig conf = rows.sparkSession().conf();
        String before = conf.get(TIMESTAMP_TYPE);
        conf.set(TIMESTAMP_TYPE, "TIMESTAMP_MICROS");
        try {
            rows.write().partitionBy(partitionColumns).parquet(folder.toString());
        } finally {
            conf.set(TIMESTAMP_TYPE, before);
        }
    }

    /** Adds one Parquet file to a run's results. */
    public static void writeFile(Records<?> records, Outputs outputs, Path file) {
        Storage storage = records.engine().storage();
        Path draft = outputs.draft(file);
        Path folder = draft.suffix("-parts");
        try {
            write(of(records).coalesce(1), folder);
            for (FileStatus part : storage.list(folder)) {
                if (part.getPath().getName().endsWith(".parquet") && !storage.publish(part.getPath(), draft)) {
                    throw new IOException("the finished file could not be renamed");
                }
            }
        } catch (IOException e) {
            throw InputException.cannot("write " + Storage.display(file), e);
        } finally {
            storage.discard(folder);
        }
    }
}
