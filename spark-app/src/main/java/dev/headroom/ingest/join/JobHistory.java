package dev.headroom.ingest.join;

import dev.headroom.model.Attempt;
import dev.headroom.model.GpuAccess;
import dev.headroom.model.Job;
import dev.headroom.model.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The attempts under one job id, in time order, and what is amiss with their samples, if anything. */
record JobHistory(List<Attempt> attempts, @Nullable Problems problems) {

    /**
     * What is amiss.
     *
     * @param leftOutHours GPU-hours of work under its label that no attempt took
     */
    record Problems(
            String cluster,
            String jobId,
            Span days,
            double leftOutHours,
            boolean lacksGpus,
            boolean suspensionUnknown) {}

    /** A stand-in's record is kept for later joins, but it is no job. */
    List<Job> jobs() {
        return !attempts.isEmpty() && attempts.get(attempts.size() - 1).holds(GpuAccess.Kind.STAND_IN)
                ? List.of()
                : JobAssembler.jobs(attempts);
    }
}
