/** The MIT Supercloud dataset: Slurm's job table, and DCGM's summary of each job's GPUs. */
@Internal
package dev.headroom.source.mit;

import dev.headroom.core.Internal;
