package dev.headroom.distributed;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Text;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.sql.Timestamp;
import java.util.function.Function;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Converts a row with the columns of {@link DataFrames} back to a record. It ignores any further columns. */
public final class RowDecoder<T extends Record> {
    private final Class<T> type;
    private final RecordCodec columns;
    private final boolean[] optional;
    private final @Nullable RowDecoder<?>[] inner;
    private final Function<String, RuntimeException> fault;

    /** @param fault creates the exception for an invalid row, from the reason */
    public RowDecoder(Class<T> type, Function<String, RuntimeException> fault) {
        this.type = type;
        this.fault = fault;
        columns = RecordCodec.of(type);
        optional = new boolean[columns.size()];
        inner = new RowDecoder<?>[columns.size()];
        RecordComponent[] fields = type.getRecordComponents();
        for (int i = 0; i < fields.length; i++) {
            optional[i] = fields[i].getAnnotatedType().isAnnotationPresent(Nullable.class);
            Class<?> held = fields[i].getGenericType() instanceof ParameterizedType list
                    ? (Class<?>) list.getActualTypeArguments()[0]
                    : fields[i].getType();
            inner[i] = held.isRecord() ? new RowDecoder<>(held.asSubclass(Record.class), fault) : null;
        }
    }

    public T decode(Row row) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            int place = i;
            if (row.isNullAt(i)) {
                if (!optional[i]) {
                    throw fault.apply(columns.name(i) + " has no value");
                }
            } else if (columns.codec(i) instanceof ListCodec list) {
                values[i] = row.getList(i).stream()
                        .map(item -> value(place, list.element(), item))
                        .toList();
            } else {
                values[i] = value(i, columns.codec(i), row.get(i));
            }
        }
        return type.cast(columns.create(values));
    }

    private Object value(int place, ValueCodec codec, @Nullable Object cell) {
        if (cell == null) {
            throw fault.apply(columns.name(place) + " holds a null");
        }
        if (cell instanceof Row nested) {
            return requireNonNull(inner[place]).decode(nested);
        }
        if (codec instanceof EnumCodec constants) {
            if (!constants.labels().contains(cell)) {
                throw fault.apply(columns.name(place) + " is " + Text.quote(cell.toString()) + ", not one of "
                        + String.join(", ", constants.labels()));
            }
            return constants.constant((String) cell);
        }
        return cell instanceof Timestamp time ? time.toInstant() : cell;
    }
}
