/** The figures that an assessment rests on, gathered from the job table in a few Spark passes. */
@Internal
package dev.headroom.evidence;

import dev.headroom.core.Internal;
