package dev.headroom.ingest.join;

import dev.headroom.model.Attempt;
import dev.headroom.model.GpuAccess;
import dev.headroom.model.Job;
import dev.headroom.model.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The attempts under one job id, in time order, and the problems of their samples, if there are any. */
record JobHistory(List<Attempt> attempts, @Nullable Problems problems) {

    /**
     * The problems of one job id's samples.
     *
     * @param days the UTC days that have its samples
     * @param leftOut the work that the days' joins counted as this job's, but that no attempt took
     */
    record Problems(String cluster, String jobId, Span days, List<LeftOut> leftOut, List<JoinWarning> warnings) {}

    /**
     * The work of one {@link PartialUse} that no attempt took.
     *
     * @param labelled false for a candidate device that was not chosen
     */
    record LeftOut(String host, boolean labelled, long midnightMillis, double hours, byte[] workBins) {}

    /** A pod that only keeps GPUs for others is no job, though its record is kept for later joins. */
    List<Job> jobs() {
        return !attempts.isEmpty() && attempts.get(attempts.size() - 1).holds(GpuAccess.Kind.STAND_IN)
                ? List.of()
                : JobAssembler.jobs(attempts);
    }
}
