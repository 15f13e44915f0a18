package dev.headroom.ingest.files;

import dev.headroom.core.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a JSON file between two objects, at the top or in an array of records. It follows only strings and brackets,
 * which is many times quicker than parsing, and leaves whatever it does not understand in the last piece.
 */
public final class JsonCutter {
    /** Before an array's key: only in an outermost object, since a record may have an array of that name too. */
    public static final String AT_TOP = "/";

    private static final int LONGEST_KEY = 200;
    private static final int OBJECT_AND_COMMA = -1;

    private final Split whole;
    private final Set<String> arrays;
    private final long bytes;
    private final List<Split> pieces = new ArrayList<>();
    /** The last key of each open object around the outermost array; null where it is not known. */
    private final List<@Nullable String> keys = new ArrayList<>();

    private final StringBuilder text = new StringBuilder();
    /** How many brackets are open from the outermost array inwards. */
    private int depth;

    private boolean inString;
    private boolean escaped;
    private int lastSign;
    private long lastClose;
    private long lastReturn = -2;
    private int lines;
    private long start;
    private String before = "";
    private int linesBefore;

    private JsonCutter(Split whole, Set<String> arrays, long bytes) {
        this.whole = whole;
        this.arrays = arrays;
        this.bytes = bytes;
    }

    /** Pieces of at least so many bytes; {@code arrays} as in {@link SplitParser#jsonArrays}. */
    static List<Split> cut(SplitInput in, Set<String> arrays, long bytes) throws IOException {
        JsonCutter cutter = new JsonCutter(in.split(), arrays, bytes);
        byte[] buffer = new byte[1 << 16];
        long offset = 0;
        int count = in.stream().read(buffer);
        while (count >= 0 && cutter.scan(buffer, count, offset)) {
            offset += count;
            count = in.stream().read(buffer);
        }
        cutter.endPiece(in.split().end(), "");
        return cutter.pieces;
    }

    /** Whether the split's first object is the rest of one that an earlier split began. */
    public static boolean startsInObject(Split split) {
        return split.frame() != null && split.frame().before().startsWith("{");
    }

    /** Whether to go on. */
    private boolean scan(byte[] buffer, int count, long offset) {
        for (int at = 0; at < count; at++) {
            int sign = buffer[at] & 0xFF;
            if (inString) {
                inString = escaped || sign != '"';
                escaped = !escaped && sign == '\\';
                if (depth == 0 && inString && text.length() < LONGEST_KEY) {
                    text.append((char) sign);
                }
            } else if (sign == '\n' || sign == '\r') {
                // As Jackson counts them.
                lines += sign == '\n' && lastReturn == offset + at - 1 ? 0 : 1;
                lastReturn = sign == '\r' ? offset + at : lastReturn;
            } else if (sign > ' ' && !follow(sign, offset + at)) {
                return false;
            }
        }
        return true;
    }

    private boolean follow(int sign, long at) {
        switch (sign) {
            case '"' -> {
                inString = true;
                text.setLength(0);
            }
            case ':' -> {
                if (depth == 0 && !keys.isEmpty()) {
                    keys.set(keys.size() - 1, lastSign == '"' && text.length() < LONGEST_KEY ? text.toString() : null);
                }
            }
            case '[' -> depth++;
            case '{' -> open(at);
            case ']', '}' -> {
                if (depth > 0) {
                    depth--;
                } else if (sign == ']' || keys.isEmpty()) {
                    return false;
                } else {
                    keys.remove(keys.size() - 1);
                }
                lastClose = at + 1;
            }
            case '/', '#', '\'' -> {
                return false;
            }
            default -> {}
        }
        // One comma after an object is remembered as such, since no other may be cut out.
        lastSign = sign == ',' && lastSign == '}' ? OBJECT_AND_COMMA : sign;
        return keys.size() <= Json.MAX_NESTING;
    }

    private void open(long at) {
        boolean atTop = depth == 0 && keys.isEmpty() && lastSign == '}';
        boolean inRecords = depth == 1 && lastSign == OBJECT_AND_COMMA;
        if (at - start >= bytes && (atTop || (inRecords && mayCutArray()))) {
            endPiece(lastClose, atTop ? "" : "]" + "}".repeat(keys.size()));
            start = at;
            linesBefore = lines;
            before =
                    atTop ? "" : keys.stream().map(key -> "{\"" + key + "\":").collect(Collectors.joining("", "", "["));
        }
        if (depth > 0) {
            depth++;
        } else {
            keys.add(null);
        }
    }

    private boolean mayCutArray() {
        String key = keys.isEmpty() ? "" : keys.get(keys.size() - 1);
        return !keys.contains(null) && (arrays.contains(key) || (keys.size() == 1 && arrays.contains(AT_TOP + key)));
    }

    private void endPiece(long end, String after) {
        pieces.add(new Split(whole.file(), whole.path(), start, end, new Split.Frame(before, after, linesBefore)));
    }
}
