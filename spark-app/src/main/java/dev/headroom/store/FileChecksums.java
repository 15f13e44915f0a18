package dev.headroom.store;

import dev.headroom.core.InputException;
import dev.headroom.core.Storage;
import dev.headroom.distributed.JavaSerialization;
import dev.headroom.distributed.SparkScope;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;

/** Computes checksums of whole files. Tasks read large files block by block, in parallel. */
final class FileChecksums {
    /** Stored checksums depend on this size, so it must not change. */
    private static final long BLOCK_BYTES = 64 << 20;

    /** The driver reads up to this much itself, which is quicker than starting a Spark job. */
    private static final long DRIVER_BYTES = 32 << 20;

    /** The first {@code bytes} bytes of a file. */
    record Content(Path file, long bytes) {}

    private record Block(String file, long start, long end) implements Serializable {}

    private FileChecksums() {}

    /** Each checksum is the CRC-32C of a file's only block, or a polynomial hash of its blocks' CRCs, in hexadecimal. */
    static Map<Content, String> of(SparkScope scope, List<Content> files) {
        Storage storage = scope.storage();
        List<Block> blocks =
                files.stream().flatMap(file -> blocks(file).stream()).toList();
        Iterator<Long> sums = (files.stream().mapToLong(Content::bytes).sum() <= DRIVER_BYTES
                        ? blocks.stream().map(block -> sum(storage, block)).toList()
                        : scope.describing("check files", () -> sumsInTasks(scope, blocks)))
                .iterator();
        Map<Content, String> checksums = new HashMap<>();
        for (Content file : files) {
            long hash = 0;
            for (int i = blocks(file).size(); i > 0; i--) {
                hash = 31 * hash + sums.next();
            }
            checksums.put(file, Long.toHexString(hash));
        }
        return checksums;
    }

    private static List<Long> sumsInTasks(SparkScope scope, List<Block> blocks) {
        Storage storage = scope.storage();
        int tasks = Math.min(blocks.size(), 4 * scope.context().defaultParallelism());
        return scope.context()
                .parallelize(blocks.stream().map(JavaSerialization::wrap).toList(), tasks)
                .map(block -> sum(storage, JavaSerialization.<Block>open(block)))
                .collect();
    }

    private static List<Block> blocks(Content file) {
        return LongStream.iterate(0, start -> start < file.bytes(), start -> start + BLOCK_BYTES)
                .mapToObj(
                        start -> new Block(file.file().toString(), start, Math.min(file.bytes(), start + BLOCK_BYTES)))
                .toList();
    }

    private static long sum(Storage storage, Block block) {
        Path file = new Path(block.file());
        CRC32C crc = new CRC32C();
        try (FSDataInputStream in = storage.open(file)) {
            in.seek(block.start());
            IOUtils.copyLarge(
                    new CheckedInputStream(in, crc),
                    OutputStream.nullOutputStream(),
                    0,
                    block.end() - block.start(),
                    new byte[1 << 16]);
            return crc.getValue();
        } catch (IOException e) {
            throw InputException.cannot("read " + Storage.display(file), e);
        }
    }
}
