/** Microsoft's Philly trace (Jeon et al., ATC 2019). */
@Internal
package dev.headroom.source.philly;

import dev.headroom.core.Internal;
