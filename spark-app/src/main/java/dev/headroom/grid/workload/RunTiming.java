package dev.headroom.grid.workload;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.model.Job;
import dev.headroom.model.Run;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The recorded times of one of a job's runs.
 *
 * @param submitMillis from when it could have started
 */
public record RunTiming(long submitMillis, @Nullable Long startMillis, long runMillis) {
    /** Keeps sums of times from overflowing, whatever a record claims. */
    private static final double LONGEST_RUN_SECONDS = 100 * 365 * 86_400.0;

    private static final int ID_WIDTH = 20;

    /** A key that sorts one queue's jobs by time, and then by id, with 9 before 10. */
    public static String queueOrder(int queue, long submitMillis, String jobId) {
        // The offset gives every time, also one before 1970, 16 digits, which sort as text.
        String time = Long.toHexString(submitMillis + (1L << 62) + (1L << 61));
        return ShuffleKeys.within(
                Integer.toString(queue), time + " ".repeat(Math.max(0, ID_WIDTH - jobId.length())) + jobId);
    }

    /** Null where the run has no time at all. */
    public static @Nullable RunTiming of(Job job, int index) {
        Run run = job.runs().get(index);
        long runMillis = Math.round(1000 * Math.min(run.seconds(), LONGEST_RUN_SECONDS));
        Instant start = run.startTime() != null || run.endTime() == null
                ? run.startTime()
                : run.endTime().minusMillis(runMillis);
        // A job that is held, or waits for another, cannot be started early.
        Instant submit = later(run.submitTime() != null ? run.submitTime() : job.submitTime(), job.eligibleTime());
        Instant earlierEnd = index == 0 ? null : job.runs().get(index - 1).endTime();
        if (earlierEnd != null && (start == null || !earlierEnd.isAfter(start))) {
            submit = later(submit, earlierEnd);
        }
        if (start == null) {
            return submit == null ? null : new RunTiming(submit.toEpochMilli(), null, runMillis);
        }
        long startMillis = start.toEpochMilli();
        return new RunTiming(
                Math.min(requireNonNullElse(submit, start).toEpochMilli(), startMillis), startMillis, runMillis);
    }

    private static @Nullable Instant later(@Nullable Instant first, @Nullable Instant second) {
        return first == null || (second != null && second.isAfter(first)) ? second : first;
    }
}
