package dev.headroom.distributed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Shuffles records in sorted blocks, since Spark's sorter has a high cost for each element. The map side sorts a few
 * megabytes of encoded records at a time and cuts them into blocks. Spark sorts and spills the blocks by their first
 * keys, and the reduce side merges them.
 */
public final class SortedBlocks {
    private static final int SORTED_BYTES = 4 << 20;
    private static final int BLOCK_BYTES = 64 << 10;

    private SortedBlocks() {}

    /** Points to an encoded record within a block. Its first number says which side of the cogroup it is from. */
    record EncodedRecord(byte[] bytes, int from) {
        CodecBuffer open() {
            CodecBuffer in = new CodecBuffer(bytes);
            in.moveTo(from);
            return in;
        }
    }

    /** Returns the key's UTF-8 bytes as characters, so that Spark orders keys as the merge does. */
    private static String bytewise(String key) {
        for (int i = 0; i < key.length(); i++) {
            if (key.charAt(i) >= 0x80) {
                return new String(key.getBytes(UTF_8), ISO_8859_1);
            }
        }
        return key;
    }

    /** The map side: encodes and sorts records, and cuts them into blocks for each reduce partition. */
    public static final class Writer<T> {
        private record Entry(String key, int from, int to) {}

        private final ValueCodec codec;
        private final TaskFunction<T, String> keyOf;
        private final int side;
        private final ShuffleKeys.ByBucket partitioner;
        private final List<List<Entry>> byPartition = new ArrayList<>();
        private final CodecBuffer encoded = new CodecBuffer(new byte[256]);
        private final CodecBuffer block = new CodecBuffer(new byte[256]);
        private final List<Tuple2<String, byte[]>> ready = new ArrayList<>();

        /** Creates a writer whose blocks can be given to {@link SparkScope#presorted}. */
        public Writer(Class<T> type, TaskFunction<T, String> keyOf, int partitions) {
            this(type, keyOf, partitions, CoGroups.LEFT);
        }

        Writer(Class<T> type, TaskFunction<T, String> keyOf, int partitions, int side) {
            this.codec = RecordCodec.of(type);
            this.keyOf = keyOf;
            this.side = side;
            partitioner = new ShuffleKeys.ByBucket(partitions);
            while (byPartition.size() < partitions) {
                byPartition.add(new ArrayList<>());
            }
        }

        public void add(T item) {
            Entry entry = encode(item);
            byPartition.get(partitioner.getPartition(entry.key)).add(entry);
            if (encoded.position() >= SORTED_BYTES) {
                cutAll();
            }
        }

        /** Returns the blocks of all records added since the last call, each with its first key. */
        public List<Tuple2<String, byte[]>> drain() {
            cutAll();
            List<Tuple2<String, byte[]>> blocks = List.copyOf(ready);
            ready.clear();
            return blocks;
        }

        Iterator<Tuple2<String, byte[]>> blocksOf(Iterator<T> items) {
            return new FlatIterator<>(items, first -> {
                add(first);
                while (ready.isEmpty() && items.hasNext()) {
                    add(items.next());
                }
                return drain();
            });
        }

        private void cutAll() {
            byPartition.forEach(this::cut);
            byPartition.forEach(List::clear);
            encoded.moveTo(0);
        }

        private Entry encode(T item) {
            String key = bytewise(keyOf.apply(item));
            int from = encoded.position();
            encoded.writeBytes(key.getBytes(ISO_8859_1));
            encoded.writeLong(side);
            codec.write(item, encoded);
            return new Entry(key, from, encoded.position());
        }

        private void cut(List<Entry> entries) {
            entries.sort((first, second) -> first.key.compareTo(second.key));
            int first = 0;
            for (int end = 1; end <= entries.size(); end++) {
                Entry entry = entries.get(end - 1);
                block.writeBytes(encoded.array(), entry.from, entry.to);
                if (block.position() >= BLOCK_BYTES || end == entries.size()) {
                    ready.add(new Tuple2<>(entries.get(first).key, block.drain()));
                    first = end;
                }
            }
        }
    }

    /** Decodes all records of one block. */
    static <T> List<T> unpack(Class<T> type, byte[] block) {
        RecordCodec codec = RecordCodec.of(type);
        List<T> items = new ArrayList<>();
        Cursor at = new Cursor(block);
        do {
            at.in.moveTo(at.keyTo);
            at.in.readLong();
            items.add(type.cast(codec.read(at.in)));
        } while (at.advance());
        return items;
    }

    /** Iterates over one block's entries, and compares by the current key. */
    private static final class Cursor implements Comparable<Cursor> {
        private final CodecBuffer in;
        private final byte[] bytes;
        private int keyFrom;
        private int keyTo;
        private int end;

        Cursor(byte[] bytes) {
            this.bytes = bytes;
            in = new CodecBuffer(bytes);
            advance();
        }

        boolean advance() {
            if (end == bytes.length) {
                return false;
            }
            in.moveTo(end);
            int length = (int) in.readLong();
            end = in.position() + length;
            int keyLength = (int) in.readLong();
            keyFrom = in.position();
            keyTo = keyFrom + keyLength;
            return true;
        }

        @Override
        public int compareTo(Cursor other) {
            return Arrays.compareUnsigned(bytes, keyFrom, keyTo, other.bytes, other.keyFrom, other.keyTo);
        }
    }

    /** The reduce side: merges the blocks, and yields each key's records in the order of the keys. */
    static final class Merger implements Iterator<List<EncodedRecord>> {
        private final Iterator<Tuple2<String, byte[]>> blocks;
        private final PriorityQueue<Cursor> queue = new PriorityQueue<>();
        private @Nullable Cursor unopened;
        private @Nullable Cursor smallest;

        /** The blocks must come in the order of their first keys. */
        Merger(Iterator<Tuple2<String, byte[]>> blocks) {
            this.blocks = blocks;
            unopened = nextBlock();
            smallest = smallest(null);
        }

        private @Nullable Cursor nextBlock() {
            return blocks.hasNext() ? new Cursor(blocks.next()._2()) : null;
        }

        /**
         * Returns the cursor with the smallest key. Consecutive keys often come from one block, so the current cursor
         * stays out of the queue.
         */
        private @Nullable Cursor smallest(@Nullable Cursor current) {
            Cursor best = current;
            if (!queue.isEmpty() && (best == null || queue.element().compareTo(best) < 0)) {
                best = displace(best, queue.remove());
            }
            if (unopened != null && (best == null || unopened.compareTo(best) < 0)) {
                best = displace(best, unopened);
                unopened = nextBlock();
            }
            return best;
        }

        private Cursor displace(@Nullable Cursor loser, Cursor winner) {
            if (loser != null) {
                queue.add(loser);
            }
            return winner;
        }

        @Override
        public boolean hasNext() {
            return smallest != null;
        }

        @Override
        public List<EncodedRecord> next() {
            Cursor at = smallest;
            if (at == null) {
                throw new NoSuchElementException();
            }
            byte[] key = at.bytes;
            int from = at.keyFrom;
            int to = at.keyTo;
            List<EncodedRecord> group = new ArrayList<>(2);
            do {
                group.add(new EncodedRecord(at.bytes, at.keyTo));
                at = smallest(at.advance() ? at : null);
            } while (at != null && Arrays.equals(key, from, to, at.bytes, at.keyFrom, at.keyTo));
            smallest = at;

            return group;
        }
    }
}
