/** What a job costs before and after: by release, month, period or store. */
@Internal
package dev.headroom.trend;

import dev.headroom.core.Internal;
