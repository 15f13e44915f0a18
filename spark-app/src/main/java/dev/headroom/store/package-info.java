/**
 * A trace's tables, and the Parquet store that keeps them.
 * It writes and reads the manifest, and commits atomically.
 */
@Internal
package dev.headroom.store;

import dev.headroom.core.Internal;
