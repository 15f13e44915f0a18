package dev.headroom.grid.replay.policy;

/** One pool's waiting jobs, and the rule by which they start. */
public interface JobQueue<J extends Request> {
    /** What a queue can do with a job. */
    interface Launcher<J> {
        long nowMillis();

        /** Returns the pool's devices that no job holds. */
        double free();

        /** For a job that fits; false if a call holds it back. */
        boolean start(J job);

        /** Gives a job up if it is larger than its pool, and tells whether it did. */
        boolean setAside(J job);
    }

    /** Jobs come in the order of the queue. */
    void add(J job);

    int size();

    /** Starts what can start now. */
    void dispatch(Launcher<J> launcher);

    /** By their time limits, so many more devices, or fewer, come free at this time. */
    default void expect(long millis, double devices) {}
}
