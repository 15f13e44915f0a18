/** Kubernetes pods and their requests for GPUs. */
@Internal
package dev.headroom.source.kubernetes;

import dev.headroom.core.Internal;
