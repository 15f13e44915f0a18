/**
 * The grid-flexibility study, which knows every call in advance.
 * A baseline is cut into horizons, and Spark tasks solve draws of calls.
 */
@Internal
package dev.headroom.grid.study;

import dev.headroom.core.Internal;
