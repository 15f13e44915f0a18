/** SenseTime's Helios trace. */
@Internal
package dev.headroom.source.helios;

import dev.headroom.core.Internal;
