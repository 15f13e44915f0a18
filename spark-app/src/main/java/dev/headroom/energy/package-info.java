/** What GPUs drew, measured or modelled, and how much of the power reserved for them went unused. */
@Internal
package dev.headroom.energy;

import dev.headroom.core.Internal;
