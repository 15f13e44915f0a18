package dev.headroom.distributed;

import static java.util.Objects.requireNonNull;

import dev.headroom.model.SeriesKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Defines the schema of a sample file: the time, a column for each scalar field of the series' key, and the value. */
final class SampleColumns {
    static final String TIME = "time";
    static final String VALUE = "value";
    static final RecordCodec KEY = RecordCodec.of(SeriesKey.class);
    static final List<KeyColumn> KEYS = keyColumns(KEY, "");
    static final MessageType SCHEMA = schema();

    /** One field of the key. A boolean is stored as a string, since Parquet has no dictionary encoding for booleans. */
    record KeyColumn(String name, ValueCodec codec) {
        Type type() {
            if (codec == ScalarCodec.INT) {
                return Types.optional(PrimitiveTypeName.INT32).named(name);
            }
            if (codec == ScalarCodec.DOUBLE) {
                return Types.optional(PrimitiveTypeName.DOUBLE).named(name);
            }
            if (codec != ScalarCodec.TEXT && codec != ScalarCodec.FLAG && !(codec instanceof EnumCodec)) {
                throw new IllegalArgumentException("a series' key cannot hold " + codec);
            }
            return Types.optional(PrimitiveTypeName.BINARY)
                    .as(LogicalTypeAnnotation.stringType())
                    .named(name);
        }

        /** Returns the field as Parquet stores it: an Integer, a Double or a Binary. */
        Object stored(Object field) {
            return field instanceof Number
                    ? field
                    : Binary.fromString(
                            codec instanceof EnumCodec constants ? constants.label(field) : field.toString());
        }

        Object field(Dictionary stored, int id) {
            if (codec == ScalarCodec.INT) {
                return stored.decodeToInt(id);
            }
            if (codec == ScalarCodec.DOUBLE) {
                return stored.decodeToDouble(id);
            }
            String text = stored.decodeToBinary(id).toStringUsingUTF8();
            if (codec instanceof EnumCodec constants) {
                return constants.constant(text);
            }
            return codec == ScalarCodec.FLAG ? Boolean.valueOf(text) : text;
        }
    }

    private SampleColumns() {}

    /**
     * Flattens a record. The fields id, job_name and user of {@code job} become the columns job, job_name and job_user.
     */
    private static List<KeyColumn> keyColumns(RecordCodec record, String outer) {
        List<KeyColumn> columns = new ArrayList<>();
        for (int i = 0; i < record.size(); i++) {
            String own = record.name(i);
            String name = own.startsWith(outer) ? own : own.equals("id") ? outer : outer + "_" + own;
            columns.addAll(
                    record.codec(i) instanceof RecordCodec inner
                            ? keyColumns(inner, name)
                            : List.of(new KeyColumn(name, record.codec(i))));
        }
        return columns;
    }

    private static MessageType schema() {
        Types.MessageTypeBuilder schema = Types.buildMessage();
        schema.addField(Types.optional(PrimitiveTypeName.INT64)
                .as(LogicalTypeAnnotation.timestampType(true, LogicalTypeAnnotation.TimeUnit.MICROS))
                .named(TIME));
        KEYS.forEach(column -> schema.addField(column.type()));
        return schema.addField(Types.optional(PrimitiveTypeName.DOUBLE).named(VALUE))
                .named("headroom");
    }

    /** Returns the key's fields in the order of {@link #KEYS}. */
    static List<@Nullable Object> fields(SeriesKey key) {
        List<@Nullable Object> fields = new ArrayList<>(KEYS.size());
        addFields(KEY, key, fields);
        return fields;
    }

    private static void addFields(RecordCodec record, @Nullable Object item, List<@Nullable Object> fields) {
        for (int i = 0; i < record.size(); i++) {
            Object field = item == null ? null : record.value(item, i);
            if (record.codec(i) instanceof RecordCodec inner) {
                addFields(inner, field, fields);
            } else {
                fields.add(field);
            }
        }
    }

    static SeriesKey key(List<@Nullable Object> fields) {
        return (SeriesKey) requireNonNull(create(KEY, fields.iterator()));
    }

    private static @Nullable Object create(RecordCodec record, Iterator<@Nullable Object> fields) {
        @Nullable Object[] values = new Object[record.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = record.codec(i) instanceof RecordCodec inner ? create(inner, fields) : fields.next();
        }
        return Arrays.stream(values).allMatch(Objects::isNull) ? null : record.create(values);
    }
}
