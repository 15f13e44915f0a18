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
 * Records on their way through a shuffle. A sender sorts them a few megabytes at a time and cuts them into blocks,
 * each under its first key. Spark moves, sorts and spills only the blocks, and the receiver merges them as they come.
 */
public final class SortedBlocks {
    private static final int SORTED_BYTES = 4 << 20;
    private static final int BLOCK_BYTES = 64 << 10;

    private SortedBlocks() {}

    /** An encoded record, after the number of its side. */
    record Slice(byte[] bytes, int from) {
        CodecBuffer open() {
            CodecBuffer in = new CodecBuffer(bytes);
            in.moveTo(from);
            return in;
        }
    }

    /** A key's UTF-8 with a character for each byte, so that Spark orders keys as the merge does. */
    private static String bytewise(String key) {
        for (int i = 0; i < key.length(); i++) {
            if (key.charAt(i) >= 0x80) {
                return new String(key.getBytes(UTF_8), ISO_8859_1);
            }
        }
        return key;
    }

    /** Sorts the records that it is given. */
    public static final class Sender<T> {
        private record Entry(String key, int from, int to) {}

        private final ValueCodec form;
        private final TaskFunction<T, String> keyOf;
        private final int side;
        private final ShuffleKeys.ByBucket partitioner;
        private final List<List<Entry>> byPartition = new ArrayList<>();
        private final CodecBuffer encoded = new CodecBuffer(new byte[256]);
        private final CodecBuffer block = new CodecBuffer(new byte[256]);
        private final List<Tuple2<String, byte[]>> ready = new ArrayList<>();

        /** For {@link SparkScope#presorted}. */
        public Sender(Class<T> type, TaskFunction<T, String> keyOf, int partitions) {
            this(type, keyOf, partitions, CoGroups.LEFT);
        }

        Sender(Class<T> type, TaskFunction<T, String> keyOf, int partitions, int side) {
            this.form = RecordCodec.of(type);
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

        /** The blocks of everything added since the last call, each with its first key. */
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
            form.write(item, encoded);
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

    /** The records of one block. */
    static <T> List<T> unpack(Class<T> type, byte[] block) {
        RecordCodec form = RecordCodec.of(type);
        List<T> items = new ArrayList<>();
        Cursor at = new Cursor(block);
        do {
            at.in.moveTo(at.keyTo);
            at.in.readLong();
            items.add(type.cast(form.read(at.in)));
        } while (at.advance());
        return items;
    }

    /** A block, at one of its entries. */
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

    /** Gives the records of each key, in the order of the keys. */
    static final class Receiver implements Iterator<List<Slice>> {
        private final Iterator<Tuple2<String, byte[]>> blocks;
        private final PriorityQueue<Cursor> waiting = new PriorityQueue<>();
        private @Nullable Cursor unopened;
        private @Nullable Cursor least;

        /** The blocks come in the order of their first keys. */
        Receiver(Iterator<Tuple2<String, byte[]>> blocks) {
            this.blocks = blocks;
            unopened = nextBlock();
            least = least(null);
        }

        private @Nullable Cursor nextBlock() {
            return blocks.hasNext() ? new Cursor(blocks.next()._2()) : null;
        }

        /** Keys tend to come in stretches from one block, which then stays out of the queue. */
        private @Nullable Cursor least(@Nullable Cursor current) {
            Cursor best = current;
            if (!waiting.isEmpty() && (best == null || waiting.element().compareTo(best) < 0)) {
                best = displace(best, waiting.remove());
            }
            if (unopened != null && (best == null || unopened.compareTo(best) < 0)) {
                best = displace(best, unopened);
                unopened = nextBlock();
            }
            return best;
        }

        private Cursor displace(@Nullable Cursor loser, Cursor winner) {
            if (loser != null) {
                waiting.add(loser);
            }
            return winner;
        }

        @Override
        public boolean hasNext() {
            return least != null;
        }

        @Override
        public List<Slice> next() {
            Cursor at = least;
            if (at == null) {
                throw new NoSuchElementException();
            }
            byte[] key = at.bytes;
            int from = at.keyFrom;
            int to = at.keyTo;
            List<Slice> group = new ArrayList<>(2);
            do {
                group.add(new Slice(at.bytes, at.keyTo));
                at = least(at.advance() ? at : null);
            } while (at != null && Arrays.equals(key, from, to, at.bytes, at.keyFrom, at.keyTo));
            least = at;

            return group;
        }
    }
}
