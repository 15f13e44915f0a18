package dev.headroom.result;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a job has its score.
 *
 * @param jobs every GPU job with the id; several where clusters share it or it was used again
 */
public record JobReport(int formatVersion, double threshold, boolean synthetic, List<String> warnings, List<Entry> jobs)
        implements Result {
    /** A job and its attempts that ran. */
    public record Entry(JobScore job, List<AttemptFigures> attempts) {}

    /** An attempt, with its time average where it has one, else its peak. */
    public record AttemptFigures(
            String state,
            @Nullable Instant startTime,
            double runSeconds,
            double gpus,
            @Nullable Double utilization,
            @Nullable Basis basis,
            @Nullable InputPath inputPath) {}
}
