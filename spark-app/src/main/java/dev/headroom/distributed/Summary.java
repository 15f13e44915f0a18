package dev.headroom.distributed;

import java.io.Serializable;

/**
 * An aggregator: each task adds its records, and the tasks' summaries are merged. Any order of merging must give the
 * same result, so sum doubles with {@code ExactSum}.
 */
public interface Summary<T, S extends Summary<T, S>> extends Serializable {
    void add(T item);

    void merge(S other);

    /** Runs in the task, after the partition's last record. */
    default void endPartition() {}
}
