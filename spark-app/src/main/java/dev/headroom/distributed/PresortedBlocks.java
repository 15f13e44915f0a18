package dev.headroom.distributed;

import org.apache.spark.api.java.JavaPairRDD;

/**
 * Holds records that were {@linkplain SortedBlocks.Writer sorted into blocks} where they were parsed.
 *
 * @param shuffled the blocks after a shuffle of their own, which every grouping by the key shares
 */
record PresortedBlocks(String keyName, JavaPairRDD<String, byte[]> blocks, JavaPairRDD<String, byte[]> shuffled) {
    boolean sortedBy(TaskFunction<?, String> key) {
        return key instanceof NamedKey<?> named && named.name().equals(keyName);
    }
}
