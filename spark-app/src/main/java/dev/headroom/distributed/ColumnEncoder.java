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

/** Gathers one column of a row group, and writes it as one page. Text goes by a dictionary while it repeats. */
final class ColumnEncoder {
    /** Ids take one byte or two, and a row group's dictionary is given up beyond this many words. */
    private static final int MOST_WORDS = 1 << 14;

    private final ColumnDescriptor column;
    private final ValueCodec form;
    private final ScalarCodec kind;

    private final PageBytes repetitions = new PageBytes();
    private final PageBytes definitions = new PageBytes();
    private final PageBytes plain = new PageBytes();
    private final Map<Object, Integer> idByWord = new HashMap<>();
    private final List<byte[]> words = new ArrayList<>();
    private char[] ids = new char[16];
    private boolean byDictionary;
    private Object lastWord = this;
    private char lastId;

    private int slots;
    private int values;

    ColumnEncoder(ColumnDescriptor column, ValueCodec form) {
        this.column = column;
        this.form = form;
        kind = form instanceof ScalarCodec scalar ? scalar : ScalarCodec.TEXT;
        byDictionary = kind == ScalarCodec.TEXT;
    }

    int bytes() {
        return plain.size() + 2 * values;
    }

    /** Nulls, or the places of values, by Parquet's two levels. */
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

    private void addText(Object word) {
        if (byDictionary && !word.equals(lastWord)) {
            lookUp(word);
        }
        if (!byDictionary) {
            plain.addBinary(encoded(word));
            return;
        }
        if (values == ids.length) {
            ids = Arrays.copyOf(ids, 2 * values);
        }
        ids[values] = lastId;
    }

    private byte[] encoded(Object word) {
        return (form instanceof EnumCodec constants ? constants.label(word) : (String) word).getBytes(UTF_8);
    }

    private void lookUp(Object word) {
        Integer id = idByWord.get(word);
        if (id == null && words.size() == MOST_WORDS) {
            byDictionary = false;
            plain.clear();
            for (int i = 0; i < values; i++) {
                plain.addBinary(words.get(ids[i]));
            }
            return;
        }
        if (id == null) {
            id = words.size();
            idByWord.put(word, id);
            words.add(encoded(word));
            plain.addBinary(words.get(id));
        }
        lastWord = word;
        lastId = (char) id.intValue();
    }

    /** Writes what was gathered, and starts again. */
    void writeTo(ParquetOutput file, int rows) throws IOException {
        Statistics<?> statistics = statistics();
        boolean ofIds = byDictionary && values > 0;
        file.startColumn(column, slots);
        if (ofIds) {
            file.writeDictionary(plain.written(), words.size());
            replaceWordsByIds();
        }
        file.writePage(
                BytesInput.concat(
                        column.getMaxRepetitionLevel() > 0 ? withLength(repetitions) : BytesInput.empty(),
                        withLength(definitions),
                        plain.written()),
                slots,
                rows,
                statistics,
                ofIds);
        file.endColumn();
        List.of(repetitions, definitions, plain).forEach(PageBytes::clear);
        idByWord.clear();
        words.clear();
        // Words that never repeated, as ids do not, are unlikely to start now.
        byDictionary = kind == ScalarCodec.TEXT && (byDictionary || values == 0);
        lastWord = this;
        slots = 0;
        values = 0;
    }

    private static BytesInput withLength(PageBytes bytes) {
        return BytesInput.concat(BytesInput.fromInt(bytes.size()), bytes.written());
    }

    /** Ids take whole bytes, which are quick to write and which Snappy can match. */
    private void replaceWordsByIds() {
        int idBytes = words.size() > 1 << 8 ? 2 : 1;
        plain.clear();
        plain.add(8L * idBytes, 1);
        if (words.size() == 1) {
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

    /** By these, readers skip row groups. */
    private Statistics<?> statistics() {
        Statistics<?> range = Statistics.createStats(column.getPrimitiveType());
        range.incrementNumNulls(slots - values);
        if (values > 0) {
            switch (kind) {
                case TEXT, BYTES -> addBinaryRange(range);
                case LONG, INSTANT, INT -> addWholeRange(range);
                case DOUBLE -> addDoubleRange(range);
                case FLAG -> addFlagRange(range);
            }
        }
        return range;
    }

    private void addWholeRange(Statistics<?> range) {
        byte[] bytes = plain.array();
        long least = Long.MAX_VALUE;
        long most = Long.MIN_VALUE;
        for (int i = 0; i < values; i++) {
            long value = kind == ScalarCodec.INT
                    ? (int) PageBytes.INTS.get(bytes, Integer.BYTES * i)
                    : (long) PageBytes.LONGS.get(bytes, Long.BYTES * i);
            least = Math.min(least, value);
            most = Math.max(most, value);
        }
        for (long edge : new long[] {least, most}) {
            if (kind == ScalarCodec.INT) {
                range.updateStats((int) edge);
            } else {
                range.updateStats(edge);
            }
        }
    }

    /** A NaN becomes both edges, and readers then ignore them. */
    private void addDoubleRange(Statistics<?> range) {
        byte[] bytes = plain.array();
        double least = Double.POSITIVE_INFINITY;
        double most = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < values; i++) {
            double value = Double.longBitsToDouble((long) PageBytes.LONGS.get(bytes, Long.BYTES * i));
            least = Math.min(least, value);
            most = Math.max(most, value);
        }
        range.updateStats(least);
        range.updateStats(most);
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
        int least = 0;
        int most = 0;
        for (int at = 0; at < plain.size(); at = endOf(at)) {
            if (compare(at, most) > 0) {
                most = at;
            } else if (compare(at, least) < 0) {
                least = at;
            }
        }
        for (int at : new int[] {least, most}) {
            range.updateStats(
                    Binary.fromConstantByteArray(Arrays.copyOfRange(plain.array(), at + Integer.BYTES, endOf(at))));
        }
    }

    private int endOf(int binary) {
        return binary + Integer.BYTES + (int) PageBytes.INTS.get(plain.array(), binary);
    }

    private int compare(int first, int second) {
        byte[] bytes = plain.array();
        return Arrays.compareUnsigned(
                bytes, first + Integer.BYTES, endOf(first), bytes, second + Integer.BYTES, endOf(second));
    }
}
