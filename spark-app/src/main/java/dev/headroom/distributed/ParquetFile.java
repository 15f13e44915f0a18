package dev.headroom.distributed;

import dev.headroom.core.InputException;
import dev.headroom.core.Storage;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;

/** Adapts a file in {@link Storage} to parquet-java, and reads its row groups. */
record ParquetFile(Storage storage, Path path, RecordCodec codec) implements InputFile, OutputFile {

    /** Writes this file by copying the row groups of files with the same schema. */
    void concatenate(List<Path> parts) throws IOException {
        try (ParquetOutput file = new ParquetOutput(this, ParquetEncoder.schema(codec))) {
            for (Path part : parts) {
                file.append(new ParquetFile(storage, part, codec));
            }
            file.finish();
        }
    }

    ParquetFileReader open() throws IOException {
        return ParquetFileReader.open(
                this,
                HadoopReadOptions.builder(storage.configuration())
                        .usePageChecksumVerification(true)
                        .build());
    }

    /** Decodes a row group. The schema holds the columns that were read. */
    @FunctionalInterface
    interface GroupReader {
        Iterator<?> read(PageReadStore group, MessageType schema, BlockMetaData footer) throws IOException;
    }

    /** Reads the records. Only the columns that they have and that are not skipped leave the disk. */
    Iterator<Object> read(Set<String> skipped) {
        return readGroups(
                stored -> ParquetDecoder.projection(stored, codec, skipped),
                (group, schema, footer) -> new ParquetDecoder(codec, group, schema, footer));
    }

    /** Reads the row groups lazily, in a task. The file is closed after the last row, or when the task ends. */
    Iterator<Object> readGroups(UnaryOperator<MessageType> projection, GroupReader reader) {
        try {
            ParquetFileReader file = open();
            SparkScope.closeWithTask(file);
            MessageType schema = projection.apply(file.getFileMetaData().getSchema());
            file.setRequestedSchema(schema);
            return new Rows(file, schema, reader);
        } catch (IOException | RuntimeException e) {
            throw damaged(e);
        }
    }

    private InputException damaged(Exception cause) {
        return InputException.cannot("read " + Storage.display(path) + ", which may be damaged", cause);
    }

    private final class Rows implements Iterator<Object> {
        private final ParquetFileReader file;
        private final GroupReader reader;
        private Iterator<?> group = Collections.emptyIterator();
        private final MessageType schema;
        private final Iterator<BlockMetaData> footers;
        private boolean closed;

        Rows(ParquetFileReader file, MessageType schema, GroupReader reader) {
            this.schema = schema;
            footers = file.getRowGroups().iterator();
            this.file = file;
            this.reader = reader;
        }

        @Override
        public boolean hasNext() {
            try {
                while (!closed && !group.hasNext()) {
                    PageReadStore pages = file.readNextRowGroup();
                    if (pages == null) {
                        closed = true;
                        file.close();
                    } else {
                        group = reader.read(pages, schema, footers.next());
                    }
                }
                return group.hasNext();
            } catch (IOException | RuntimeException e) {
                throw damaged(e);
            }
        }

        @Override
        public Object next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            try {
                return group.next();
            } catch (RuntimeException e) {
                throw damaged(e);
            }
        }
    }

    @Override
    public long getLength() throws IOException {
        return storage.fileSystem(path).getFileStatus(path).getLen();
    }

    @Override
    public SeekableInputStream newStream() {
        return HadoopStreams.wrap(storage.open(path));
    }

    @Override
    public PositionOutputStream create(long blockSizeHint) throws IOException {
        return createOrOverwrite(blockSizeHint);
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) throws IOException {
        return HadoopStreams.wrap(storage.create(path));
    }

    @Override
    public boolean supportsBlockSize() {
        return false;
    }

    @Override
    public long defaultBlockSize() {
        return 0;
    }
}
