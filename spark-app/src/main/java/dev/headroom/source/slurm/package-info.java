/** Slurm's accounting as {@code sacct} exports it: delimited, fixed width or JSON. */
@Internal
package dev.headroom.source.slurm;

import dev.headroom.core.Internal;
