/** Reads from a trace, on Spark, what the model of the fleet needs: where jobs ran, and the most GPUs that they held. */
@Internal
package dev.headroom.fleet.survey;

import dev.headroom.core.Internal;
