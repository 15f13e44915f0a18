/** The hourly round that keeps a site's store, notices and monthly reports up to date. */
@Internal
package dev.headroom.routine;

import dev.headroom.core.Internal;
