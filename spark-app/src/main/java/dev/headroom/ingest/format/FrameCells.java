package dev.headroom.ingest.format;

import dev.headroom.core.Message;
import dev.headroom.core.Warning;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.DecimalMark;
import java.io.Serializable;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A DataFrame's plain columns, whose values become the cells that a file would hold, so that one set of rules reads both.
 *
 * @param places of these columns in the DataFrame
 */
public record FrameCells(List<String> names, List<Integer> places) implements Serializable {
    private static final int MOST_PLAIN_DIGITS = 30;

    /** The columns from a place on; others than plain ones are left out with a warning. */
    public static FrameCells of(Dataset<Row> frame, int first, Consumer<Warning> warn) {
        StructField[] fields = frame.schema().fields();
        List<Integer> places = new ArrayList<>();
        for (int place = first; place < fields.length; place++) {
            if (fitsInCell(fields[place].dataType())) {
                places.add(place);
            } else {
                warn.accept(FormatWarning.COLUMNS_IGNORED.of().example(Message.quoted(fields[place].name())));
            }
        }
        return new FrameCells(places.stream().map(place -> fields[place].name()).toList(), places);
    }

    private static boolean fitsInCell(DataType type) {
        return !(type instanceof ArrayType
                || type instanceof MapType
                || type instanceof StructType
                || type instanceof BinaryType);
    }

    /** @param amount whether a number must read the same under either decimal mark */
    public String cell(Row row, int column, boolean amount) {
        Object value = row.get(places.get(column));
        if (value == null) {
            return "";
        }
        if (value instanceof Timestamp time) {
            // Its own text is in the executor's zone.
            return time.toInstant().toString();
        }
        if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            BigDecimal exact = new BigDecimal(number.toString()).stripTrailingZeros();
            // With an exponent, an id would look as if a spreadsheet had rounded it.
            String text = Math.abs(exact.scale()) > MOST_PLAIN_DIGITS ? exact.toString() : exact.toPlainString();
            return amount ? DecimalMark.unambiguous(text) : text;
        }
        return value.toString().strip();
    }

    /** Rejects each row for which the reader throws {@link BadRow}. */
    public static ObjLongConsumer<Row> rejecting(ParseOutput<?> out, Consumer<Row> reader) {
        return (row, line) -> {
            try {
                reader.accept(row);
            } catch (BadRow e) {
                out.reject(line, e.reason(), row.mkString(","));
            }
        };
    }
}
