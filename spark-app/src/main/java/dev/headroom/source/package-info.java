/** Finds, unpacks and splits input files, and accounts for every row. Each format has a subpackage; {@link dev.headroom.source.Sources} lists them. */
@Internal
package dev.headroom.source;

import dev.headroom.core.Internal;
