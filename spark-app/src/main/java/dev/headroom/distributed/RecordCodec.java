package dev.headroom.distributed;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Describes a record class as named columns, and encodes its instances. The encoding is a bitmap of the fields that are
 * not null, followed by their values.
 */
final class RecordCodec implements ValueCodec {
    private static final ClassValue<RecordCodec> CACHE = new ClassValue<>() {
        @Override
        protected RecordCodec computeValue(Class<?> type) {
            return new RecordCodec(type);
        }
    };

    private final String[] names;
    private final ValueCodec[] codecs;
    private final Field[] fields;
    private final Constructor<?> constructor;

    private RecordCodec(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        names = new String[components.length];
        codecs = new ValueCodec[components.length];
        fields = new Field[components.length];
        try {
            for (int i = 0; i < components.length; i++) {
                names[i] = components[i].getName().replaceAll("([A-Z])", "_$1").toLowerCase(Locale.ROOT);
                codecs[i] = ValueCodec.of(components[i].getGenericType());
                fields[i] = type.getDeclaredField(components[i].getName());
            }
            constructor = type.getDeclaredConstructor(
                    Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            Field.setAccessible(fields, true);

        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(type + " is not a plain record", e);
        }
    }

    static RecordCodec of(Class<?> type) {
        return CACHE.get(type);
    }

    int size() {
        return codecs.length;
    }

    String name(int column) {
        return names[column];
    }

    ValueCodec codec(int column) {
        return codecs[column];
    }

    @Nullable
    Object value(Object instance, int column) {
        try {
            return fields[column].get(instance);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("cannot read " + fields[column], e);
        }
    }

    /** Returns every field, in the order of the columns. */
    @Nullable
    Object[] values(Object instance) {
        @Nullable Object[] values = new Object[fields.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = value(instance, i);
        }
        return values;
    }

    Object create(@Nullable Object[] values) {
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof RuntimeException own
                    ? own
                    : new IllegalStateException("cannot call " + constructor, e);
        }
    }

    @Override
    public void write(Object instance, CodecBuffer out) {
        int bitmap = out.writeBits(fields.length);
        for (int i = 0; i < fields.length; i++) {
            Object value = value(instance, i);
            if (value != null) {
                out.setBit(bitmap, i);
                codecs[i].write(value, out);
            }
        }
    }

    /** Compares field by field, with nulls first. */
    @Override
    public int compare(CodecBuffer first, CodecBuffer second) {
        int firstBits = first.skipBits(codecs.length);
        int secondBits = second.skipBits(codecs.length);
        int order = 0;
        for (int i = 0; order == 0 && i < codecs.length; i++) {
            boolean inFirst = first.bit(firstBits, i);
            boolean inSecond = second.bit(secondBits, i);
            order = inFirst && inSecond ? codecs[i].compare(first, second) : Boolean.compare(inFirst, inSecond);
        }
        return order;
    }

    @Override
    public Object read(CodecBuffer in) {
        @Nullable Object[] values = new Object[fields.length];
        int bitmap = in.skipBits(fields.length);
        for (int i = 0; i < values.length; i++) {
            values[i] = in.bit(bitmap, i) ? codecs[i].read(in) : null;
        }
        return create(values);
    }
}
