package dev.headroom.distributed;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.api.java.JavaPairRDD;

/** Two collections that are shuffled by a common key. All jobs that read them share one shuffle. */
public final class CoGroups<L extends Record, R extends Record> {
    static final int LEFT = 0;
    private static final int RIGHT = 1;

    private final SparkScope scope;
    private final Class<L> leftType;
    private final Class<R> rightType;
    private final JavaPairRDD<String, byte[]> shuffled;

    /** Combines the records that share a key. Either list may be empty. */
    @FunctionalInterface
    public interface Combiner<L, R, U> extends Serializable {
        Iterable<U> combine(List<L> left, List<R> right);
    }

    CoGroups(Records<L> left, TaskFunction<L, String> leftKey, Records<R> right, TaskFunction<R, String> rightKey) {
        scope = left.scope();
        leftType = left.type();
        rightType = right.type();
        PresortedBlocks sorted = left.presorted();
        int rightPartitions = right.rdd().getNumPartitions();
        // Presorted blocks keep their number of partitions, unless that would leave cores idle.
        int enough = Math.min(rightPartitions, scope.context().defaultParallelism());
        if (sorted == null || !sorted.sortedBy(leftKey) || sorted.shuffled().getNumPartitions() < enough) {
            int partitions = Math.max(1, Math.max(left.rdd().getNumPartitions(), rightPartitions));
            shuffled = shuffle(
                    blocks(left, leftKey, LEFT, partitions).union(blocks(right, rightKey, RIGHT, partitions)),
                    partitions);
        } else if (rightPartitions == 0) {
            shuffled = sorted.shuffled();
        } else {
            int kept = sorted.shuffled().getNumPartitions();
            shuffled = shuffle(sorted.blocks().union(blocks(right, rightKey, RIGHT, kept)), kept);
        }
    }

    static JavaPairRDD<String, byte[]> shuffle(JavaPairRDD<String, byte[]> blocks, int partitions) {
        return blocks.repartitionAndSortWithinPartitions(new ShuffleKeys.ByBucket(partitions));
    }

    private static <T extends Record> JavaPairRDD<String, byte[]> blocks(
            Records<T> records, TaskFunction<T, String> key, int side, int partitions) {
        Class<T> type = records.type();
        return records.rdd()
                .mapPartitionsToPair(items -> new SortedBlocks.Writer<>(type, key, partitions, side).blocksOf(items));
    }

    /** Runs the map side of the shuffle now. Later jobs read its output. */
    void write() {
        shuffled.foreachPartition(blocks -> {});
    }

    public <U extends Record> Records<U> flatMap(Class<U> result, Combiner<L, R, U> combiner) {
        return flatMap(1, result, combiner);
    }

    /** Skips the keys that have fewer than {@code least} records, without decoding them. */
    <U extends Record> Records<U> flatMap(int least, Class<U> result, Combiner<L, R, U> combiner) {
        Class<L> lefts = leftType;
        Class<R> rights = rightType;
        return new Records<>(scope, result, shuffled.mapPartitions(blocks -> {
            RecordCodec leftCodec = RecordCodec.of(lefts);
            RecordCodec rightCodec = RecordCodec.of(rights);
            Comparator<SortedBlocks.EncodedRecord> inOrder = (one, other) -> {
                CodecBuffer first = one.open();
                CodecBuffer second = other.open();
                long side = first.readLong();
                int order = Long.compare(side, second.readLong());
                return order != 0 ? order : (side == LEFT ? leftCodec : rightCodec).compare(first, second);
            };
            return new FlatIterator<>(new SortedBlocks.Merger(blocks), group -> {
                if (group.size() < least) {
                    return List.of();
                }
                group.sort(inOrder);
                List<L> left = new ArrayList<>(group.size());
                List<R> right = new ArrayList<>();
                for (SortedBlocks.EncodedRecord slice : group) {
                    CodecBuffer in = slice.open();
                    if (in.readLong() == LEFT) {
                        left.add(lefts.cast(leftCodec.read(in)));
                    } else {
                        right.add(rights.cast(rightCodec.read(in)));
                    }
                }
                return combiner.combine(left, right);
            });
        }));
    }
}
