/** The application runs of ORNL's Titan. */
@Internal
package dev.headroom.source.titan;

import dev.headroom.core.Internal;
