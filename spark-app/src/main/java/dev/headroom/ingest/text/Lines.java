package dev.headroom.ingest.text;

import dev.headroom.core.Decoding;
import dev.headroom.core.InputException;
import dev.headroom.core.Text;
import dev.headroom.ingest.files.Split;
import dev.headroom.ingest.files.SplitInput;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** A cursor over the lines of a split, as bytes or text, without line ends or byte-order marks. */
public final class Lines {

    private final Split split;
    private final InputStream stream;
    private final int maxLineBytes;
    private byte[] buffer = new byte[256 << 10];
    private long bufferOffset;
    private int filled;
    private int next;
    private int start;
    private int end;
    private long number;
    private long countInSplit;
    private boolean terminated;

    Lines(Split split, InputStream stream, int maxLineBytes) throws IOException {
        this.split = split;
        this.stream = stream;
        this.maxLineBytes = maxLineBytes;
        if (!split.first()) {
            // What comes before the first line end belongs to the previous split.
            bufferOffset = split.start() - 1;
            advance();
            number = 0;
        }
    }

    public static Lines of(SplitInput in) throws IOException {
        Lines lines = new Lines(in.split(), in.stream(), in.maxLineBytes());
        in.countLinesWith(() -> lines.countInSplit);
        return lines;
    }

    /** Moves to the next line that starts in this split. */
    public boolean next() throws IOException {
        return bufferOffset + next < split.end() && nextInFile();
    }

    /** Moves to the next line even if the next split owns it, to finish a record that spans lines. */
    public boolean nextInFile() throws IOException {
        boolean inSplit = bufferOffset + next < split.end();
        boolean found = advance();
        if (found && inSplit) {
            countInSplit++;
        }
        return found;
    }

    /** Whether the current line starts in this split. */
    public boolean inSplit() {
        return number == countInSplit;
    }

    private boolean advance() throws IOException {
        int lineEnd = ByteWords.indexOf(buffer, next, filled, '\n');
        while (lineEnd == filled) {
            int scanned = filled - next;
            if (!refill()) {
                lineEnd = filled;
                break;
            }
            lineEnd = ByteWords.indexOf(buffer, scanned, filled, '\n');
        }
        if (next == filled) {
            return false;
        }
        refuseLength(lineEnd - next);
        terminated = lineEnd < filled;
        start = next;
        end = lineEnd;
        next = terminated ? lineEnd + 1 : lineEnd;
        while (end > start && buffer[end - 1] == '\r') {
            end--;
        }
        if (end - start >= 3
                && buffer[start] == (byte) 0xEF
                && buffer[start + 1] == (byte) 0xBB
                && buffer[start + 2] == (byte) 0xBF) {
            start += 3;
        }
        number++;
        return true;
    }

    private boolean refill() throws IOException {
        refuseLength(filled - next);
        System.arraycopy(buffer, next, buffer, 0, filled - next);
        bufferOffset += next;
        filled -= next;
        next = 0;
        if (filled == buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * filled);
        }
        int read = stream.read(buffer, filled, buffer.length - filled);
        filled += Math.max(0, read);
        return read >= 0;
    }

    private void refuseLength(int length) {
        if (length > maxLineBytes) {
            String place = split.first() ? "line " + (number + 1) : "the line at byte " + (bufferOffset + next);
            throw new InputException(split.file() + ": " + place + " is longer than " + Text.count(maxLineBytes, "byte")
                    + " (setting input.limits.line-length)");
        }
    }

    /** Holds the line from {@link #start} to {@link #end}, until the cursor moves. */
    public byte[] bytes() {
        return buffer;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    /** Returns where the line starts in its file. */
    public long offset() {
        return bufferOffset + start;
    }

    /** False for a last line without a line end, which may be cut short. */
    public boolean terminated() {
        return terminated;
    }

    public String text() {
        return Decoding.text(buffer, start, end);
    }

    /** Counted from 1 within the split; {@link ParseOutput#reject} turns it into the file's. */
    public long number() {
        return number;
    }
}
