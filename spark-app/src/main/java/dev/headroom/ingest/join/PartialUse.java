package dev.headroom.ingest.join;

import dev.headroom.model.JobTag;
import dev.headroom.model.Span;
import dev.headroom.result.InputPath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one day of one host's telemetry says about one attempt.
 *
 * @param attemptId null for samples with a label that no attempt held at their time
 * @param tag null unless the samples or a map name the job
 * @param workHours its GPU-hours of work, but for those that another source has seen
 * @param observedMinutes a bit for each minute of the day with a sample
 * @param busyMinutes a bit for each minute in which a GPU worked
 */
record PartialUse(
        String cluster,
        String jobId,
        @Nullable String attemptId,
        InputPath inputPath,
        Allocation.MatchedBy matchedBy,
        @Nullable JobTag tag,
        long midnightMillis,
        double workHours,
        List<SampleSums> sampleSums,
        byte[] observedMinutes,
        byte[] busyMinutes) {
    static final int MINUTE_MILLIS = 60_000;

    Span day() {
        return new Span(midnightMillis, midnightMillis + 86_400_000L);
    }

    String host() {
        return sampleSums.get(0).series().host();
    }
}
