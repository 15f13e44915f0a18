/**
 * What a scheduler decides: which job starts, and which is paused or capped during a call.
 * It lies before the engine, so it cannot name a run time, an arrival or a call that is yet to come.
 */
@Internal
package dev.headroom.grid.replay.policy;

import dev.headroom.core.Internal;
