package dev.headroom.distributed;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A record class seen as named columns. */
final class RecordCodec implements ValueCodec {
    private static final ClassValue<RecordCodec> CACHE = new ClassValue<>() {
        @Override
        protected RecordCodec computeValue(Class<?> type) {
            return new RecordCodec(type);
        }
    };

    private final String[] names;
    private final ValueCodec[] forms;
    private final Field[] fields;
    private final RecordAccess access;

    private RecordCodec(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        names = new String[components.length];
        forms = new ValueCodec[components.length];
        fields = new Field[components.length];
        try {
            for (int i = 0; i < components.length; i++) {
                names[i] = components[i].getName().replaceAll("([A-Z])", "_$1").toLowerCase(Locale.ROOT);
                forms[i] = ValueCodec.of(components[i].getGenericType());
                fields[i] = type.getDeclaredField(components[i].getName());
            }
            Constructor<?> constructor = type.getDeclaredConstructor(
                    Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            Field.setAccessible(fields, true);
            access = RecordCompiler.compile(constructor, fields, forms);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(type + " is not a plain record", e);
        }
    }

    static RecordCodec of(Class<?> type) {
        return CACHE.get(type);
    }

    int size() {
        return forms.length;
    }

    String name(int column) {
        return names[column];
    }

    ValueCodec form(int column) {
        return forms[column];
    }

    @Nullable
    Object value(Object instance, int column) {
        try {
            return fields[column].get(instance);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("cannot read " + fields[column], e);
        }
    }

    /** Every field, in the order of the columns. */
    @Nullable
    Object[] values(Object instance) {
        return access.values(instance);
    }

    Object create(@Nullable Object[] values) {
        return access.create(values);
    }

    @Override
    public void write(Object value, CodecBuffer out) {
        access.write(value, out);
    }

    /** Field by field, null first. */
    @Override
    public int compare(CodecBuffer first, CodecBuffer second) {
        int firstBits = first.skipBits(forms.length);
        int secondBits = second.skipBits(forms.length);
        int order = 0;
        for (int i = 0; order == 0 && i < forms.length; i++) {
            boolean inFirst = first.bit(firstBits, i);
            boolean inSecond = second.bit(secondBits, i);
            order = inFirst && inSecond ? forms[i].compare(first, second) : Boolean.compare(inFirst, inSecond);
        }
        return order;
    }

    @Override
    public Object read(CodecBuffer in) {
        return access.read(in);
    }
}
