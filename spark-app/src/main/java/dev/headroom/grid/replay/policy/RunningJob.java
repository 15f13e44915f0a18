package dev.headroom.grid.replay.policy;

/** A job that holds its devices, as far as it has come. */
public interface RunningJob {
    Request request();

    Throttle throttle();

    long workDoneMillis();

    /** The time that it may still lose. */
    long allowanceMillis();

    /** For how long from now the promise to its user lets it be held back like this; 0 once it has ended. */
    long affordableMillis(Throttle wanted);

    /** Holds it back until the next such order, the call's end or the end of its allowance. */
    void apply(Throttle wanted);

    default double load() {
        return request().load(throttle());
    }
}
