/**
 * The model of a cluster: its pools of GPUs with their sizes over time and their prices, the site file, and load over
 * time. The assessment and the grid studies both use it.
 */
@Internal
package dev.headroom.fleet;

import dev.headroom.core.Internal;
