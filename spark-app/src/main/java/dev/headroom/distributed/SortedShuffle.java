package dev.headroom.distributed;

import org.apache.spark.api.java.JavaPairRDD;

/**
 * Records that were {@linkplain SortedBlocks.Sender sorted into blocks} where they were made. A shuffle by that very key
 * moves the blocks as they are.
 *
 * @param alone the blocks shuffled by themselves, which every grouping by the key shares
 */
record SortedShuffle<T>(
        TaskFunction<T, String> key, JavaPairRDD<String, byte[]> blocks, JavaPairRDD<String, byte[]> alone) {}
