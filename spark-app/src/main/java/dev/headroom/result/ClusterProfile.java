package dev.headroom.result;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * PROFILE: what the inputs say of the cluster. Null is unknown.
 *
 * @param clusters the first twenty names
 * @param calendar false where times count from an arbitrary origin
 * @param startsRecorded false where some runs have no start, and are placed by their end or their submission
 * @param partialGpuJobs jobs on a MIG slice or another part of a GPU
 * @param gaps what each part lacks to run, or to be whole
 */
public record ClusterProfile(
        @Nullable String name,
        @Nullable String scheduler,
        List<String> sources,
        List<String> clusters,
        @Nullable Instant from,
        @Nullable Instant to,
        String zone,
        boolean calendar,
        boolean startsRecorded,
        @Nullable String currency,
        List<Model> gpuModels,
        long partialGpuJobs,
        List<GroupFigures> jobSizes,
        List<Telemetry> telemetry,
        @Nullable InputPath inputPath,
        List<Gap> gaps) {

    /** A GPU model; the cluster has at least the most that were allocated at once. */
    public record Model(
            @Nullable String name,
            double gpuHours,
            @Nullable Double mostAllocated,
            double ratedWatts,
            double idleWatts,
            boolean ratingAssumed) {}

    /** The share of the allocated GPU-hours for which a source is the best on its basis. */
    public record Telemetry(InputPath inputPath, Basis basis, double coverage) {}

    /** What to supply for a part, such as {@code COOL}. */
    public record Gap(String part, String needs) {}
}
