/** Gathers what a cluster's own tools know into a package, without Spark. */
@Internal
package dev.headroom.collect;

import dev.headroom.core.Internal;
