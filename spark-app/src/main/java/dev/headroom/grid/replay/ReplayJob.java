package dev.headroom.grid.replay;

import dev.headroom.grid.replay.policy.Request;

/** A job with what only the engine may know. */
public interface ReplayJob extends Request {
    long submitMillis();

    /** How long it runs if nothing holds it back. */
    long workMillis();
}
