package dev.headroom.distributed;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import dev.headroom.core.Json;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Gives the Spark type of a result's JSON. The Python module makes its DataFrames with it. */
public final class JsonTypes {
    private static final Map<Class<?>, DataType> SCALARS = Map.of(
            Double.class, DataTypes.DoubleType,
            Long.class, DataTypes.LongType,
            Integer.class, DataTypes.LongType,
            Boolean.class, DataTypes.BooleanType,
            Instant.class, DataTypes.TimestampType,
            LocalDate.class, DataTypes.DateType);

    private JsonTypes() {}

    public static DataType of(Object result) {
        return of(Json.mapper().constructType(result.getClass()), new HashSet<>());
    }

    /** A record within a record of its own type is text, since a Spark type cannot refer to itself. */
    private static DataType of(JavaType type, Set<JavaType> enclosing) {
        if (type.isContainerType()) {
            DataType content = of(type.getContentType(), enclosing);
            return type.isMapLikeType()
                    ? DataTypes.createMapType(DataTypes.StringType, content)
                    : DataTypes.createArrayType(content);
        }
        if (!type.isRecordType() || !enclosing.add(type)) {
            return SCALARS.getOrDefault(ClassUtils.primitiveToWrapper(type.getRawClass()), DataTypes.StringType);
        }
        BeanDescription record = Json.mapper().getSerializationConfig().introspect(type);
        DataType fields = record.findJsonValueAccessor() != null
                ? of(record.findJsonValueAccessor().getType(), enclosing)
                : DataTypes.createStructType(record.findProperties().stream()
                        .filter(BeanPropertyDefinition::couldSerialize)
                        .map(field -> DataTypes.createStructField(
                                field.getName(), of(field.getAccessor().getType(), enclosing), true))
                        .toList());
        enclosing.remove(type);
        return fields;
    }
}
