package dev.headroom.distributed;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;

/**
 * The shape of a Java type, and how its values travel as bytes between tasks. The bytes last for one run only. They
 * make shuffles independent of Spark's serializer setting, as Kryo 4 cannot handle records.
 */
sealed interface ValueCodec permits ScalarCodec, EnumCodec, ListCodec, RecordCodec {
    void write(Object value, CodecBuffer out);

    Object read(CodecBuffer in);

    /**
     * Orders the next value of each, and passes over equal ones. The order has no meaning, but the records of a group
     * come in it, so another would break ties otherwise, in the join and in the flexibility study.
     */
    default int compare(CodecBuffer first, CodecBuffer second) {
        return first.compareNumbers(second);
    }

    static ValueCodec of(Type type) {
        if (type instanceof ParameterizedType list && list.getRawType() == List.class) {
            return new ListCodec(of(list.getActualTypeArguments()[0]));
        }
        if (type instanceof Class<?> plain) {
            return plain.isRecord()
                    ? RecordCodec.of(plain)
                    : plain.isEnum() ? EnumCodec.of(plain) : ScalarCodec.of(plain);
        }
        throw new IllegalArgumentException("a table cannot hold " + type);
    }
}
