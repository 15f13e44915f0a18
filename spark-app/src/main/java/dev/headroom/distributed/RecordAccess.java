package dev.headroom.distributed;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Takes one class of records apart and puts it together, as arrays and as bytes. In bytes, each field is a flag for
 * whether it is there, and then its value. Public for the subclasses that {@link RecordCompiler} makes.
 */
public abstract class RecordAccess {
    private final ValueCodec[] forms;

    protected RecordAccess(ValueCodec[] forms) {
        this.forms = forms;
    }

    protected abstract @Nullable Object[] values(Object item);

    protected abstract Object create(@Nullable Object[] values);

    protected void write(Object item, CodecBuffer out) {
        @Nullable Object[] values = values(item);
        for (int i = 0; i < values.length; i++) {
            writeField(out, values[i], i);
        }
    }

    protected Object read(CodecBuffer in) {
        @Nullable Object[] values = new Object[forms.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = readField(in, i);
        }
        return create(values);
    }

    protected final void writeField(CodecBuffer out, @Nullable Object value, int column) {
        out.writeFlag(value != null);
        if (value != null) {
            forms[column].write(value, out);
        }
    }

    protected final @Nullable Object readField(CodecBuffer in, int column) {
        return in.readFlag() ? forms[column].read(in) : null;
    }

    // The usual types of field go without a box or a look at their form. Generated code finds these by their types.

    protected static void put(CodecBuffer out, @Nullable String value) {
        out.writeFlag(value != null);
        if (value != null) {
            out.writeText(value);
        }
    }

    protected static void put(CodecBuffer out, @Nullable Instant value) {
        out.writeFlag(value != null);
        if (value != null) {
            out.writeLong(ScalarCodec.toMicros(value));
        }
    }

    protected static void put(CodecBuffer out, @Nullable Double value) {
        out.writeFlag(value != null);
        if (value != null) {
            out.writeDouble(value);
        }
    }

    protected static void put(CodecBuffer out, double value) {
        out.writeFlag(true);
        out.writeDouble(value);
    }

    protected static void put(CodecBuffer out, boolean value) {
        out.writeFlag(true);
        out.writeFlag(value);
    }

    protected static @Nullable String takeString(CodecBuffer in) {
        return in.readFlag() ? in.readText() : null;
    }

    protected static @Nullable Instant takeInstant(CodecBuffer in) {
        return in.readFlag() ? ScalarCodec.fromMicros(in.readLong()) : null;
    }

    protected static @Nullable Double takeBoxedDouble(CodecBuffer in) {
        return in.readFlag() ? in.readDouble() : null;
    }

    protected static double takeDouble(CodecBuffer in) {
        in.readFlag();
        return in.readDouble();
    }

    protected static boolean takeFlag(CodecBuffer in) {
        in.readFlag();
        return in.readFlag();
    }
}
