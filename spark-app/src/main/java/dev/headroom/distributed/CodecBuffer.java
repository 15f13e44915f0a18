package dev.headroom.distributed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A growable byte array with one position, from which codecs read and to which they write. */
final class CodecBuffer {
    private static final long MORE = 0x8080808080808080L;

    private byte[] bytes;
    private int position;

    CodecBuffer(byte[] bytes) {
        this.bytes = bytes;
    }

    int position() {
        return position;
    }

    void moveTo(int index) {
        position = index;
    }

    /** Returns the backing array, which the next write may replace. */
    byte[] array() {
        return bytes;
    }

    boolean exhausted() {
        return position == bytes.length;
    }

    /** Returns a copy of the written bytes, and empties the buffer. */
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

    /** This is a method of its own so that {@link #reserve} stays small enough to inline. */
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

    /** Writes a zigzag varint: seven bits to a byte, lowest first, with the top bit set if more bytes follow. */
    void writeLong(long value) {
        reserve(2 * Long.BYTES);
        long zigzag = (value << 1) ^ (value >> 63);
        if (zigzag >>> 7 == 0) {
            bytes[position++] = (byte) zigzag;
        } else {
            writeLarge(zigzag);
        }
    }

    /** Writes a varint without a loop, since times and doubles take eight bytes or more. */
    private void writeLarge(long zigzag) {
        long fours = (zigzag & 0xFFFFFFFL) | (zigzag << 4 & 0x0FFFFFFF00000000L);
        long twos = (fours & 0x00003FFF00003FFFL) | (fours << 2 & 0x3FFF00003FFF0000L);
        long ones = (twos & 0x007F007F007F007FL) | (twos << 1 & 0x7F007F007F007F00L);
        byte[] target = bytes;
        PageBuffer.LONGS.set(target, position, ones | MORE);
        target[position + 8] = (byte) (zigzag >>> 56 | 0x80);
        target[position + 9] = 1;
        position += (Long.SIZE + 6 - Long.numberOfLeadingZeros(zigzag)) / 7;
        target[position - 1] &= 0x7F;
    }

    long readLong() {
        long zigzag = bytes[position] >= 0 ? bytes[position++] : readLarge();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    private long readLarge() {
        long word = position + Long.BYTES <= bytes.length
                ? (long) PageBuffer.LONGS.get(bytes, position)
                : (long) PageBuffer.LONGS.get(Arrays.copyOfRange(bytes, position, position + Long.BYTES), 0);
        long ends = ~word & MORE;
        long ones = word & (ends ^ (ends - 1));
        long twos = (ones & 0x007F007F007F007FL) | (ones & 0x7F007F007F007F00L) >>> 1;
        long fours = (twos & 0x00003FFF00003FFFL) | (twos & 0x3FFF00003FFF0000L) >>> 2;
        long zigzag = (fours & 0xFFFFFFFL) | (fours & 0x0FFFFFFF00000000L) >>> 4;
        position += (Long.numberOfTrailingZeros(ends) >> 3) + 1;
        if (ends == 0) {
            // The ninth byte's continuation bit equals the only bit that a tenth byte can hold.
            byte ninth = bytes[position - 1];
            position += ninth < 0 ? 1 : 0;
            zigzag |= (long) ninth << 56;
        }
        return zigzag;
    }

    /** Reverses the bytes, so that a round number's trailing zeros take no space. */
    void writeDouble(double value) {
        writeLong(Long.reverseBytes(Double.doubleToLongBits(value)));
    }

    double readDouble() {
        return Double.longBitsToDouble(Long.reverseBytes(readLong()));
    }

    /** Writes a bitmap of zeros, and returns its position. */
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

    long peekLong() {
        int start = position;
        long value = readLong();
        position = start;
        return value;
    }

    /** Compares the next varint or boolean in each buffer by its bytes, and consumes both if they are equal. */
    int compareNumbers(CodecBuffer other) {
        while (true) {
            byte own = bytes[position++];
            int order = own - other.bytes[other.position++];
            if (order != 0 || own >= 0) {
                return order;
            }
        }
    }

    /** Compares the next string or byte array in each buffer, and consumes both if they are equal. */
    int compareBytes(CodecBuffer other) {
        int length = (int) peekLong();
        int order = compareNumbers(other);
        position += length;
        other.position += length;
        return order != 0
                ? order
                : Arrays.compare(
                        bytes, position - length, position, other.bytes, other.position - length, other.position);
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
