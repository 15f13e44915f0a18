package dev.headroom.distributed;

import java.io.Serializable;

/** Figures gathered in one pass. Merging in any order must give the same figures: sum with {@code ExactSum}. */
public interface Summary<T, S extends Summary<T, S>> extends Serializable {
    void add(T item);

    void merge(S other);

    /** Called in a task, after the last item. */
    default void endPartition() {}
}
