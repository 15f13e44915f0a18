/**
 * Runs Java records through Spark: collections, shuffles and shared passes, and their Parquet, CSV and DataFrame forms.
 * Spark's own encoders cannot handle records.
 */
@Internal
package dev.headroom.distributed;

import dev.headroom.core.Internal;
