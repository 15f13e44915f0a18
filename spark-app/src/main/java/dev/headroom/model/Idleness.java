package dev.headroom.model;

import java.io.Serializable;
import java.util.List;

/**
 * When a run did no work, and on which GPUs. The times count the sampled minutes in which none of its GPUs worked.
 *
 * @param beforeWorkSeconds up to its first work; all of its time if it never worked
 * @param devices the idle GPUs that a label or a record shows to be its own. A MIG slice is written as GPU/SLICE
 * @param inferredGpus how many more idle GPUs were only inferred to be its own
 * @param videoGpus how many of its GPUs are not idle because a video encoder or decoder worked
 */
public record Idleness(
        double beforeWorkSeconds,
        double betweenWorkSeconds,
        double afterWorkSeconds,
        List<Placement> devices,
        int inferredGpus,
        int videoGpus)
        implements Serializable {}
