package dev.headroom.distributed;

import java.io.Serializable;

/** A serializable function, which Spark can send to executors. */
@FunctionalInterface
public interface TaskFunction<T, R> extends Serializable {
    R apply(T value);
}
