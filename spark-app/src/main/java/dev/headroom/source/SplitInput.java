package dev.headroom.source;

import com.fasterxml.jackson.core.JsonParser;
import dev.headroom.core.Json;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The bytes of a split, to be read in one of three ways. */
public final class SplitInput {
    private final Split split;
    private final InputStream stream;
    private final int maxLineBytes;
    private @Nullable Lines lines;

    /** The stream stands one byte before the split, to tell whether a line starts there, or at the file's start. */
    public SplitInput(Split split, InputStream stream, int maxLineBytes) {
        this.split = split;
        this.stream = stream;
        this.maxLineBytes = maxLineBytes;
    }

    public Split split() {
        return split;
    }

    public Lines lines() throws IOException {
        if (lines == null) {
            lines = new Lines(split, stream, maxLineBytes);
        }
        return lines;
    }

    /** For a {@linkplain Parser#whole whole} file. */
    public InputStream stream() {
        return stream;
    }

    /** For a {@linkplain Parser#whole whole} file; a syntax error that escapes the parser becomes a message. */
    public JsonParser json() throws IOException {
        return Json.mapper().createParser(stream);
    }

    long lineCount() {
        return lines == null ? 0 : lines.countInSplit();
    }
}
