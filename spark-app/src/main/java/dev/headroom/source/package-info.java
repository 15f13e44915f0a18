/** What every format builds on: files in splits, parsed by tasks, with every row accounted for. Each format has a subpackage. */
@Internal
package dev.headroom.source;

import dev.headroom.core.Internal;
