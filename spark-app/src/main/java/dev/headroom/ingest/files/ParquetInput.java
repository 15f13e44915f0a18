package dev.headroom.ingest.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.udf;

import dev.headroom.core.InputException;
import dev.headroom.core.Storage;
import dev.headroom.distributed.DataFrames;
import dev.headroom.distributed.SparkScope;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a Parquet file that a user gave.
 *
 * @param folders the columns that folders such as {@code cluster=a} give and the file lacks
 */
public record ParquetInput(List<ParquetColumn> columns, Map<String, String> folders) {
    private static final Pattern PARTITION = Pattern.compile("[/!](\\w+)=([^/]*)(?=/)");

    static boolean isParquet(byte[] head) {
        return new String(head, 0, Math.min(head.length, 4), ISO_8859_1).equals("PAR1");
    }

    static ParquetInput of(String name, Path path, Storage storage) {
        try (ParquetFileReader file = open(path, storage)) {
            List<ParquetColumn> columns = ParquetColumn.of(file.getFileMetaData());
            Map<String, String> folders = new LinkedHashMap<>();
            PARTITION
                    .matcher(name)
                    .results()
                    .forEach(folder -> folders.put(
                            folder.group(1),
                            folder.group(2).equals("__HIVE_DEFAULT_PARTITION__")
                                    ? ""
                                    : URLDecoder.decode(folder.group(2).replace("+", "%2B"), UTF_8)));
            columns.forEach(column -> folders.remove(column.name()));
            return new ParquetInput(columns, folders);
        } catch (IOException | RuntimeException e) {
            throw unreadable(name, e);
        }
    }

    static ParquetFileReader open(Path path, Storage storage) throws IOException {
        return ParquetFileReader.open(HadoopInputFile.fromPath(path, storage.configuration()));
    }

    static InputException unreadable(String name, Exception cause) {
        return new InputException(
                "cannot read the Parquet file " + name
                        + ": it is cut short, damaged, encrypted or compressed in an unusual way",
                cause);
    }

    public List<String> names() {
        return Stream.concat(columns.stream().map(ParquetColumn::name), folders.keySet().stream())
                .toList();
    }

    /** Hands the reader one DataFrame for each set of columns among the files, with a name for messages. */
    public static void read(SparkScope scope, List<InputFile> files, BiConsumer<String, Dataset<Row>> reader) {
        Map<List<Object>, List<InputFile>> alike = files.stream()
                .collect(Collectors.groupingBy(
                        file -> List.of(
                                requireNonNull(file.parquet()).columns,
                                requireNonNull(file.parquet()).names()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        for (List<InputFile> some : alike.values()) {
            String name = some.get(0).name() + (some.size() > 1 ? " and " + (some.size() - 1) + " more" : "");
            Map<ParquetInput, List<Path>> byFolder = new LinkedHashMap<>();
            some.forEach(file -> byFolder.computeIfAbsent(requireNonNull(file.parquet()), key -> new ArrayList<>())
                    .add(file.path()));
            List<Dataset<Row>> frames = new ArrayList<>();
            byFolder.forEach((input, paths) -> frames.add(input.frame(scope, paths)));
            try {
                reader.accept(name, frames.stream().reduce(Dataset::union).orElseThrow());
            } catch (Exception e) {
                // Spark throws checked exceptions that it does not declare.
                if (ExceptionUtils.getThrowableList(e).stream().anyMatch(ParquetInput::isOfParquet)) {
                    throw unreadable(name, e);
                }
                throw e;
            }
        }
    }

    private static boolean isOfParquet(Throwable cause) {
        return Stream.of(cause.getStackTrace())
                .anyMatch(frame -> frame.getClassName().startsWith("org.apache.parquet."));
    }

    private Dataset<Row> frame(SparkScope scope, List<Path> paths) {
        Dataset<Row> raw = DataFrames.scanAs(
                scope,
                DataTypes.createStructType(columns.stream()
                        .map(column -> DataTypes.createStructField(column.name(), column.type(), true))
                        .toList()),
                paths);
        Stream<Column> own = columns.stream().map(column -> {
            Column value = col("`" + column.name().replace("`", "``") + "`");
            UDF1<@Nullable Object, @Nullable String> text = given -> given == null ? null : column.text(given);
            return column.kind() == ParquetColumn.Kind.PLAIN
                    ? value
                    : udf(text, DataTypes.StringType).apply(value).as(column.name());
        });
        return raw.select(Stream.concat(
                        own,
                        folders.entrySet().stream()
                                .map(folder -> lit(folder.getValue()).as(folder.getKey())))
                .toArray(Column[]::new));
    }
}
