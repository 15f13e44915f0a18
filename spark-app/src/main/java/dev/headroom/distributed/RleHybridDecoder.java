package dev.headroom.distributed;

/** Decodes Parquet's RLE/bit-packing hybrid, in which pages hold their levels and dictionary ids. */
final class RleHybridDecoder {
    private final byte[] bytes;
    private final int width;
    private int position;
    private int left;
    private int value;
    private boolean packed;
    private long bits;
    private int bitCount;

    RleHybridDecoder(byte[] bytes, int position, int width) {
        this.bytes = bytes;
        this.position = position;
        this.width = width;
    }

    int next() {
        if (left == 0) {
            startRun();
        }
        left--;
        return packed ? take(width) : value;
    }

    /** Returns how many numbers remain in the current RLE run. */
    int repeats() {
        return packed ? 0 : left;
    }

    /** Skips some of the {@link #repeats}. */
    void skip(int count) {
        left -= count;
    }

    private int take(int count) {
        for (; bitCount < count; bitCount += 8) {
            bits |= (bytes[position++] & 0xFFL) << bitCount;
        }
        int taken = (int) (bits & ((1L << count) - 1));
        bits >>>= count;
        bitCount -= count;
        return taken;
    }

    private void startRun() {
        int header = 0;
        for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
            next = take(8);
            header |= (next & 0x7F) << shift;
        }
        packed = (header & 1) == 1;
        left = (header >>> 1) * (packed ? 8 : 1);
        if (!packed) {
            value = take((width + 7) / 8 * 8);
        }
    }
}
