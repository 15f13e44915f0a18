package dev.headroom.distributed;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Takes one class of records apart and puts it together, as arrays and as bytes. In bytes, a bit for each field says
 * whether it is there, and the values follow. Public for the subclasses that {@link RecordCompiler} makes.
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
        int bits = out.writeBits(values.length);
        for (int i = 0; i < values.length; i++) {
            writeField(out, bits, i, values[i]);
        }
    }

    protected Object read(CodecBuffer in) {
        @Nullable Object[] values = new Object[forms.length];
        int bits = in.skipBits(values.length);
        for (int i = 0; i < values.length; i++) {
            values[i] = readField(in, bits, i);
        }
        return create(values);
    }

    protected final void writeField(CodecBuffer out, int bits, int column, @Nullable Object value) {
        if (value != null) {
            out.setBit(bits, column);
            forms[column].write(value, out);
        }
    }

    protected final @Nullable Object readField(CodecBuffer in, int bits, int column) {
        return in.bit(bits, column) ? forms[column].read(in) : null;
    }

    protected static int writeBits(CodecBuffer out, int fields) {
        return out.writeBits(fields);
    }

    protected static int skipBits(CodecBuffer in, int fields) {
        return in.skipBits(fields);
    }

    // The usual types of field go without a box or a look at their form. Generated code finds these by their types.

    protected static void put(CodecBuffer out, int bits, int column, @Nullable String value) {
        if (value != null) {
            out.setBit(bits, column);
            out.writeText(value);
        }
    }

    protected static void put(CodecBuffer out, int bits, int column, @Nullable Instant value) {
        if (value != null) {
            out.setBit(bits, column);
            out.writeLong(ScalarCodec.toMicros(value));
        }
    }

    protected static void put(CodecBuffer out, int bits, int column, @Nullable Double value) {
        if (value != null) {
            put(out, bits, column, value.doubleValue());
        }
    }

    protected static void put(CodecBuffer out, int bits, int column, double value) {
        out.setBit(bits, column);
        out.writeDouble(value);
    }

    protected static void put(CodecBuffer out, int bits, int column, boolean value) {
        out.setBit(bits, column);
        out.writeFlag(value);
    }

    protected static @Nullable String takeString(CodecBuffer in, int bits, int column) {
        return in.bit(bits, column) ? in.readText() : null;
    }

    protected static @Nullable Instant takeInstant(CodecBuffer in, int bits, int column) {
        return in.bit(bits, column) ? ScalarCodec.fromMicros(in.readLong()) : null;
    }

    protected static @Nullable Double takeBoxedDouble(CodecBuffer in, int bits, int column) {
        return in.bit(bits, column) ? in.readDouble() : null;
    }

    protected static double takeDouble(CodecBuffer in, int bits, int column) {
        return in.readDouble();
    }

    protected static boolean takeFlag(CodecBuffer in, int bits, int column) {
        return in.readFlag();
    }
}
