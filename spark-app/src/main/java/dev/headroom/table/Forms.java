package dev.headroom.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.core.Text;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The {@link Form} of text, numbers, flags, instants, enums, byte arrays, lists and records of these. */
final class Forms {
    private static final ClassValue<Form> CACHE = new ClassValue<>() {
        @Override
        protected Form computeValue(Class<?> type) {
            return type.isRecord() ? ofRecord(RecordType.of(type)) : type.isEnum() ? ofEnum(type) : ofScalar(type);
        }
    };

    private Forms() {}

    static Form of(Type type) {
        if (type instanceof ParameterizedType list && list.getRawType() == List.class) {
            return ofList(of(list.getActualTypeArguments()[0]));
        }
        if (type instanceof Class<?> plain) {
            return CACHE.get(plain);
        }
        throw new IllegalArgumentException("a table cannot hold " + type);
    }

    private static Form ofScalar(Class<?> type) {
        return switch (type.getSimpleName()) {
            case "String" ->
                Form.plain(
                        DataTypes.StringType,
                        (value, out) -> out.writeBytes(((String) value).getBytes(UTF_8)),
                        Buffer::readText);
            case "long", "Long" ->
                Form.plain(DataTypes.LongType, (value, out) -> out.writeLong((Long) value), Buffer::readLong);
            case "int", "Integer" ->
                Form.plain(DataTypes.IntegerType, (value, out) -> out.writeLong(((Integer) value).longValue()), in ->
                        (int) in.readLong());
            case "double", "Double" ->
                Form.plain(DataTypes.DoubleType, (value, out) -> out.writeDouble((Double) value), Buffer::readDouble);
            case "boolean", "Boolean" ->
                Form.plain(
                        DataTypes.BooleanType,
                        (value, out) -> out.writeLong((Boolean) value ? 1 : 0),
                        in -> in.readLong() != 0);
            case "byte[]" ->
                Form.plain(DataTypes.BinaryType, (value, out) -> out.writeBytes((byte[]) value), Buffer::readBytes);
            case "Instant" -> ofInstant();
            default -> throw new IllegalArgumentException("a table cannot hold " + type);
        };
    }

    /** Microseconds, as in Parquet, so that a stored time equals the one just read. */
    private static Form ofInstant() {
        return new Form(
                DataTypes.TimestampType,
                (value, out) -> {
                    Instant time = (Instant) value;
                    out.writeLong(time.getEpochSecond());
                    out.writeLong(time.getLong(java.time.temporal.ChronoField.MICRO_OF_SECOND));
                },
                in -> Instant.ofEpochSecond(in.readLong(), 1000 * in.readLong()),
                (value, javaTime) -> javaTime ? value : Timestamp.from((Instant) value),
                value -> value instanceof Timestamp timestamp ? timestamp.toInstant() : value);
    }

    private static Form ofEnum(Class<?> type) {
        Object[] constants = type.getEnumConstants();
        List<String> labels = Arrays.stream(constants)
                .map(constant -> Text.label((Enum<?>) constant))
                .toList();
        return new Form(
                DataTypes.StringType,
                (value, out) -> out.writeLong(((Enum<?>) value).ordinal()),
                in -> constants[(int) in.readLong()],
                (value, javaTime) -> labels.get(((Enum<?>) value).ordinal()),
                value -> constants[labels.indexOf((String) value)]);
    }

    private static Form ofList(Form element) {
        return new Form(
                DataTypes.createArrayType(element.sqlType()),
                (value, out) -> {
                    List<?> items = (List<?>) value;
                    out.writeLong(items.size());
                    items.forEach(item -> element.write().accept(item, out));
                },
                in -> {
                    Object[] items = new Object[(int) in.readLong()];
                    Arrays.setAll(items, i -> element.read().apply(in));
                    return List.of(items);
                },
                (value, javaTime) -> ((List<?>) value)
                        .stream()
                                .map(item -> element.toSql().convert(item, javaTime))
                                .toArray(),
                // A row is the only way from a Scala sequence to a list that is the same on every Spark line.
                value -> RowFactory.create(value).getList(0).stream()
                        .map(element.fromSql()::convert)
                        .toList());
    }

    private static Form ofRecord(RecordType type) {
        Form[] fields = IntStream.range(0, type.size())
                .mapToObj(i -> of(type.fieldType(i)))
                .toArray(Form[]::new);
        StructType schema = DataTypes.createStructType(IntStream.range(0, fields.length)
                .mapToObj(i -> DataTypes.createStructField(type.columnName(i), fields[i].sqlType(), true))
                .toList());
        return new Form(
                schema,
                (value, out) -> {
                    for (int i = 0; i < fields.length; i++) {
                        Object field = type.value(value, i);
                        out.writeLong(field == null ? 0 : 1);
                        if (field != null) {
                            fields[i].write().accept(field, out);
                        }
                    }
                },
                in -> {
                    @Nullable Object[] values = new Object[fields.length];
                    for (int i = 0; i < fields.length; i++) {
                        values[i] = in.readLong() == 0 ? null : fields[i].read().apply(in);
                    }
                    return type.create(values);
                },
                (value, javaTime) -> {
                    @Nullable Object[] values = new Object[fields.length];
                    for (int i = 0; i < fields.length; i++) {
                        Object field = type.value(value, i);
                        values[i] = field == null ? null : fields[i].toSql().convert(field, javaTime);
                    }
                    return RowFactory.create(values);
                },
                value -> {
                    Row row = (Row) value;
                    @Nullable Object[] values = new Object[fields.length];
                    for (int i = 0; i < fields.length; i++) {
                        values[i] = row.isNullAt(i) ? null : fields[i].fromSql().convert(row.get(i));
                    }
                    return type.create(values);
                });
    }
}
