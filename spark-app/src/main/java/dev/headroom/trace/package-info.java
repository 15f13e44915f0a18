/** The tables that every format is read into, and their Parquet store. A stored record's fields are part of the store's format. */
@Internal
package dev.headroom.trace;

import dev.headroom.core.Internal;
