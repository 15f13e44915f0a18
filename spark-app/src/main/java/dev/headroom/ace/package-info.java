/** Adaptive Compute Efficiency: how much of the GPU time given to jobs was used, and by whom the rest was wasted. */
@Internal
package dev.headroom.ace;

import dev.headroom.core.Internal;
