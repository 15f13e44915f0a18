package dev.headroom.table;

import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.spark.sql.types.DataType;

/**
 * How values of one Java type travel: as bytes between tasks, and as Spark SQL values in Parquet. The bytes last for
 * one run only. They make shuffles independent of Spark's serializer setting, as Kryo 4 cannot handle records.
 */
record Form(
        DataType sqlType,
        BiConsumer<Object, Buffer> write,
        Function<Buffer, Object> read,
        ToSql toSql,
        FromSql fromSql) {

    interface ToSql {
        Object convert(Object value, boolean javaTime);
    }

    interface FromSql {
        Object convert(Object value);
    }

    static Form plain(DataType sqlType, BiConsumer<Object, Buffer> write, Function<Buffer, Object> read) {
        return new Form(sqlType, write, read, (value, javaTime) -> value, value -> value);
    }
}
