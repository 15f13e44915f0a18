package dev.headroom.distributed;

import java.io.Serializable;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The maps and filters that derive a collection from its source RDD. A {@link Pass} runs them once, however many
 * summaries depend on them.
 *
 * @param parent the steps before the last one; null if the last one reads the source
 */
record Lineage(@Nullable Lineage parent, Step step) implements Serializable {
    /** Passes each record that it derives from the input to the consumer. */
    interface Step extends BiConsumer<Object, Consumer<Object>>, Serializable {}
}
