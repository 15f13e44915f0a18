/** Generated traces in the readers' real layouts, with true answers that owe nothing to the analysis. */
@Internal
package dev.headroom.synthetic;

import dev.headroom.core.Internal;
