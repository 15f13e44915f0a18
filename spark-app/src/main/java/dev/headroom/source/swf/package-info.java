/** The Standard Workload Format of the Parallel Workloads Archive. */
@Internal
package dev.headroom.source.swf;

import dev.headroom.core.Internal;
