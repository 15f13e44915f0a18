package dev.headroom.distributed;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.spark.api.java.function.Function0;
import org.apache.spark.api.java.function.Function2;

/** The summary of each key, as a {@link Pass} leaves them on the executors. */
public final class KeyedSummaries<K, S extends Summary<?, S>> {
    private final int id;
    private final Class<K> keyType;
    private final Supplier<CoGroups<Bundle, Bundle>> shuffle;

    /**
     * One task's summaries for the keys of one hash bucket. They use Java serialization, which works whatever
     * serializer Spark is set to use.
     *
     * @param id tells apart the keyed summaries that share a shuffle
     */
    record Bundle(int id, String bucket, byte[] summaries) {}

    KeyedSummaries(int id, Class<K> keyType, Supplier<CoGroups<Bundle, Bundle>> shuffle) {
        this.id = id;
        this.keyType = keyType;
        this.shuffle = shuffle;
    }

    /** Turns each key's merged summary into records. The pass must have run. */
    public <U extends Record> Records<U> flatMap(Class<U> result, Function2<K, S, List<U>> function) {
        int wanted = id;
        Class<K> keys = keyType;
        return shuffle.get()
                .flatMap(
                        result,
                        (bucket, none) -> bucket.get(0).id == wanted ? finish(bucket, keys, function) : List.of());
    }

    private static <K, S extends Summary<?, S>, U> List<U> finish(
            List<Bundle> bucket, Class<K> keyType, Function2<K, S, List<U>> function) {
        Map<String, S> summaries = new TreeMap<>();
        for (Bundle bundle : bucket) {
            JavaSerialization.<HashMap<String, S>>open(bundle.summaries)
                    .forEach((key, summary) -> summaries.merge(key, summary, KeyedSummaries::merged));
        }
        List<U> results = new ArrayList<>();
        summaries.forEach((key, summary) ->
                results.addAll(Records.call(() -> function.call(ShuffleKeys.decode(keyType, key), summary))));
        return results;
    }

    private static <S extends Summary<?, S>> S merged(S first, S second) {
        first.merge(second);
        return first;
    }

    /** Aggregates on the map side. It emits its summaries whenever it holds many keys, which bounds its memory. */
    static final class Aggregator<T, K, S extends Summary<T, S>> implements PassTask.Sink<T> {
        private static final int MAX_KEYS = 1 << 15;
        private static final int BUCKETS_PER_PARTITION = 8;

        private final int id;
        private final Class<K> keyType;
        private final TaskFunction<T, K> keyOf;
        private final Function0<S> empty;
        private final int buckets;
        private final Consumer<Object> output;
        private final Map<K, S> summaries = new HashMap<>();

        Aggregator(
                int id,
                Class<K> keyType,
                TaskFunction<T, K> keyOf,
                Function0<S> empty,
                int partitions,
                Consumer<Object> output) {
            this.id = id;
            this.keyType = keyType;
            this.keyOf = keyOf;
            this.empty = empty;
            this.output = output;
            buckets = BUCKETS_PER_PARTITION * partitions;
        }

        @Override
        public void accept(T item) {
            K key = keyOf.apply(item);
            S summary = summaries.get(key);
            if (summary == null) {
                if (summaries.size() == MAX_KEYS) {
                    emit();
                }
                summary = Records.call(empty);
                summaries.put(key, summary);
            }
            summary.add(item);
        }

        @Override
        public void endPartition() {
            emit();
        }

        private void emit() {
            Map<Integer, HashMap<String, S>> byBucket = new HashMap<>();
            summaries.forEach((key, summary) -> {
                // A key's own hash may differ between executors, as an enum's does.
                String encoded = ShuffleKeys.encode(keyType, key);
                byBucket.computeIfAbsent(Math.floorMod(encoded.hashCode(), buckets), any -> new HashMap<>())
                        .merge(encoded, summary, KeyedSummaries::merged);
            });
            summaries.clear();
            byBucket.forEach(
                    (bucket, some) -> output.accept(new Bundle(id, id + " " + bucket, JavaSerialization.wrap(some))));
        }
    }
}
