/** The scores of an assessment and its ranked advice, in plain Java over figures that Spark computed. */
@Internal
package dev.headroom.assess;

import dev.headroom.core.Internal;
