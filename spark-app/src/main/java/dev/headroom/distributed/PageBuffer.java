package dev.headroom.distributed;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;

/** A growable byte array that writes values in Parquet's plain, little-endian encoding. */
final class PageBuffer {
    static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private byte[] bytes = new byte[64];
    private int size;

    int size() {
        return size;
    }

    byte[] array() {
        return bytes;
    }

    /** Returns a view of the bytes, which is valid until the next change. */
    BytesInput written() {
        return BytesInput.from(bytes, 0, size);
    }

    void clear() {
        size = 0;
    }

    private void reserve(int count) {
        if (size + count > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + count));
        }
    }

    /** Appends the lowest {@code count} bytes of a number. */
    void add(long number, int count) {
        reserve(Long.BYTES);
        LONGS.set(bytes, size, number);
        size += count;
    }

    void addVarInt(int number) {
        int rest = number;
        for (; rest >= 0x80; rest >>>= 7) {
            add(rest | 0x80, 1);
        }
        add(rest, 1);
    }

    /** Appends the length and then the bytes. */
    void addBinary(byte[] value) {
        add(value.length, Integer.BYTES);
        reserve(value.length);
        System.arraycopy(value, 0, bytes, size, value.length);
        size += value.length;
    }
}
