package dev.headroom.distributed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.apache.spark.Partitioner;

/** Builds the string keys that records are shuffled by. */
public final class ShuffleKeys {
    private static final String SEPARATOR = "\u001f";
    private static final char BUCKET_END = '\u001e';

    private ShuffleKeys() {}

    public static String of(String... parts) {
        return String.join(SEPARATOR, parts);
    }

    public static String of(String first, String second) {
        return first + SEPARATOR + second;
    }

    /** Returns a key that is partitioned by its bucket alone, and sorted by both parts. */
    public static String within(String bucket, String key) {
        return bucket + BUCKET_END + key;
    }

    /** Encodes a value as a string key, which {@link #decode} reverses. */
    static <K> String encode(Class<K> type, K key) {
        CodecBuffer buffer = new CodecBuffer(new byte[64]);
        ValueCodec.of(type).write(key, buffer);
        return new String(buffer.drain(), ISO_8859_1);
    }

    static <K> K decode(Class<K> type, String text) {
        return type.cast(ValueCodec.of(type).read(new CodecBuffer(text.getBytes(ISO_8859_1))));
    }

    /** Hash-partitions by a key's bucket, or by the whole key if it has none. */
    static final class ByBucket extends Partitioner {
        private static final long serialVersionUID = 1L;

        private final int partitions;

        ByBucket(int partitions) {
            this.partitions = partitions;
        }

        @Override
        public int numPartitions() {
            return partitions;
        }

        @Override
        public int getPartition(Object key) {
            String text = (String) key;
            int end = text.indexOf(BUCKET_END);
            return Math.floorMod((end < 0 ? text : text.substring(0, end)).hashCode(), partitions);
        }
    }
}
