/**
 * Turns a trace into replays, run as Spark tasks, and those into figures:
 * the baseline, the answers to calls, the tested offer and the what-ifs.
 */
@Internal
package dev.headroom.grid.offer;

import dev.headroom.core.Internal;
