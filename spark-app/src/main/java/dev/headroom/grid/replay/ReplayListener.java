package dev.headroom.grid.replay;

import dev.headroom.grid.replay.policy.Throttle;
import dev.headroom.model.Span;

/** Hears what happens in a replay, which itself keeps only the jobs that wait or run. */
public interface ReplayListener<J> {
    default void started(J job, long millis) {}

    default void ended(J job, long startMillis, long endMillis) {}

    /** The job is larger than its pool. */
    default void setAside(J job) {}

    /** A pause or a cap is over. */
    default void heldBack(J job, Throttle throttle, Span span) {}

    /** A call is over. */
    default void answered(Span call, double loadBefore, double highestLoad) {}

    /** Nothing changed in {@code [from, to)}. */
    default void stood(long fromMillis, long toMillis, double held, double load) {}
}
