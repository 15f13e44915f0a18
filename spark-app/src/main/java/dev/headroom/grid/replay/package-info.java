/**
 * Replays a stream of jobs and grid calls from event to event, without Spark.
 * It keeps the clock, the capacity and the promise to users, and leaves the choices to the policies.
 */
@Internal
package dev.headroom.grid.replay;

import dev.headroom.core.Internal;
