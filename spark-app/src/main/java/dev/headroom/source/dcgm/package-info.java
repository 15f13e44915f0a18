/** GPU time series as DCGM, Prometheus and nvidia-smi export them. */
@Internal
package dev.headroom.source.dcgm;

import dev.headroom.core.Internal;
