package dev.headroom.ingest.files;

import dev.headroom.core.InputException;
import dev.headroom.core.Storage;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * Stages a Parquet file as CSV, for the formats that are read only as text, such as a capacity file. Job tables and
 * telemetry are read as {@linkplain ParquetInput DataFrames}.
 */
final class ParquetRows {
    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

    private ParquetRows() {}

    static Path stage(
            String name, Path path, ParquetInput input, Storage storage, Staging.Allowance allowance, Staging staging) {
        try (ParquetFileReader file = ParquetInput.open(path, storage)) {
            MessageType whole = file.getFileMetaData().getSchema();
            MessageType schema = new MessageType(
                    whole.getName(),
                    input.columns().stream()
                            .map(column -> whole.getType(column.name()))
                            .toList());
            file.setRequestedSchema(schema);
            List<String> names = input.names();
            Supplier<Group> groups = groups(file, schema);
            Stream<List<String>> rows = Stream.generate(groups)
                    .limit(file.getRecordCount())
                    .map(row -> {
                        List<String> cells = new ArrayList<>(names.size());
                        for (int field = 0; field < schema.getFieldCount(); field++) {
                            cells.add(
                                    row.getFieldRepetitionCount(field) == 0
                                            ? ""
                                            : text(row, field, input.columns().get(field)));
                        }
                        cells.addAll(input.folders().values());
                        return cells;
                    });
            return staging.table(Stream.concat(Stream.of(names), rows), allowance);
        } catch (InputException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw ParquetInput.unreadable(name, e);
        }
    }

    private static Supplier<Group> groups(ParquetFileReader file, MessageType schema) {
        return new Supplier<>() {
            private @Nullable RecordReader<Group> reader;
            private long left;

            @Override
            public Group get() {
                while (reader == null || left == 0) {
                    PageReadStore pages = Uncheck.get(() -> file.readNextRowGroup());
                    left = pages.getRowCount();
                    reader = new ColumnIOFactory()
                            .getColumnIO(schema)
                            .getRecordReader(pages, new GroupRecordConverter(schema));
                }
                left--;
                return reader.read();
            }
        };
    }

    private static String text(Group row, int field, ParquetColumn column) {
        PrimitiveType type = row.getType().getType(field).asPrimitiveType();
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        if (column.kind() != ParquetColumn.Kind.PLAIN) {
            return column.text(
                    type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT64
                            ? row.getLong(field, 0)
                            : row.getBinary(field, 0).getBytes());
        }
        String text = switch (type.getPrimitiveTypeName()) {
            case INT32 -> type.stringifier().stringify(row.getInteger(field, 0));
            case INT64 -> type.stringifier().stringify(row.getLong(field, 0));
            case INT96 -> {
                NanoTime time = NanoTime.fromBinary(row.getInt96(field, 0));
                yield Instant.ofEpochSecond(
                                86_400 * (time.getJulianDay() - JULIAN_DAY_OF_EPOCH), time.getTimeOfDayNanos())
                        .toString();
            }
            case BINARY, FIXED_LEN_BYTE_ARRAY ->
                logical == null ? row.getString(field, 0) : type.stringifier().stringify(row.getBinary(field, 0));
            case BOOLEAN, FLOAT, DOUBLE -> row.getValueToString(field, 0);
        };
        boolean fraction = logical instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation
                || type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.FLOAT
                || type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.DOUBLE;
        return fraction && Character.isDigit(text.charAt(text.length() - 1))
                ? Staging.number(new BigDecimal(text))
                : text;
    }
}
