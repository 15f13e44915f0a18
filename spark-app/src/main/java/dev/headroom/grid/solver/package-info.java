/**
 * Turns one flexibility instance into a feasible schedule and a proven upper bound.
 * Plain Java, without a MILP solver.
 */
@Internal
package dev.headroom.grid.solver;

import dev.headroom.core.Internal;
