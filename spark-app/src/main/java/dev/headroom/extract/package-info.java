/** Finds and unpacks what a user named, and gives each file to the format that knows it; {@link dev.headroom.extract.Sources} lists them. */
@Internal
package dev.headroom.extract;

import dev.headroom.core.Internal;
