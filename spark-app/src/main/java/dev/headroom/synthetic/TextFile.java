package dev.headroom.synthetic;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;

/** Writes ASCII text and numbers straight into a buffer: a full-size trace has hundreds of millions of them. */
final class TextFile implements AutoCloseable {
    private static final int LONGEST_NUMBER = 20;

    private final OutputStream out;
    private final byte[] buffer = new byte[1 << 18];
    private int length;

    TextFile(OutputStream out) {
        this.out = out;
    }

    TextFile add(char character) {
        reserve(1);
        buffer[length++] = (byte) character;
        return this;
    }

    TextFile add(String text) {
        return add(text.getBytes(StandardCharsets.ISO_8859_1));
    }

    TextFile add(byte[] bytes) {
        reserve(bytes.length);
        System.arraycopy(bytes, 0, buffer, length, bytes.length);
        length += bytes.length;
        return this;
    }

    TextFile add(long number) {
        return number < 0 ? add('-').padded(-number, 1) : padded(number, 1);
    }

    /** A number that is not negative, with leading zeros up to the width. */
    TextFile padded(long number, int width) {
        reserve(LONGEST_NUMBER);
        int digits = 1;
        for (long rest = number / 10; rest > 0; rest /= 10) {
            digits++;
        }
        int end = length + Math.max(digits, width);
        long rest = number;
        for (int place = end - 1; place >= length; place--) {
            buffer[place] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        length = end;
        return this;
    }

    /** Writes {@code units} / 10^{@code places} as Python would: no trailing zeros, but at least one decimal. */
    TextFile decimal(long units, int places) {
        long whole = units;
        long divisor = 1;
        for (int place = 0; place < places; place++) {
            whole /= 10;
            divisor *= 10;
        }
        long fraction = units % divisor;
        int width = places;
        while (width > 1 && fraction % 10 == 0) {
            fraction /= 10;
            width--;
        }
        return add(whole).add('.').padded(fraction, width);
    }

    /** The wall-clock time, as {@code 2020-06-09 18:41:01} when the separator is a blank. */
    TextFile time(long epochSecond, char separator) {
        LocalDate date = LocalDate.ofEpochDay(epochSecond / Arrivals.DAY_SECONDS);
        long second = epochSecond % Arrivals.DAY_SECONDS;
        add(date.getYear()).add('-').padded(date.getMonthValue(), 2).add('-').padded(date.getDayOfMonth(), 2);
        add(separator).padded(second / 3600, 2).add(':').padded(second / 60 % 60, 2);
        return add(':').padded(second % 60, 2);
    }

    /** Hexadecimal digits that look like a hashed name. Sixteen or more are distinct for distinct keys. */
    TextFile hashed(long key, int digits) {
        reserve(digits);
        long bits = 0;
        for (int digit = 0; digit < digits; digit++) {
            bits = digit % 16 == 0 ? Dice.hash(key, digit) : bits >>> 4;
            buffer[length++] = (byte) Character.forDigit((int) (bits & 15), 16);
        }
        return this;
    }

    private void reserve(int bytes) {
        if (length + bytes > buffer.length) {
            try {
                out.write(buffer, 0, length);
                length = 0;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Override
    public void close() {
        try (out) {
            out.write(buffer, 0, length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
