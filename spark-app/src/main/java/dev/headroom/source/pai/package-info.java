/** Alibaba's PAI trace of 2020. */
@Internal
package dev.headroom.source.pai;

import dev.headroom.core.Internal;
