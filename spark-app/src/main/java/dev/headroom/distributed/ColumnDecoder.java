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

/** Iterates over one column chunk's slots (values and nulls), in the encodings that any release has written. */
final class ColumnDecoder {
    private static final RleHybridDecoder NO_LEVELS = new RleHybridDecoder(new byte[0], 0, 0);

    /** The current slot's definition level, or 0 after the last slot. */
    int definition;

    /** The current slot's repetition level. It is decoded only after {@link #watchRepetition}. */
    int repetition;

    private final ColumnDescriptor column;
    private final PageReader pages;
    private final ValueCodec codec;
    private final ScalarCodec kind;
    private final int maxDefinition;
    private final Object[] dictionary;
    private RleHybridDecoder repetitions = NO_LEVELS;
    private RleHybridDecoder definitions = NO_LEVELS;
    private @Nullable RleHybridDecoder ids;
    private boolean watched;
    private byte[] bytes = new byte[0];
    private int position;
    private int flags;
    /** Counts the following slots with the same levels, whose levels are already consumed. */
    private int leftInRun;

    private int leftInPage;
    private long leftAfterPage;

    ColumnDecoder(ColumnDescriptor column, PageReader pages, ValueCodec codec) {
        this.column = column;
        this.pages = pages;
        this.codec = codec;
        kind = codec instanceof ScalarCodec scalar ? scalar : ScalarCodec.TEXT;
        maxDefinition = column.getMaxDefinitionLevel();
        leftAfterPage = pages.getTotalValueCount();
        DictionaryPage dictionaryPage = pages.readDictionaryPage();
        dictionary = new Object[dictionaryPage == null ? 0 : dictionaryPage.getDictionarySize()];
        if (dictionaryPage != null) {
            load(dictionaryPage.getBytes());
            Arrays.setAll(dictionary, any -> plain());
        }
        nextPage();
    }

    /** Turns on the decoding of repetition levels. Call it before the first {@link #advance}. */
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
        definitions = levels(maxDefinition);
        ids = page.getValueEncoding().usesDictionary() && position < bytes.length
                ? new RleHybridDecoder(bytes, position + 1, bytes[position])
                : null;
    }

    private RleHybridDecoder levels(int maxLevel) {
        if (maxLevel == 0) {
            return NO_LEVELS;
        }
        int length = nextInt();
        position += length;
        return new RleHybridDecoder(bytes, position - length, BytesUtils.getWidthFromMaxInt(maxLevel));
    }

    /** Moves to the next slot. The first call moves to the first slot. */
    void advance() {
        if (leftInRun > 0) {
            leftInRun--;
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
        leftInRun = Math.min(leftInPage, definitions.repeats());
        if (watched) {
            repetition = repetitions.next();
            leftInRun = Math.min(leftInRun, repetitions.repeats());
            repetitions.skip(leftInRun);
        }
        definitions.skip(leftInRun);
        leftInPage -= leftInRun;
    }

    /** Returns the current slot's value, and advances. */
    @Nullable
    Object take() {
        Object value = definition < maxDefinition ? null : ids == null ? plain() : dictionary[ids.next()];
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
        return codec instanceof EnumCodec constants ? constants.constant(text) : text;
    }

    /** Skips a length-prefixed value, and returns the position of its first byte. */
    private int skipBinary() {
        int length = nextInt();
        position += length;
        return position - length;
    }

    private int nextInt() {
        position += Integer.BYTES;
        return (int) PageBuffer.INTS.get(bytes, position - Integer.BYTES);
    }

    private long nextLong() {
        position += Long.BYTES;
        return (long) PageBuffer.LONGS.get(bytes, position - Long.BYTES);
    }
}
