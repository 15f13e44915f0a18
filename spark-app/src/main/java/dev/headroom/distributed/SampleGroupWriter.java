package dev.headroom.distributed;

import dev.headroom.model.Metric;
import dev.headroom.model.Series;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * Writes series as Parquet row groups with a row for each sample. parquet-java's writers take every column of every row
 * in turn. Here a series is one RLE run in each key column, so only its times and values cost anything.
 *
 * <p>Every page holds definition levels and then dictionary ids, both in Parquet's RLE/bit-packing hybrid.
 */
final class SampleGroupWriter {
    private static final Metric[] METRICS = Metric.values();
    private static final int UNIT_BITS = 24;
    private static final int NO_ID = -1;
    private static final int PAGE_BYTES = 1 << 16;

    /**
     * Pages end where the host changes, so that a reader can skip hosts. More pages than this cost more than they save.
     */
    private static final int MAX_PAGES = 32;

    private final ParquetOutput file;
    private int[] ids = new int[0];
    private byte[] packed = new byte[0];

    /** Buffers a page. Its dictionary ids are {@code ids[from, to)}, or its RLE runs if that range is empty. */
    private static final class Page {
        private final PageBuffer levels = new PageBuffer();
        private final PageBuffer runs = new PageBuffer();
        private final Statistics<?> statistics;
        private int rows;
        private int from;
        private int to;

        Page(String column) {
            statistics = Statistics.createStats(SampleColumns.SCHEMA.getType(column));
        }

        void addRows(int count, boolean defined) {
            if (count > 0) {
                levels.addVarInt(count << 1);
                levels.add(defined ? 1 : 0, 1);
                statistics.incrementNumNulls(defined ? 0 : count);
                rows += count;
            }
        }
    }

    SampleGroupWriter(ParquetFile target) throws IOException {
        file = new ParquetOutput(target, SampleColumns.SCHEMA);
    }

    /** Writes one row group. The series are of one day, in the order of their hosts. */
    void write(List<Series> group, int rows) throws IOException {
        if (ids.length <= rows) {
            ids = new int[rows + rows / 8 + 1];
        }
        List<List<Series>> pages = byHost(group, rows / MAX_PAGES);
        List<List<@Nullable Object>> fields =
                group.stream().map(series -> SampleColumns.fields(series.key())).toList();
        file.startGroup(rows);
        writeTimes(pages);
        for (int i = 0; i < SampleColumns.KEYS.size(); i++) {
            writeKeys(i, SampleColumns.KEYS.get(i).name().equals("host") ? pages : List.of(group), fields);
        }
        writeValues(pages);
        file.endGroup();
    }

    private static List<List<Series>> byHost(List<Series> group, int leastRows) {
        List<List<Series>> pages = new ArrayList<>();
        int first = 0;
        int rows = 0;
        for (int end = 1; end <= group.size(); end++) {
            Series last = group.get(end - 1);
            rows += last.size();
            if (end == group.size()
                    || (rows >= leastRows
                            && !group.get(end).key().host().equals(last.key().host()))) {
                pages.add(group.subList(first, end));
                first = end;
                rows = 0;
            }
        }
        return pages;
    }

    private void writeTimes(List<List<Series>> paged) throws IOException {
        IntDictionary millis = new IntDictionary();
        long midnight = paged.get(0).get(0).midnightMillis();
        IntToLongFunction micros = id -> 1000 * (midnight + millis.number(id));
        List<Page> pages = new ArrayList<>();
        Series previous = null;
        int at = 0;
        for (List<Series> some : paged) {
            Page page = new Page(SampleColumns.TIME);
            page.from = at;
            for (Series series : some) {
                int size = series.size();
                if (previous != null && Arrays.equals(previous.times(), series.times())) {
                    System.arraycopy(ids, at - size, ids, at, size);
                } else {
                    System.arraycopy(series.unpackTimes(), 0, ids, at, size);
                    millis.replace(ids, at, at + size);
                }
                page.statistics.updateStats(micros.applyAsLong(ids[at]));
                page.statistics.updateStats(micros.applyAsLong(ids[at + size - 1]));
                at += size;
                previous = series;
            }
            page.addRows(at - page.from, true);
            page.to = at;
            pages.add(page);
        }
        PlainValuesWriter dictionary = dictionary();
        IntStream.range(0, millis.size()).mapToLong(micros).forEach(dictionary::writeLong);
        writeColumn(SampleColumns.TIME, dictionary, millis.size(), pages);
    }

    private void writeValues(List<List<Series>> paged) throws IOException {
        IntDictionary amounts = new IntDictionary();
        List<Page> pages = new ArrayList<>();
        int at = 0;
        for (List<Series> some : paged) {
            Page page = new Page(SampleColumns.VALUE);
            page.from = at;
            page.to = at;
            for (Series series : some) {
                addValues(series, page);
            }
            amounts.replace(ids, page.from, page.to);
            at = page.to;
            pages.add(page);
        }
        PlainValuesWriter dictionary = dictionary();
        for (int id = 0; id < amounts.size(); id++) {
            int amount = amounts.number(id);
            dictionary.writeDouble(METRICS[amount >> UNIT_BITS].fromUnits(amount & Series.MISSING));
        }
        writeColumn(SampleColumns.VALUE, dictionary, amounts.size(), pages);
    }

    /** Adds a series' values to the page. A value's dictionary key combines its metric and its units. */
    private void addValues(Series series, Page page) {
        Metric metric = series.key().metric();
        int start = page.to;
        int end = start + series.size();
        series.unpackUnits(ids, start);
        for (int next = start; next < end; ) {
            int first = next;
            int min = Series.MISSING;
            int max = 0;
            for (; next < end && ids[next] != Series.MISSING; next++) {
                min = Math.min(min, ids[next]);
                max = Math.max(max, ids[next]);
            }
            if (next > first) {
                page.statistics.updateStats(metric.fromUnits(min));
                page.statistics.updateStats(metric.fromUnits(max));
            }
            page.addRows(next - first, true);
            if (first > page.to) {
                System.arraycopy(ids, first, ids, page.to, next - first);
            }
            page.to += next - first;
            first = next;
            while (next < end && ids[next] == Series.MISSING) {
                next++;
            }
            page.addRows(next - first, false);
        }
        int ofMetric = metric.ordinal() << UNIT_BITS;
        for (int i = start; i < page.to; i++) {
            ids[i] |= ofMetric;
        }
    }

    private void writeKeys(int index, List<List<Series>> paged, List<List<@Nullable Object>> fields)
            throws IOException {
        SampleColumns.KeyColumn column = SampleColumns.KEYS.get(index);
        Map<Object, Integer> idByField = new LinkedHashMap<>();
        int[] idOfSeries = new int[fields.size()];
        for (int i = 0; i < idOfSeries.length; i++) {
            Object field = fields.get(i).get(index);
            idOfSeries[i] = field == null
                    ? NO_ID
                    : i > 0 && field.equals(fields.get(i - 1).get(index))
                            ? idOfSeries[i - 1]
                            : idByField.computeIfAbsent(field, any -> idByField.size());
        }
        List<Object> stored = idByField.keySet().stream().map(column::stored).toList();
        List<Page> pages = new ArrayList<>();
        int next = 0;
        for (List<Series> some : paged) {
            Page page = new Page(column.name());
            BitSet used = new BitSet();
            for (Series series : some) {
                int id = idOfSeries[next++];
                page.addRows(series.size(), id != NO_ID);
                if (id != NO_ID) {
                    page.runs.addVarInt(series.size() << 1);
                    page.runs.add(id, idBytes(stored.size()));
                    used.set(id);
                }
            }
            Statistics<?> range = page.statistics;
            used.stream()
                    .forEach(
                            id -> dispatch(stored.get(id), range::updateStats, range::updateStats, range::updateStats));
            pages.add(page);
        }
        PlainValuesWriter dictionary = dictionary();
        stored.forEach(
                value -> dispatch(value, dictionary::writeInteger, dictionary::writeDouble, dictionary::writeBytes));
        writeColumn(column.name(), dictionary, stored.size(), pages);
    }

    private static void dispatch(Object stored, IntConsumer whole, DoubleConsumer real, Consumer<Binary> text) {
        if (stored instanceof Integer number) {
            whole.accept(number);
        } else if (stored instanceof Double number) {
            real.accept(number);
        } else {
            text.accept((Binary) stored);
        }
    }

    private static PlainValuesWriter dictionary() {
        return new PlainValuesWriter(1024, PAGE_BYTES, HeapByteBufferAllocator.getInstance());
    }

    /** Returns the width of a dictionary id. Whole bytes are quick to write and compress well with Snappy. */
    private static int idBytes(int entries) {
        return Math.max(1, (BytesUtils.getWidthFromMaxInt(entries) + 7) / 8);
    }

    private void writeColumn(String name, PlainValuesWriter dictionary, int entries, List<Page> pages)
            throws IOException {
        ColumnDescriptor column = SampleColumns.SCHEMA.getColumnDescription(new String[] {name});
        file.startColumn(column, pages.stream().mapToLong(page -> page.rows).sum());
        if (entries > 0) {
            file.writeDictionary(dictionary.getBytes(), entries);
        }
        for (Page page : pages) {
            BytesInput bytes = BytesInput.concat(
                    BytesInput.fromInt(page.levels.size()),
                    page.levels.written(),
                    entries > 0 ? values(page, idBytes(entries)) : BytesInput.empty());
            file.writePage(bytes, page.rows, page.rows, page.statistics, entries > 0);
        }
        file.endColumn();
    }

    private BytesInput values(Page page, int idBytes) {
        BytesInput width = BytesInput.from(new byte[] {(byte) (8 * idBytes)});
        if (page.to == page.from) {
            return BytesInput.concat(width, page.runs.written());
        }
        int eights = (page.to - page.from + 7) / 8;
        int length = 8 * eights * idBytes;
        if (packed.length < length + Long.BYTES) {
            packed = new byte[2 * length];
        }
        pack(page.from, page.to, idBytes);
        Arrays.fill(packed, (page.to - page.from) * idBytes, length, (byte) 0);
        return BytesInput.concat(
                width, BytesInput.fromUnsignedVarInt(eights << 1 | 1), BytesInput.from(packed, 0, length));
    }

    private void pack(int from, int to, int idBytes) {
        int[] source = ids;
        byte[] target = packed;
        for (int i = from, at = 0; i < to; i += 2, at += 2 * idBytes) {
            // Each write holds two ids. The next write overwrites its surplus bytes.
            PageBuffer.LONGS.set(target, at, source[i] | (long) source[i + 1] << (Byte.SIZE * idBytes));
        }
    }

    /** Writes the footer and closes the file. */
    void finish() throws IOException {
        file.finish();
    }
}
