package dev.headroom.tools.generate;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.function.Uncheck;

/** Writes ASCII text and rows. Its buffer takes no lock, as a full-size trace has hundreds of millions of cells. */
final class TextFile implements AutoCloseable {
    private final OutputStream out;
    private final char delimiter;
    private final byte[] buffer = new byte[1 << 18];
    private int length;
    private boolean inRow;

    TextFile(OutputStream out, char delimiter) {
        this.out = out;
        this.delimiter = delimiter;
    }

    /** Continues the current row, or starts one. Nothing is quoted. */
    TextFile cells(Object... cells) {
        for (Object cell : cells) {
            if (inRow) {
                add(delimiter);
            }
            add(cell.toString());
            inRow = true;
        }
        return this;
    }

    void endRow(Object... lastCells) {
        cells(lastCells);
        add('\n');
        inRow = false;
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

    private void reserve(int bytes) {
        if (length + bytes > buffer.length) {
            Uncheck.run(() -> out.write(buffer, 0, length));
            length = 0;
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
