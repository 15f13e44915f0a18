package dev.headroom.distributed;

import static java.util.Objects.requireNonNull;

import dev.headroom.model.SampleSink;
import dev.headroom.model.Series;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds the series of a row group that {@link SampleGroupWriter} wrote. Each RLE run in a key column is one series.
 */
final class SampleGroupReader {
    private SampleGroupReader() {}

    /** Reads a column chunk, run by run or row by row. */
    private static final class Chunk {
        private final PageReader pages;
        private final @Nullable Dictionary dictionary;
        private ByteArrayInputStream levels = new ByteArrayInputStream(new byte[0]);
        private ByteArrayInputStream ids = levels;
        private RunLengthBitPackingHybridDecoder packedIds = new RunLengthBitPackingHybridDecoder(0, ids);
        private int idBits;
        private int runRows;
        private boolean defined;

        Chunk(PageReadStore group, MessageType schema, String name) throws IOException {
            ColumnDescriptor column = schema.getColumnDescription(new String[] {name});
            pages = group.getPageReader(column);
            DictionaryPage entries = pages.readDictionaryPage();
            dictionary = entries == null ? null : entries.getEncoding().initDictionary(column, entries);
        }

        void nextRun() throws IOException {
            if (levels.available() == 0) {
                DataPage page = pages.readPage();
                ids = new ByteArrayInputStream(((DataPageV1) page).getBytes().toByteArray());
                levels = new ByteArrayInputStream(ids.readNBytes(BytesUtils.readIntLittleEndian(ids)));
                idBits = dictionary == null ? 0 : ids.read();
                packedIds = new RunLengthBitPackingHybridDecoder(idBits, ids);
            }
            runRows = BytesUtils.readUnsignedVarInt(levels) >>> 1;
            defined = levels.read() == 1;
        }

        @Nullable
        Object nextField(SampleColumns.KeyColumn column) throws IOException {
            nextRun();
            if (!defined) {
                return null;
            }
            BytesUtils.readUnsignedVarInt(ids);
            return column.field(dictionary(), BytesUtils.readIntLittleEndianPaddedOnBitWidth(ids, idBits));
        }

        /** Returns the next row's dictionary id, or -1 for null. */
        int nextRow() throws IOException {
            if (runRows == 0) {
                nextRun();
            }
            runRows--;
            return defined ? packedIds.readInt() : -1;
        }

        Dictionary dictionary() {
            return requireNonNull(dictionary);
        }
    }

    /** @param schema the file's own, which may lack the newer fields of a key */
    static Iterator<Series> read(PageReadStore group, MessageType schema, Set<String> dates) throws IOException {
        Chunk times = new Chunk(group, schema, SampleColumns.TIME);
        if (!dates.contains(Series.dateOf(times.dictionary().decodeToLong(0) / 1000 / Series.DAY_MILLIS))) {
            return Collections.emptyIterator();
        }
        Chunk values = new Chunk(group, schema, SampleColumns.VALUE);
        List<@Nullable Chunk> keys = new ArrayList<>();
        for (SampleColumns.KeyColumn column : SampleColumns.KEYS) {
            keys.add(schema.containsField(column.name()) ? new Chunk(group, schema, column.name()) : null);
        }
        List<Series> found = new ArrayList<>();
        SampleSink sink = new SampleSink(found::add);
        for (long left = group.getRowCount(); left > 0; ) {
            List<@Nullable Object> fields = new ArrayList<>();
            for (int i = 0; i < keys.size(); i++) {
                Chunk column = keys.get(i);
                fields.add(column == null ? null : column.nextField(SampleColumns.KEYS.get(i)));
            }
            int rows = requireNonNull(keys.get(0)).runRows;
            SampleSink.Channel series = sink.channel(SampleColumns.key(fields));
            copy(rows, times, values, series);
            series.close();
            left -= rows;
        }
        return found.iterator();
    }

    private static void copy(int rows, Chunk times, Chunk values, SampleSink.Channel series) throws IOException {
        for (int i = 0; i < rows; i++) {
            int value = values.nextRow();
            series.add(
                    times.dictionary().decodeToLong(times.nextRow()) / 1000,
                    value < 0 ? Double.NaN : values.dictionary().decodeToDouble(value));
        }
    }
}
