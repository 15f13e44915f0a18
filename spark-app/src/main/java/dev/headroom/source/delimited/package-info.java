/** CSV and its kin for every format that needs it: finding the header, splitting rows and reading typed cells. */
@Internal
package dev.headroom.source.delimited;

import dev.headroom.core.Internal;
