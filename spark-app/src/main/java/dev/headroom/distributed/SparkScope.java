package dev.headroom.distributed;

import dev.headroom.core.Storage;
import java.io.Closeable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.StorageLevels;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.TaskCompletionListener;

/** Holds a Spark session, its file systems and a run's caches. Closing it frees the caches and leaves Spark running. */
public final class SparkScope implements AutoCloseable {
    private static final String DESCRIPTION = "spark.job.description";
    private static final String PRODUCT = "Headroom ";

    private final SparkSession spark;
    private final JavaSparkContext context;
    private final Storage storage;
    private final Deque<Runnable> cleanUps = new ArrayDeque<>();

    public SparkScope(SparkSession spark) {
        this.spark = spark;
        context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        storage = new Storage(context.hadoopConfiguration());
    }

    SparkSession spark() {
        return spark;
    }

    public JavaSparkContext context() {
        return context;
    }

    public Storage storage() {
        return storage;
    }

    /** Distributes a list that the driver holds. */
    public <T extends Record> Records<T> records(Class<T> type, List<T> items) {
        RecordBatches<T> batches = new RecordBatches<>(type);
        items.forEach(batches::add);
        List<byte[]> packed = batches.drain();
        return unpack(
                type,
                packed.isEmpty()
                        ? context.emptyRDD()
                        : context.parallelize(packed, Math.min(packed.size(), context.defaultParallelism())));
    }

    public <T extends Record> Records<T> unpack(Class<T> type, JavaRDD<byte[]> batches) {
        return new Records<>(this, type, batches.flatMap(batch -> RecordBatches.unpacking(type, batch)));
    }

    /**
     * Returns the records of blocks that {@link SortedBlocks.Writer} made with this key and number of partitions. A
     * later shuffle by the same key moves the blocks without decoding them.
     */
    public <T extends Record> Records<T> presorted(
            Class<T> type, NamedKey<T> key, int partitions, JavaPairRDD<String, byte[]> blocks) {
        JavaRDD<T> rdd =
                blocks.flatMap(block -> SortedBlocks.unpack(type, block._2()).iterator());
        return new Records<>(
                this,
                type,
                rdd,
                rdd,
                null,
                new PresortedBlocks(key.name(), blocks, CoGroups.shuffle(blocks, partitions)));
    }

    /**
     * Persists an RDD on the executors' disks until the scope closes, so that a run's heap does not grow with its
     * input.
     */
    public <T> JavaRDD<T> keep(JavaRDD<T> rdd) {
        rdd.persist(StorageLevels.DISK_ONLY);
        onClose(() -> {
            if (!context.sc().isStopped()) {
                // This blocks, because Spark prints a stack trace if it stops during a removal.
                rdd.unpersist(true);
            }
        });
        return rdd;
    }

    /** Runs work under a job description in the Spark UI. A nested call appends its step to the outer description. */
    public <T> T describing(String step, Supplier<T> work) {
        String outer = context.getLocalProperty(DESCRIPTION);
        context.setJobDescription((outer != null && outer.startsWith(PRODUCT) ? outer + ": " : PRODUCT) + step);
        try {
            return work.get();
        } finally {
            context.setLocalProperty(DESCRIPTION, outer);
        }
    }

    /** Closes a file when the current task ends, if there is one, since a task can fail between two records. */
    static void closeWithTask(Closeable file) {
        TaskContext task = TaskContext.get();
        if (task != null) {
            task.addTaskCompletionListener((TaskCompletionListener) ended -> IOUtils.closeQuietly(file));
        }
    }

    public void onClose(Runnable cleanUp) {
        cleanUps.push(cleanUp);
    }

    @Override
    public void close() {
        while (!cleanUps.isEmpty()) {
            cleanUps.pop().run();
        }
    }
}
