package dev.headroom.ingest.join;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes one day of one host's telemetry. {@link JoinDiagnosis} adds these up to explain a poor join.
 *
 * @param stepMillis 0 if no series has two samples
 * @param gpus how many it has, where MIG slices count as their GPU; 0 if the series do not tell
 * @param heldHours GPU-hours of work on devices that somebody held
 * @param unheldHours the rest of the work
 * @param overbookedBy some of the jobs that together held more GPUs than the host has
 */
record HostReport(
        String host,
        int stepMillis,
        int gpus,
        @Nullable String gpuModel,
        List<Finding> findings,
        double heldHours,
        double unheldHours,
        List<String> overbookedBy) {

    /** Something that is true of at least one device. */
    enum Finding {
        LABELLED,
        /** It has series of an exporter that numbers GPUs within each job. */
        NUMBERED_BY_JOB,
        JOINED_BY_NODE,
        /** The records put a job with GPUs on the host that day. */
        IN_RECORDS,
        OVERBOOKED,
        /** A job on the node had only some of its GPUs, or shared it all the time. */
        SHARED_NODE,
        SLICE_WITHOUT_MEASURE,
        SLICE_WITHOUT_SIZE,
        GPU_WITHOUT_MEASURE,
        /** It lacks the chosen measure and has another. */
        GPU_WITH_OTHER_MEASURE,
        HAS_VALUES
    }
}
