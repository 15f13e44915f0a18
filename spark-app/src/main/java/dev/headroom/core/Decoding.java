package dev.headroom.core;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.ibm.icu.text.CharsetDetector;
import com.ibm.icu.text.CharsetMatch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.input.SequenceReader;

/**
 * Turns bytes into text. ICU tells which form of Unicode they are, and bytes that are no Unicode are Windows-1252. ICU
 * is not asked about other code pages, since it takes a table of numbers with a few accents for any of them.
 */
public final class Decoding {
    private static final Charset WINDOWS = Charset.forName("windows-1252");

    /** ICU gives well-formed Unicode at least 80 of 100, and other bytes at most 25. */
    private static final int LEAST_CONFIDENCE = 50;

    private static final int PIECE_BYTES = 1 << 15;

    @SuppressWarnings("deprecation") // ICU marks the choice of encodings as internal.
    private static final ThreadLocal<CharsetDetector> UNICODE = ThreadLocal.withInitial(() -> {
        CharsetDetector detector = new CharsetDetector();
        Stream.of(CharsetDetector.getAllDetectableCharsets())
                .forEach(name -> detector.setDetectableCharset(name, name.startsWith("UTF-")));
        return detector;
    });

    private Decoding() {}

    public static Charset charset(byte[] bytes) {
        CharsetMatch match = UNICODE.get().setText(bytes).detect();
        return match != null && match.getConfidence() >= LEAST_CONFIDENCE ? Charset.forName(match.getName()) : WINDOWS;
    }

    public static String text(byte[] bytes) {
        return new String(bytes, charset(bytes));
    }

    /** Decodes a line by itself, so a file's first accent may come anywhere. Most lines are ASCII, which needs no decoder. */
    public static String text(byte[] bytes, int from, int to) {
        String ascii = new String(bytes, from, to - from, US_ASCII);
        return ascii.indexOf('\uFFFD') < 0 ? ascii : text(Arrays.copyOfRange(bytes, from, to));
    }

    /** The {@link #text} of a stream whose lines may have any length, without byte-order marks. */
    @SuppressWarnings("StreamToIterable") // The reader goes through the pieces once.
    public static Reader reader(InputStream in) {
        Stream<Reader> pieces = Stream.generate(() -> Uncheck.get(() -> piece(in)))
                .takeWhile(piece -> piece.length > 0)
                .map(piece -> new StringReader(text(piece, 0, piece.length).replace("\uFEFF", "")));
        return new SequenceReader(pieces::iterator);
    }

    /** A piece ends in an ASCII byte, so that no character is cut. */
    private static byte[] piece(InputStream in) throws IOException {
        ByteArrayOutputStream piece = new ByteArrayOutputStream();
        piece.writeBytes(in.readNBytes(PIECE_BYTES));
        for (int next = in.read(); next >= 0; next = next < 0x80 || piece.size() > 1 << 24 ? -1 : in.read()) {
            piece.write(next);
        }
        return piece.toByteArray();
    }
}
