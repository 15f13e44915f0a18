/** The grid-flexibility study: a baseline, its horizons, and draws of calls that Spark tasks solve. */
@Internal
package dev.headroom.flex;

import dev.headroom.core.Internal;
