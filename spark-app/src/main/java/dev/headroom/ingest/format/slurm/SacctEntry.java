package dev.headroom.ingest.format.slurm;

import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.ingest.files.AttemptRow;
import dev.headroom.model.Attempt;
import dev.headroom.model.StepPeaks;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A job's row or a step's row.
 *
 * @param export tells the files of one input apart
 * @param cluster in lower case
 * @param position grows through the file
 * @param clockStart see {@link SacctTiming#clockStart}
 */
record SacctEntry(
        int export,
        String cluster,
        String jobId,
        long position,
        @Nullable Long clockStart,
        @Nullable Job job,
        StepPeaks.@Nullable Step step)
        implements AttemptRow {
    @Override
    public @Nullable Attempt attempt() {
        return job == null ? null : job.attempt();
    }

    /**
     * What a job's row says.
     *
     * @param range the array tasks that it stands for
     * @param devices whole GPUs and MIG slices, one each
     * @param localTimes whether its times depend on the zone
     * @param runaway whether it is said to run still, though it cannot; it then has no run time
     */
    record Job(
            Attempt attempt,
            @Nullable String range,
            double devices,
            boolean sliced,
            boolean localTimes,
            boolean runaway) {}

    /** One cluster's part of one export. */
    record Part(int export, String cluster) implements Serializable {}

    Part part() {
        return new Part(export, cluster);
    }

    /** The same for a job and its steps within one export. */
    String key() {
        return ShuffleKeys.of(Integer.toString(export), cluster, jobId);
    }
}
