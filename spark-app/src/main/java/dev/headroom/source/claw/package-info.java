/** The packages that the collector writes. */
@Internal
package dev.headroom.source.claw;

import dev.headroom.core.Internal;
