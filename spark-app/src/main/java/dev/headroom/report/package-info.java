/** Terminal and HTML views of results. */
@Internal
package dev.headroom.report;

import dev.headroom.core.Internal;
