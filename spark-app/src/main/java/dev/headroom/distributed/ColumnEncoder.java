package dev.headroom.distributed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;

/** Buffers one column chunk and writes it as one page. Strings use a dictionary until it grows too large. */
final class ColumnEncoder {
    /** A larger dictionary falls back to plain encoding. Its ids therefore fit in two bytes. */
    private static final int MAX_DICTIONARY_SIZE = 1 << 14;

    private final ColumnDescriptor column;
    private final ValueCodec codec;
    private final ScalarCodec kind;

    private final PageBuffer repetitions = new PageBuffer();
    private final PageBuffer definitions = new PageBuffer();
    private final PageBuffer plain = new PageBuffer();
    private final Map<Object, Integer> idByValue = new HashMap<>();
    private final List<byte[]> dictionary = new ArrayList<>();
    private char[] ids = new char[16];
    private boolean dictionaryEncoded;
    private Object lastValue = this;
    private char lastId;

    private int slots;
    private int values;

    ColumnEncoder(ColumnDescriptor column, ValueCodec codec) {
        this.column = column;
        this.codec = codec;
        kind = codec instanceof ScalarCodec scalar ? scalar : ScalarCodec.TEXT;
        dictionaryEncoded = kind == ScalarCodec.TEXT;
    }

    int bytes() {
        return plain.size() + 2 * values;
    }

    /** Adds a run of slots (values or nulls) with the same repetition and definition levels. */
    void addSlots(int count, int repetition, int definition) {
        if (count > 0) {
            repetitions.addVarInt(count << 1);
            repetitions.add(repetition, 1);
            definitions.addVarInt(count << 1);
            definitions.add(definition, 1);
            slots += count;
        }
    }

    void add(Object value) {
        switch (kind) {
            case TEXT -> addText(value);
            case LONG -> plain.add((Long) value, Long.BYTES);
            case INT -> plain.add((Integer) value, Integer.BYTES);
            case DOUBLE -> plain.add(Double.doubleToLongBits((Double) value), Long.BYTES);
            case FLAG -> addFlag((Boolean) value);
            case BYTES -> plain.addBinary((byte[]) value);
            case INSTANT -> plain.add(ScalarCodec.toMicros((Instant) value), Long.BYTES);
        }
        values++;
    }

    private void addFlag(boolean flag) {
        if (values % 8 == 0) {
            plain.add(0, 1);
        }
        plain.array()[values / 8] |= (byte) ((flag ? 1 : 0) << (values % 8));
    }

    private void addText(Object text) {
        if (dictionaryEncoded && !text.equals(lastValue)) {
            lookUp(text);
        }
        if (!dictionaryEncoded) {
            plain.addBinary(encoded(text));
            return;
        }
        if (values == ids.length) {
            ids = Arrays.copyOf(ids, 2 * values);
        }
        ids[values] = lastId;
    }

    private byte[] encoded(Object text) {
        return (codec instanceof EnumCodec constants ? constants.label(text) : (String) text).getBytes(UTF_8);
    }

    private void lookUp(Object text) {
        Integer id = idByValue.get(text);
        if (id == null && dictionary.size() == MAX_DICTIONARY_SIZE) {
            dictionaryEncoded = false;
            plain.clear();
            for (int i = 0; i < values; i++) {
                plain.addBinary(dictionary.get(ids[i]));
            }
            return;
        }
        if (id == null) {
            id = dictionary.size();
            idByValue.put(text, id);
            dictionary.add(encoded(text));
            plain.addBinary(dictionary.get(id));
        }
        lastValue = text;
        lastId = (char) id.intValue();
    }

    /** Writes the buffered column chunk, and resets for the next row group. */
    void writeTo(ParquetOutput file, int rows) throws IOException {
        Statistics<?> statistics = statistics();
        boolean hasDictionary = dictionaryEncoded && values > 0;
        file.startColumn(column, slots);
        if (hasDictionary) {
            file.writeDictionary(plain.written(), dictionary.size());
            writeDictionaryIds();
        }
        file.writePage(
                BytesInput.concat(
                        column.getMaxRepetitionLevel() > 0 ? withLength(repetitions) : BytesInput.empty(),
                        withLength(definitions),
                        plain.written()),
                slots,
                rows,
                statistics,
                hasDictionary);
        file.endColumn();
        List.of(repetitions, definitions, plain).forEach(PageBuffer::clear);
        idByValue.clear();
        dictionary.clear();
        // A column that outgrew its dictionary, such as job ids, stays plain in later row groups.
        dictionaryEncoded = kind == ScalarCodec.TEXT && (dictionaryEncoded || values == 0);
        lastValue = this;
        slots = 0;
        values = 0;
    }

    private static BytesInput withLength(PageBuffer bytes) {
        return BytesInput.concat(BytesInput.fromInt(bytes.size()), bytes.written());
    }

    /** Writes the page's dictionary ids in whole bytes, which are quick to write and compress well with Snappy. */
    private void writeDictionaryIds() {
        int idBytes = dictionary.size() > 1 << 8 ? 2 : 1;
        plain.clear();
        plain.add(8L * idBytes, 1);
        if (dictionary.size() == 1) {
            plain.addVarInt(values << 1);
            plain.add(0, 1);
            return;
        }
        int eights = (values + 7) / 8;
        plain.addVarInt(eights << 1 | 1);
        for (int i = 0; i < 8 * eights; i++) {
            plain.add(i < values ? ids[i] : 0, idBytes);
        }
    }

    /** Computes the null count, minimum and maximum, by which readers skip row groups. */
    private Statistics<?> statistics() {
        Statistics<?> range = Statistics.createStats(column.getPrimitiveType());
        range.incrementNumNulls(slots - values);
        if (values > 0) {
            switch (kind) {
                case TEXT, BYTES -> addBinaryRange(range);
                case LONG, INSTANT, INT -> addIntegerRange(range);
                case DOUBLE -> addDoubleRange(range);
                case FLAG -> addFlagRange(range);
            }
        }
        return range;
    }

    private void addIntegerRange(Statistics<?> range) {
        byte[] bytes = plain.array();
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < values; i++) {
            long value = kind == ScalarCodec.INT
                    ? (int) PageBuffer.INTS.get(bytes, Integer.BYTES * i)
                    : (long) PageBuffer.LONGS.get(bytes, Long.BYTES * i);
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        for (long edge : new long[] {min, max}) {
            if (kind == ScalarCodec.INT) {
                range.updateStats((int) edge);
            } else {
                range.updateStats(edge);
            }
        }
    }

    /** A NaN becomes both minimum and maximum, and readers then ignore the statistics. */
    private void addDoubleRange(Statistics<?> range) {
        byte[] bytes = plain.array();
        double min = Double.POSITIVE_INFINITY;
        double max = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < values; i++) {
            double value = Double.longBitsToDouble((long) PageBuffer.LONGS.get(bytes, Long.BYTES * i));
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        range.updateStats(min);
        range.updateStats(max);
    }

    private void addFlagRange(Statistics<?> range) {
        int set = 0;
        for (int i = 0; i < plain.size(); i++) {
            set += Integer.bitCount(plain.array()[i] & 0xFF);
        }
        range.updateStats(set == values);
        range.updateStats(set > 0);
    }

    private void addBinaryRange(Statistics<?> range) {
        int min = 0;
        int max = 0;
        for (int at = 0; at < plain.size(); at = endOf(at)) {
            if (compare(at, max) > 0) {
                max = at;
            } else if (compare(at, min) < 0) {
                min = at;
            }
        }
        for (int at : new int[] {min, max}) {
            range.updateStats(
                    Binary.fromConstantByteArray(Arrays.copyOfRange(plain.array(), at + Integer.BYTES, endOf(at))));
        }
    }

    private int endOf(int binary) {
        return binary + Integer.BYTES + (int) PageBuffer.INTS.get(plain.array(), binary);
    }

    private int compare(int first, int second) {
        byte[] bytes = plain.array();
        return Arrays.compareUnsigned(
                bytes, first + Integer.BYTES, endOf(first), bytes, second + Integer.BYTES, endOf(second));
    }
}
