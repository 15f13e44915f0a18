package dev.headroom.distributed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** A cursor over one column of a row group, in the encodings that any release has written. */
final class ColumnDecoder {
    private static final HybridDecoder NO_LEVELS = new HybridDecoder(new byte[0], 0, 0);

    /** The levels of the slot at which the cursor stands; 0 beyond the last. */
    int definition;

    /** Kept up only for a column that {@linkplain #watchRepetition is asked to}. */
    int repetition;

    private final ColumnDescriptor column;
    private final PageReader pages;
    private final ValueCodec form;
    private final ScalarCodec kind;
    private final int defined;
    private final Object[] words;
    private HybridDecoder repetitions = NO_LEVELS;
    private HybridDecoder definitions = NO_LEVELS;
    private @Nullable HybridDecoder ids;
    private boolean watched;
    private byte[] bytes = new byte[0];
    private int position;
    private int flags;
    /** The next slots that have the same levels, which are already taken from the page. */
    private int alike;

    private int leftInPage;
    private long leftAfterPage;

    ColumnDecoder(ColumnDescriptor column, PageReader pages, ValueCodec form) {
        this.column = column;
        this.pages = pages;
        this.form = form;
        kind = form instanceof ScalarCodec scalar ? scalar : ScalarCodec.TEXT;
        defined = column.getMaxDefinitionLevel();
        leftAfterPage = pages.getTotalValueCount();
        DictionaryPage dictionary = pages.readDictionaryPage();
        words = new Object[dictionary == null ? 0 : dictionary.getDictionarySize()];
        if (dictionary != null) {
            load(dictionary.getBytes());
            Arrays.setAll(words, any -> plain());
        }
        nextPage();
    }

    /** Before the first {@link #advance}. */
    void watchRepetition() {
        watched = true;
    }

    private void load(BytesInput page) {
        try {
            bytes = page.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        position = 0;
        flags = 0;
    }

    private void nextPage() {
        if (!(pages.readPage() instanceof DataPageV1 page)
                || page.getDlEncoding() != Encoding.RLE
                || !(page.getValueEncoding() == Encoding.PLAIN
                        || page.getValueEncoding().usesDictionary())) {
            throw new ParquetDecodingException(column + " is not encoded as Headroom writes it");
        }
        load(page.getBytes());
        leftInPage = page.getValueCount();
        leftAfterPage -= leftInPage;
        repetitions = levels(column.getMaxRepetitionLevel());
        definitions = levels(defined);
        ids = page.getValueEncoding().usesDictionary() && position < bytes.length
                ? new HybridDecoder(bytes, position + 1, bytes[position])
                : null;
    }

    private HybridDecoder levels(int most) {
        if (most == 0) {
            return NO_LEVELS;
        }
        int length = nextInt();
        position += length;
        return new HybridDecoder(bytes, position - length, BytesUtils.getWidthFromMaxInt(most));
    }

    /** Moves to the next slot; the first call, to the first. */
    void advance() {
        if (alike > 0) {
            alike--;
        } else {
            readLevels();
        }
    }

    private void readLevels() {
        while (leftInPage == 0) {
            if (leftAfterPage == 0) {
                definition = 0;
                repetition = 0;
                return;
            }
            nextPage();
        }
        leftInPage--;
        definition = definitions.next();
        alike = Math.min(leftInPage, definitions.repeats());
        if (watched) {
            repetition = repetitions.next();
            alike = Math.min(alike, repetitions.repeats());
            repetitions.skip(alike);
        }
        definitions.skip(alike);
        leftInPage -= alike;
    }

    /** Gives the slot's value, and moves on. */
    @Nullable
    Object take() {
        Object value = definition < defined ? null : ids == null ? plain() : words[ids.next()];
        advance();
        return value;
    }

    private Object plain() {
        return switch (kind) {
            case TEXT -> nextText();
            case LONG -> nextLong();
            case INT -> nextInt();
            case DOUBLE -> Double.longBitsToDouble(nextLong());
            case FLAG -> ((bytes[position + flags / 8] >> (flags++ % 8)) & 1) == 1;
            case BYTES -> Arrays.copyOfRange(bytes, skipBinary(), position);
            case INSTANT -> ScalarCodec.fromMicros(nextLong());
        };
    }

    private Object nextText() {
        int from = skipBinary();
        String text = new String(bytes, from, position - from, UTF_8);
        return form instanceof EnumCodec constants ? constants.constant(text) : text;
    }

    /** Tells where it began. */
    private int skipBinary() {
        int length = nextInt();
        position += length;
        return position - length;
    }

    private int nextInt() {
        position += Integer.BYTES;
        return (int) PageBytes.INTS.get(bytes, position - Integer.BYTES);
    }

    private long nextLong() {
        position += Long.BYTES;
        return (long) PageBytes.LONGS.get(bytes, position - Long.BYTES);
    }
}
