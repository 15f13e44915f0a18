package dev.headroom.grid.replay.policy;

import java.io.Serializable;

/**
 * How a job is held back: not at all, by a power cap, or by a pause.
 *
 * @param speed as a share of the job's own
 * @param powerShare of the job's own draw, idle power included
 */
public record Throttle(double capWatts, double speed, double powerShare) implements Serializable {
    public static final Throttle NONE = new Throttle(Double.POSITIVE_INFINITY, 1, 1);
    public static final Throttle PAUSE = new Throttle(0, 0, 0);

    public boolean pauses() {
        return speed == 0;
    }

    public boolean holdsBack() {
        return capWatts < Double.POSITIVE_INFINITY;
    }
}
