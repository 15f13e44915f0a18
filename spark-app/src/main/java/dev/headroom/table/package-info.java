/** Distributed collections of Java records, and their Parquet form. Spark's own encoders cannot handle records. */
@Internal
package dev.headroom.table;

import dev.headroom.core.Internal;
