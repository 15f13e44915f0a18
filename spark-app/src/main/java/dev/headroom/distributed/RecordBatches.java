package dev.headroom.distributed;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Packs records into batches of bytes, which cost Spark far less to hold and move than as many objects. */
public final class RecordBatches<T extends Record> {
    private static final int BATCH_BYTES = 256 << 10;

    private final ValueCodec codec;
    private final CodecBuffer buffer = new CodecBuffer(new byte[256]);
    private final List<byte[]> full = new ArrayList<>();

    public RecordBatches(Class<T> type) {
        codec = RecordCodec.of(type);
    }

    public void add(T item) {
        codec.write(item, buffer);
        if (buffer.position() >= BATCH_BYTES) {
            full.add(buffer.drain());
        }
    }

    /** Returns the batches of all records added since the last call. */
    public List<byte[]> drain() {
        List<byte[]> batches = new ArrayList<>(full);
        full.clear();
        if (buffer.position() > 0) {
            batches.add(buffer.drain());
        }
        return batches;
    }

    static <T extends Record> Iterator<byte[]> pack(Class<T> type, Iterator<T> items) {
        RecordBatches<T> batches = new RecordBatches<>(type);
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return items.hasNext();
            }

            @Override
            public byte[] next() {
                while (batches.full.isEmpty() && items.hasNext()) {
                    batches.add(items.next());
                }
                return batches.drain().get(0);
            }
        };
    }

    public static <T extends Record> List<T> unpack(Class<T> type, byte[] batch) {
        List<T> items = new ArrayList<>();
        unpacking(type, batch).forEachRemaining(items::add);
        return items;
    }

    /** Decodes lazily, so that each record is still in the processor's cache when it is used. */
    static <T extends Record> Iterator<T> unpacking(Class<T> type, byte[] batch) {
        RecordCodec codec = RecordCodec.of(type);
        CodecBuffer in = new CodecBuffer(batch);
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return !in.exhausted();
            }

            @Override
            public T next() {
                return type.cast(codec.read(in));
            }
        };
    }
}
