package dev.headroom.distributed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing array of bytes with one cursor, for writing and then for reading. */
final class CodecBuffer {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private byte[] bytes;
    private int position;

    CodecBuffer(byte[] bytes) {
        this.bytes = bytes;
    }

    int position() {
        return position;
    }

    void moveTo(int place) {
        position = place;
    }

    /** Valid until the next write. */
    byte[] array() {
        return bytes;
    }

    boolean exhausted() {
        return position == bytes.length;
    }

    /** What was written; the buffer starts again. */
    byte[] drain() {
        byte[] written = Arrays.copyOf(bytes, position);
        position = 0;
        return written;
    }

    private void reserve(int count) {
        if (position + count > bytes.length) {
            grow(count);
        }
    }

    /** Apart, so that what is compiled into every caller is short. */
    private void grow(int count) {
        bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, position + count));
    }

    void writeFlag(boolean value) {
        reserve(1);
        bytes[position++] = (byte) (value ? 1 : 0);
    }

    boolean readFlag() {
        return bytes[position++] != 0;
    }

    void writeLong(long value) {
        reserve(10);
        byte[] target = bytes;
        int at = position;
        long rest = (value << 1) ^ (value >> 63);
        while ((rest & ~0x7FL) != 0) {
            target[at++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        target[at] = (byte) rest;
        position = at + 1;
    }

    long readLong() {
        byte[] source = bytes;
        int at = position;
        long zigzag = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = source[at++];
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) {
                position = at;
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
    }

    /** For a number that is seldom small. */
    void writeWord(long value) {
        reserve(Long.BYTES);
        WORDS.set(bytes, position, value);
        position += Long.BYTES;
    }

    long readWord() {
        position += Long.BYTES;
        return (long) WORDS.get(bytes, position - Long.BYTES);
    }

    void writeDouble(double value) {
        writeWord(Double.doubleToLongBits(value));
    }

    double readDouble() {
        return Double.longBitsToDouble(readWord());
    }

    /** Writes bits that are all clear, and tells where they are. */
    int writeBits(int count) {
        int length = (count + 7) >> 3;
        reserve(length);
        for (int i = 0; i < length; i++) {
            bytes[position + i] = 0;
        }
        return skipBits(count);
    }

    int skipBits(int count) {
        int start = position;
        position += (count + 7) >> 3;
        return start;
    }

    void setBit(int bits, int index) {
        bytes[bits + (index >> 3)] |= (byte) (1 << (index & 7));
    }

    boolean bit(int bits, int index) {
        return (bytes[bits + (index >> 3)] & (1 << (index & 7))) != 0;
    }

    void writeBytes(byte[] value) {
        writeBytes(value, 0, value.length);
    }

    void writeBytes(byte[] source, int from, int to) {
        writeLong(to - from);
        reserve(to - from);
        System.arraycopy(source, from, bytes, position, to - from);
        position += to - from;
    }

    void writeText(String value) {
        writeBytes(value.getBytes(UTF_8));
    }

    byte[] readBytes() {
        int length = (int) readLong();
        position += length;
        return Arrays.copyOfRange(bytes, position - length, position);
    }

    String readText() {
        int length = (int) readLong();
        position += length;
        return new String(bytes, position - length, length, UTF_8);
    }
}
