package dev.headroom.distributed;

import static org.apache.spark.sql.functions.col;

import dev.headroom.core.InputException;
import dev.headroom.model.Sample;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Converts records to DataFrames. Each field is a column named in snake_case, and an enum is a lower-case string. */
public final class DataFrames {
    private static final Pattern GLOB_SIGN = Pattern.compile("[\\\\*?\\[\\]{}]");

    private DataFrames() {}

    public static <T extends Record> Dataset<Row> of(Records<T> records) {
        SparkSession spark = records.scope().spark();
        Class<T> type = records.type();
        boolean javaTime = Boolean.parseBoolean(spark.conf().get("spark.sql.datetime.java8API.enabled"));
        return spark.createDataFrame(
                records.rdd().map(item -> (Row) cell(RecordCodec.of(type), item, javaTime)),
                (StructType) sqlType(RecordCodec.of(type)));
    }

    /** Reads files that {@link ParquetTable} wrote with Spark SQL. A column that a file lacks is null. */
    public static Dataset<Row> scan(SparkScope scope, Class<? extends Record> type, List<Path> files) {
        return scan(scope.spark(), (StructType) sqlType(RecordCodec.of(type)), Map.of(), files);
    }

    /** Spark's own scan of a user's files. Only its row-wise reader takes a column of an unknown type as a number or as bytes. */
    public static Dataset<Row> scanAs(SparkScope scope, StructType columns, List<Path> files) {
        SparkSession session = scope.spark().newSession();
        session.conf().set("spark.sql.parquet.enableVectorizedReader", false);
        session.conf().set("spark.sql.caseSensitive", true);
        session.conf().set("spark.sql.datetime.java8API.enabled", true);
        return scan(session, columns, Map.of("int96RebaseMode", "CORRECTED"), files);
    }

    /** Reads files that {@link SampleTable} wrote with Spark SQL. They lie in folders named month=MONTH. */
    public static Dataset<Row> scanSamples(SparkScope scope, Path folder, List<Path> files) {
        StructField[] fields = ((StructType) sqlType(RecordCodec.of(Sample.class)))
                .add("month", DataTypes.StringType)
                .fields();
        // Flags are stored as text.
        StructType stored = DataTypes.createStructType(Stream.of(fields)
                .map(field -> field.dataType().equals(DataTypes.BooleanType)
                        ? DataTypes.createStructField(field.name(), DataTypes.StringType, true)
                        : field)
                .toList());
        return scan(scope.spark(), stored, Map.of("basePath", folder.toString()), files)
                .select(Stream.of(fields)
                        .map(field -> col(field.name()).cast(field.dataType()))
                        .toArray(Column[]::new));
    }

    private static Dataset<Row> scan(
            SparkSession spark, StructType columns, Map<String, String> options, List<Path> files) {
        if (files.isEmpty()) {
            return spark.createDataFrame(List.<Row>of(), columns);
        }
        return spark.read()
                .schema(columns)
                .options(options)
                // These override the session's settings: dates are proleptic Gregorian, and a lost file is an error.
                .option("datetimeRebaseMode", "CORRECTED")
                .option("ignoreMissingFiles", false)
                .option("ignoreCorruptFiles", false)
                .parquet(files.stream()
                        .map(file -> GLOB_SIGN.matcher(file.toString()).replaceAll("\\\\$0"))
                        .toArray(String[]::new));
    }

    /** Puts a record's columns first, as {@link RowDecoder} needs them. A column that the frame lacks is null. */
    public static Dataset<Row> conform(String name, Dataset<Row> frame, Class<? extends Record> type) {
        StructType columns = (StructType) sqlType(RecordCodec.of(type));
        List<String> own = List.of(columns.fieldNames());
        for (StructField field : frame.schema().fields()) {
            columns = own.contains(field.name().toLowerCase(Locale.ROOT)) ? columns : columns.add(field);
        }
        try {
            return frame.to(columns);
        } catch (Exception e) {
            // Spark does not declare its AnalysisException.
            throw InputException.cannot("read " + name + " as one of Headroom's own", e);
        }
    }

    private static DataType sqlType(ValueCodec codec) {
        if (codec instanceof RecordCodec columns) {
            return DataTypes.createStructType(IntStream.range(0, columns.size())
                    .mapToObj(i -> DataTypes.createStructField(columns.name(i), sqlType(columns.codec(i)), true))
                    .toList());
        }
        if (codec instanceof ListCodec list) {
            return DataTypes.createArrayType(sqlType(list.element()));
        }
        return switch (codec instanceof ScalarCodec scalar ? scalar : ScalarCodec.TEXT) {
            case TEXT -> DataTypes.StringType;
            case LONG -> DataTypes.LongType;
            case INT -> DataTypes.IntegerType;
            case DOUBLE -> DataTypes.DoubleType;
            case FLAG -> DataTypes.BooleanType;
            case BYTES -> DataTypes.BinaryType;
            case INSTANT -> DataTypes.TimestampType;
        };
    }

    private static @Nullable Object cell(ValueCodec codec, @Nullable Object value, boolean javaTime) {
        if (value == null) {
            return null;
        }
        if (codec instanceof RecordCodec columns) {
            return RowFactory.create(IntStream.range(0, columns.size())
                    .mapToObj(i -> cell(columns.codec(i), columns.value(value, i), javaTime))
                    .toArray());
        }
        if (codec instanceof ListCodec list) {
            return ((List<?>) value)
                    .stream().map(item -> cell(list.element(), item, javaTime)).toArray();
        }
        if (codec instanceof EnumCodec constants) {
            return constants.label(value);
        }
        return value instanceof Instant time && !javaTime ? Timestamp.from(time) : value;
    }
}
