package dev.headroom.distributed;

import dev.headroom.core.TopList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function0;
import org.jspecify.annotations.Nullable;

/**
 * An RDD of Java records. A record may hold strings, numbers, booleans, instants, enums, byte arrays, lists and other
 * records. A field may be null, but a list's element may not.
 */
public final class Records<T extends Record> {
    private final SparkScope scope;
    private final Class<T> type;
    private final JavaRDD<T> rdd;
    private final JavaRDD<?> source;
    private final @Nullable Lineage lineage;
    private final @Nullable PresortedBlocks presorted;

    /** Reads the same Parquet files without some columns. Null for records from elsewhere. */
    private @Nullable Function<Set<String>, Records<T>> pruner;

    public Records(SparkScope scope, Class<T> type, JavaRDD<T> rdd) {
        this(scope, type, rdd, rdd, null, null);
    }

    Records(
            SparkScope scope,
            Class<T> type,
            JavaRDD<T> rdd,
            JavaRDD<?> source,
            @Nullable Lineage lineage,
            @Nullable PresortedBlocks presorted) {
        this.scope = scope;
        this.type = type;
        this.rdd = rdd;
        this.source = source;
        this.lineage = lineage;
        this.presorted = presorted;
    }

    /** Returns the RDD from which maps and filters derived these records. */
    JavaRDD<?> source() {
        return source;
    }

    @Nullable
    Lineage lineage() {
        return lineage;
    }

    @Nullable
    PresortedBlocks presorted() {
        return presorted;
    }

    public SparkScope scope() {
        return scope;
    }

    Class<T> type() {
        return type;
    }

    /**
     * Returns the RDD, for narrow transformations only. Spark's serializers may fail on records, so use this class to
     * shuffle, cache or collect them.
     */
    public JavaRDD<T> rdd() {
        return rdd;
    }

    public <U extends Record> Records<U> map(Class<U> result, TaskFunction<T, U> function) {
        Class<T> own = type;
        return derived(result, rdd.map(function::apply), (item, next) -> next.accept(function.apply(own.cast(item))));
    }

    public <U extends Record> Records<U> flatMap(Class<U> result, TaskFunction<T, ? extends Iterable<U>> function) {
        Class<T> own = type;
        return derived(
                result,
                rdd.mapPartitions(items -> new FlatIterator<>(items, function)),
                (item, next) -> function.apply(own.cast(item)).forEach(next));
    }

    public Records<T> filter(TaskFunction<T, Boolean> condition) {
        Class<T> own = type;
        return derived(type, rdd.filter(condition::apply), (item, next) -> {
            if (condition.apply(own.cast(item))) {
                next.accept(item);
            }
        });
    }

    private <U extends Record> Records<U> derived(Class<U> result, JavaRDD<U> made, Lineage.Step step) {
        return new Records<>(scope, result, made, source, new Lineage(lineage, step), null);
    }

    /**
     * Tells the reader of a Parquet table which columns the caller never uses, so that it leaves them null. Records from
     * elsewhere stay whole. The result is a source of its own in a {@link Pass}.
     *
     * @param columns names such as {@code raw_id}, or {@code runs.cpus} for a nested one
     */
    public Records<T> without(String... columns) {
        return pruner == null ? this : pruner.apply(Set.of(columns));
    }

    Records<T> prunedBy(Function<Set<String>, Records<T>> reader) {
        pruner = reader;
        return this;
    }

    public Records<T> union(Records<T> other) {
        if (rdd.getNumPartitions() == 0 || other.rdd.getNumPartitions() == 0) {
            return rdd.getNumPartitions() == 0 ? other : this;
        }
        return new Records<>(scope, type, rdd.union(other.rdd));
    }

    /** Persists the records on the executors' disks until the scope closes. */
    public Records<T> cache() {
        return scope.unpack(type, scope.keep(packed()));
    }

    /**
     * Groups by a {@link ShuffleKeys key}. Each group must fit in memory. Its records come in the same order on any
     * partitioning.
     */
    public <U extends Record> Records<U> group(
            TaskFunction<T, String> key, Class<U> result, TaskFunction<List<T>, ? extends Iterable<U>> function) {
        return shuffle(key).flatMap(result, (items, none) -> function.apply(items));
    }

    /** Returns the records whose key occurs more than once. */
    public Records<T> repeated(TaskFunction<T, String> key) {
        return shuffle(key).flatMap(2, type, (items, none) -> items);
    }

    CoGroups<T, T> shuffle(TaskFunction<T, String> key) {
        return cogroup(key, scope.records(type, List.of()), key);
    }

    /** Shuffles two collections by a common key. */
    public <U extends Record> CoGroups<T, U> cogroup(
            TaskFunction<T, String> key, Records<U> other, TaskFunction<U, String> otherKey) {
        return new CoGroups<>(this, key, other, otherKey);
    }

    /** Shuffles by a key, and hands each partition to the function as one stream in the order of the keys. */
    public <U extends Record> Records<U> sorted(
            TaskFunction<T, String> key, Class<U> result, TaskFunction<Iterator<T>, Iterator<U>> function) {
        JavaRDD<T> inOrder = group(key, type, items -> items).rdd;
        return new Records<>(scope, result, inOrder.mapPartitions(function::apply));
    }

    /** Computes one summary in a {@link Pass} of its own. */
    public <S extends Summary<T, S>> S summarize(Function0<S> empty) {
        Pass pass = new Pass(scope);
        Supplier<S> summary = pass.summarize(this, empty);
        pass.run(call(empty)
                .getClass()
                .getSimpleName()
                .replaceAll("\\B([A-Z])", " $1")
                .toLowerCase(Locale.ROOT));
        return summary.get();
    }

    static <V> V call(Function0<V> function) {
        try {
            return function.call();
        } catch (Exception e) {
            throw e instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
        }
    }

    /** Returns the first few records in an order, with one Spark job. */
    public List<T> first(int count, TopList.Order<T> order) {
        Records<T> best = new Records<>(scope, type, rdd.mapPartitions(items -> {
            TopList<T> kept = new TopList<>(count, order);
            items.forEachRemaining(kept::add);
            return kept.toList().iterator();
        }));
        return best.collect().stream().sorted(order).limit(count).toList();
    }

    public List<T> collect() {
        return packed().collect().stream()
                .flatMap(batch -> RecordBatches.unpack(type, batch).stream())
                .toList();
    }

    public long count() {
        return rdd.count();
    }

    private JavaRDD<byte[]> packed() {
        Class<T> itemType = type;
        return rdd.mapPartitions(items -> RecordBatches.pack(itemType, items));
    }
}
