package dev.headroom.result;

import java.util.List;

/**
 * What a store holds after an ingest.
 *
 * @param jobs with and without GPUs
 * @param sampleDays UTC days that have telemetry samples
 */
public record IngestResult(
        String store,
        List<String> sources,
        long jobs,
        long attempts,
        int sampleDays,
        long rowsRejected,
        long samplesDropped,
        boolean synthetic,
        List<String> warnings)
        implements Result {}
