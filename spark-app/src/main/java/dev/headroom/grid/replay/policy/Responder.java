package dev.headroom.grid.replay.policy;

/** Answers calls, of which it hears only while they last. Each replay has its own. */
public interface Responder {
    /** Lets every call pass. */
    Responder DEAF = new Responder() {};

    /** A call starts; the load is that of the moment before it. */
    default void begin(ClusterView cluster, double loadBefore) {}

    /** Whether a job that fits may start during the call. */
    default boolean admits(ClusterView cluster, Request job) {
        return true;
    }

    /** A job has started during the call. */
    default void started(RunningJob job) {}

    /**
     * Acts after the ends and starts of an instant of the call.
     *
     * @return when to be asked again if nothing happens
     */
    default long adjust(ClusterView cluster) {
        return Long.MAX_VALUE;
    }
}
