/** Turns one flexibility instance into a feasible schedule and a proven upper bound, in plain Java. */
@Internal
package dev.headroom.flex.solver;

import dev.headroom.core.Internal;
