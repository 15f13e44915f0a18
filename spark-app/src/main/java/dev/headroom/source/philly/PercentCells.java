package dev.headroom.source.philly;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A cursor over a row's percentages. It reads eight bytes at a time, since a loop over digits mispredicts the end of
 * nearly every number. Digits past the eighth byte are checked and left out: they are finer than a stored sample.
 */
final class PercentCells {
    /** What NA and an empty cell give. */
    static final double OFFLINE = Double.NEGATIVE_INFINITY;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final int WHOLE_BITS = 3 * Byte.SIZE;
    private static final double UNITS_PER_ONE = 1e7;

    private byte[] bytes = new byte[0];
    private int at;
    private int end;

    void reset(byte[] row, int from, int to) {
        bytes = row;
        at = from;
        end = to;
    }

    boolean hasNext() {
        return at < end;
    }

    /** The next cell as a fraction; NaN if it is not a number. */
    double next() {
        if (at + 2 * Long.BYTES >= bytes.length) {
            return unusual();
        }
        long digits = (long) LONGS.get(bytes, at) ^ (ONES * '0');
        long stops = nonDigits(digits);
        int wholeBits = Long.numberOfTrailingZeros(stops) - 7;
        int secondStop = Long.numberOfTrailingZeros(stops & (stops - 1));
        int laterStop = Long.numberOfTrailingZeros(nonDigits((long) LONGS.get(bytes, at + Long.BYTES) ^ (ONES * '0')));
        boolean hasPoint = bytes[at + (wholeBits >> 3)] == '.';
        int length = (hasPoint ? secondStop + (secondStop >> 6) * laterStop : wholeBits) >> 3;
        if (wholeBits == 0
                || wholeBits > WHOLE_BITS
                || at + length > end
                || (bytes[at + length] != ',' && at + length != end)) {
            return unusual();
        }
        at += length + 1;
        digits &= -1L >>> (Long.SIZE - Math.min(Long.SIZE, length << 3));
        long whole = digits & ((1L << wholeBits) - 1);
        return eightDigits(whole << (WHOLE_BITS - wholeBits) | digits >>> (wholeBits + Byte.SIZE) << WHOLE_BITS)
                / UNITS_PER_ONE;
    }

    /** The top bit of each byte that is above 9. */
    private static long nonDigits(long digits) {
        return (((digits & (ONES * 0x7F)) + ONES * (0x7F - 9)) | digits) & (ONES << 7);
    }

    /** Joins neighbouring digits, then pairs, then fours; the first digit is the lowest byte. */
    private static long eightDigits(long digits) {
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
        return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
    }

    private double unusual() {
        int from = at;
        int to = cellEnd(bytes, from, end);
        at = to + 1;
        if (to == from + 2 && bytes[from] == 'N' && bytes[from + 1] == 'A') {
            return OFFLINE;
        }
        String cell = new String(bytes, from, to - from, UTF_8).strip();
        try {
            return cell.isEmpty() || cell.equals("NA")
                    ? OFFLINE
                    : Double.parseDouble(cell.matches("[-+.\\deE]+") ? cell : "") / 100;
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }

    static int cellEnd(byte[] bytes, int from, int end) {
        int comma = from;
        while (comma < end && bytes[comma] != ',') {
            comma++;
        }
        return comma;
    }
}
