package dev.headroom.store;

import dev.headroom.core.InputException;
import dev.headroom.core.Storage;
import dev.headroom.distributed.ParquetTable.Part;
import dev.headroom.distributed.SparkScope;
import dev.headroom.store.FileChecksums.Content;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** Checks a store's Parquet files against what a manifest says of them. */
final class TableFiles {
    /** A Parquet file ends with its footer's length and a magic number. */
    private static final int TAIL_BYTES = 8;

    private TableFiles() {}

    /** Each file's checksum, by its name. */
    static Map<String, String> checksums(SparkScope scope, Path root, List<Part> parts) {
        List<Content> files = parts.stream()
                .map(part -> new Content(new Path(root, part.path()), part.bytes()))
                .toList();
        Map<String, String> byName = new HashMap<>();
        FileChecksums.of(scope, files)
                .forEach((content, checksum) -> byName.put(content.file().getName(), checksum));
        return byName;
    }

    /** Whether the file's footer can be read, and counts the rows that the manifest gives. */
    static boolean hasItsRows(Storage storage, Path root, Part part) {
        Path file = new Path(root, part.path());
        byte[] footer;
        try (FSDataInputStream in = storage.open(file)) {
            in.seek(part.bytes() - TAIL_BYTES);
            int length = ByteBuffer.wrap(in.readNBytes(TAIL_BYTES))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .getInt();
            if (length < 0 || length > part.bytes() - TAIL_BYTES) {
                return false;
            }
            in.seek(part.bytes() - TAIL_BYTES - length);
            footer = in.readNBytes(length);
        } catch (IOException e) {
            throw InputException.cannot("read " + Storage.display(file), e);
        }
        try {
            return Util.readFileMetaData(new ByteArrayInputStream(footer)).getRow_groups().stream()
                            .mapToLong(RowGroup::getNum_rows)
                            .sum()
                    == part.rows();
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }
}
