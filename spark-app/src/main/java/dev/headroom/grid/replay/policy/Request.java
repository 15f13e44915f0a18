package dev.headroom.grid.replay.policy;

import java.util.List;

/** What a scheduler knows of a job before it ends. Its run time is not among that. */
public interface Request {
    /** The devices that it holds. */
    double size();

    /** Returns the place of its pool among those of the replay. */
    default int pool() {
        return 0;
    }

    /** The run time to plan with. */
    long limitMillis();

    /** What it adds to the load, in the unit of the commitment. */
    default double load(Throttle throttle) {
        return throttle.pauses() ? 0 : size();
    }

    /** Whether it may be paused or capped. */
    default boolean pausable() {
        return true;
    }

    /** What a cap of so many watts would do to it. */
    default Throttle capAt(double watts) {
        return Throttle.NONE;
    }

    /** The caps that its devices can take, the mildest first. */
    default List<Throttle> caps() {
        return List.of();
    }
}
