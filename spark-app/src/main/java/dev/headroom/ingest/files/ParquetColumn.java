package dev.headroom.ingest.files;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.core.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.commons.lang3.StringUtils;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntervalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * A column of plain values in a Parquet file. Spark has no type for pandas' nanoseconds and durations, for INTERVAL or
 * for UUID, so it reads those as numbers or bytes, and {@link #text} spells them out.
 *
 * @param type what Spark is to read it as
 * @param unit of a time or a duration
 */
record ParquetColumn(String name, DataType type, Kind kind, ChronoUnit unit) implements Serializable {
    private static final int MOST_DECIMAL_DIGITS = 38;

    enum Kind {
        PLAIN,
        UTC_TIME,
        LOCAL_TIME,
        DURATION,
        INTERVAL,
        UUID
    }

    /** Lists and structures are left out. */
    static List<ParquetColumn> of(FileMetaData footer) throws IOException {
        Map<String, ChronoUnit> durations = durations(footer.getKeyValueMetaData());
        return footer.getSchema().getFields().stream()
                .filter(field -> field.isPrimitive() && !field.isRepetition(Type.Repetition.REPEATED))
                .map(field -> of(field.asPrimitiveType(), durations.get(field.getName())))
                .toList();
    }

    private static ParquetColumn of(PrimitiveType field, @Nullable ChronoUnit duration) {
        String name = field.getName();
        LogicalTypeAnnotation logical = field.getLogicalTypeAnnotation();
        if (logical instanceof TimestampLogicalTypeAnnotation stamp) {
            Kind kind = stamp.isAdjustedToUTC() ? Kind.UTC_TIME : Kind.LOCAL_TIME;
            return new ParquetColumn(
                    name,
                    DataTypes.LongType,
                    kind,
                    ChronoUnit.valueOf(stamp.getUnit().name()));
        }
        if (duration != null) {
            return new ParquetColumn(name, DataTypes.LongType, Kind.DURATION, duration);
        }
        Kind kind = logical instanceof IntervalLogicalTypeAnnotation
                ? Kind.INTERVAL
                : logical instanceof UUIDLogicalTypeAnnotation ? Kind.UUID : Kind.PLAIN;
        return new ParquetColumn(
                name, kind == Kind.PLAIN ? plainType(field) : DataTypes.BinaryType, kind, ChronoUnit.MILLIS);
    }

    private static DataType plainType(PrimitiveType field) {
        if (field.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal) {
            return DataTypes.createDecimalType(
                    Math.min(MOST_DECIMAL_DIGITS, decimal.getPrecision()), decimal.getScale());
        }
        boolean unsigned =
                field.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation whole
                        && !whole.isSigned()
                        && whole.getBitWidth() >= Integer.SIZE;
        return switch (field.getPrimitiveTypeName()) {
            case BOOLEAN -> DataTypes.BooleanType;
            case INT32 ->
                field.getLogicalTypeAnnotation() instanceof DateLogicalTypeAnnotation
                        ? DataTypes.DateType
                        : unsigned ? DataTypes.LongType : DataTypes.IntegerType;
            case INT64 -> unsigned ? DataTypes.createDecimalType(20, 0) : DataTypes.LongType;
            case INT96 -> DataTypes.TimestampType;
            case FLOAT -> DataTypes.FloatType;
            case DOUBLE -> DataTypes.DoubleType;
            case BINARY, FIXED_LEN_BYTE_ARRAY -> DataTypes.StringType;
        };
    }

    /** Spells out a value that is not {@link Kind#PLAIN}, given as a long or as bytes. */
    String text(Object value) {
        return switch (kind) {
            case PLAIN -> value.toString();
            case UTC_TIME -> Instant.EPOCH.plus((Long) value, unit).toString();
            case LOCAL_TIME ->
                StringUtils.chop(Instant.EPOCH.plus((Long) value, unit).toString());
            case DURATION -> Duration.of((Long) value, unit).toString();
            case INTERVAL -> interval(ByteBuffer.wrap((byte[]) value).order(ByteOrder.LITTLE_ENDIAN));
            case UUID ->
                new UUID(
                                ByteBuffer.wrap((byte[]) value).getLong(),
                                ByteBuffer.wrap((byte[]) value).getLong(Long.BYTES))
                        .toString();
        };
    }

    /** An INTERVAL counts months, days and milliseconds. A month has no fixed length, so it gives no duration. */
    private static String interval(ByteBuffer counts) {
        int months = counts.getInt();
        Duration rest = Duration.ofDays(counts.getInt()).plusMillis(Integer.toUnsignedLong(counts.getInt()));
        return months == 0 ? rest.toString() : months + " months and " + rest;
    }

    /** Parquet has no type for a duration, so Arrow's writers and Spark say in the footer which counts are one. */
    private static Map<String, ChronoUnit> durations(Map<String, String> footer) throws IOException {
        Map<String, ChronoUnit> units = new HashMap<>();
        String arrow = footer.get("ARROW:schema");
        if (arrow != null) {
            ReadChannel bytes = new ReadChannel(Channels.newChannel(
                    new ByteArrayInputStream(Base64.getDecoder().decode(arrow))));
            // The flat form, since an older Arrow cannot make objects of every type that a newer one writes.
            Schema schema =
                    (Schema) MessageSerializer.readMessage(bytes).getMessage().header(new Schema());
            for (int i = 0; i < schema.fieldsLength(); i++) {
                if (schema.fields(i).typeType() == org.apache.arrow.flatbuf.Type.Duration) {
                    var type = (org.apache.arrow.flatbuf.Duration)
                            schema.fields(i).type(new org.apache.arrow.flatbuf.Duration());
                    units.put(
                            schema.fields(i).name(),
                            List.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS)
                                    .get(type.unit()));
                }
            }
        }
        for (JsonNode field : Json.mapper()
                .readTree(footer.getOrDefault("org.apache.spark.sql.parquet.row.metadata", "{}"))
                .path("fields")) {
            if (field.path("type").asText().matches("interval (day|hour|minute|second).*")) {
                units.put(field.path("name").asText(), ChronoUnit.MICROS);
            }
        }
        return units;
    }
}
