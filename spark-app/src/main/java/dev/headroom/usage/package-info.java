/** Merges repeated records, joins telemetry to attempts, and makes jobs of attempts. */
@Internal
package dev.headroom.usage;

import dev.headroom.core.Internal;
