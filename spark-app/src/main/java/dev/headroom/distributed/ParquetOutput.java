package dev.headroom.distributed;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;

/** Writes encoded pages to a Parquet file. parquet-java compresses them, and adds checksums and the footer. */
final class ParquetOutput implements Closeable {
    private static final int BUFFER_BYTES = 1 << 16;

    private final Writer file;
    private final CompressionCodecFactory codecs;
    private boolean closed;

    private static final class Writer extends ParquetFileWriter {
        Writer(ParquetFile file, MessageType schema) throws IOException {
            super(file, schema, Mode.CREATE, 0, 0, 64, Integer.MAX_VALUE, true);
        }

        void closeStream() throws IOException {
            out.close();
        }
    }

    ParquetOutput(ParquetFile target, MessageType schema) throws IOException {
        codecs = new CodecFactory(target.storage().configuration(), BUFFER_BYTES);
        file = new Writer(target, schema);
        SparkScope.closeWithTask(this);
        file.start();
    }

    void startGroup(int rows) throws IOException {
        file.startBlock(rows);
    }

    /** Starts a column chunk. {@code slots} counts its values and nulls. */
    void startColumn(ColumnDescriptor column, long slots) throws IOException {
        file.startColumn(column, slots, CompressionCodecName.SNAPPY);
    }

    void writeDictionary(BytesInput plain, int entries) throws IOException {
        file.writeDictionaryPage(new DictionaryPage(compressed(plain), (int) plain.size(), entries, Encoding.PLAIN));
    }

    void writePage(BytesInput page, int slots, int rows, Statistics<?> statistics, boolean dictionaryEncoded)
            throws IOException {
        file.writeDataPage(
                slots,
                (int) page.size(),
                compressed(page),
                statistics,
                rows,
                Encoding.RLE,
                Encoding.RLE,
                dictionaryEncoded ? Encoding.RLE_DICTIONARY : Encoding.PLAIN);
    }

    private BytesInput compressed(BytesInput bytes) throws IOException {
        return codecs.getCompressor(CompressionCodecName.SNAPPY).compress(bytes);
    }

    void endColumn() throws IOException {
        file.endColumn();
    }

    void endGroup() throws IOException {
        file.endBlock();
    }

    /** Copies the row groups of a file with the same columns, without decoding them. */
    void append(ParquetFile other) throws IOException {
        try (ParquetFileReader reader = other.open()) {
            reader.appendTo(file);
        }
    }

    /** Writes the footer and closes the file. */
    void finish() throws IOException {
        file.end(Map.of());
        close();
    }

    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = true;
            codecs.release();
            file.closeStream();
        }
    }
}
