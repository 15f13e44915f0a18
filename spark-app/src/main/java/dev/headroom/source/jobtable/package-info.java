/** The plain job table, as CSV or JSON, in the forms in which people and spreadsheets save it. */
@Internal
package dev.headroom.source.jobtable;

import dev.headroom.core.Internal;
