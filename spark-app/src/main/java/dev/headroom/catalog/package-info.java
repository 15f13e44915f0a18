/** The catalogue of public traces: downloading them, and setting their published results against ours. */
@Internal
package dev.headroom.catalog;

import dev.headroom.core.Internal;
