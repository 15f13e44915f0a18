package dev.headroom.distributed;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;

/**
 * Describes a Java type, and encodes its values for shuffles and caches. The encoding makes these independent of
 * Spark's serializer, as Kryo 4 cannot handle records.
 */
sealed interface ValueCodec permits ScalarCodec, EnumCodec, ListCodec, RecordCodec {
    void write(Object value, CodecBuffer out);

    Object read(CodecBuffer in);

    /**
     * Compares the next value in each buffer, and consumes both if they are equal. The order is arbitrary but must not
     * change: a group's records come in it, and it breaks ties in the join and in the flexibility study.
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
