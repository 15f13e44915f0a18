package dev.headroom.analysis.routine;

import dev.headroom.result.Result;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one round of the routine did.
 *
 * @param faults a message for each step that failed; the other steps went on
 * @param collectedUntil for each source in use, the time up to which the store holds its data
 * @param idle null if there is no store yet, or if the step failed
 * @param reports the months whose reports it wrote
 * @param setAside how many raw files and folders wait for the operator
 */
public record Round(
        boolean synthetic,
        List<String> warnings,
        List<String> faults,
        Instant ended,
        @Nullable Instant lastSuccess,
        Map<String, Instant> collectedUntil,
        @Nullable IdleJobs idle,
        int notices,
        List<String> reports,
        int setAside)
        implements Result {}
