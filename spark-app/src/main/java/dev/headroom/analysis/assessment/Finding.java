package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.result.Action;
import dev.headroom.result.JobScore;
import dev.headroom.result.UsePattern;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A change to the jobs of one subject, and what scoring them again with it showed.
 *
 * @param pattern the one behind most of the changed jobs' unused hours
 * @param gpuHours what the changed jobs held, of which they used the share {@code utilization}
 * @param from the GPUs, or the seconds of time limit, of the jobs that gain most; {@code to} is what they are advised
 * @param firm the part of {@code most} that the data shows to be safe
 *
 */
public record Finding(
        Action.Kind kind,
        @Nullable UsePattern pattern,
        Subject subject,
        long jobs,
        double gpuHours,
        @Nullable Double utilization,
        double from,
        double to,
        Saving firm,
        Saving most,
        Action.@Nullable TypicalJob typicalJob)
        implements Serializable {

    boolean allFirm() {
        return !Numbers.below(firm.allocated(), most.allocated());
    }

    /** Orders the findings of one kind. A GPU-hour that is only a bound counts for {@code doubt} of a firm one. */
    double weight(double doubt) {
        return (1 - doubt) * firm.allocated() + doubt * most.allocated() + most.reservedGpuHours();
    }

    /** What a job is known by: its user's workload, or else the most telling name that it has. */
    public record Subject(String type, String name, String user) implements Serializable {
        static Subject of(JobScore job) {
            String user = requireNonNullElse(job.user(), "");
            if (job.workload() != null) {
                return new Subject("job_name", job.workload(), user);
            }
            if (job.user() != null) {
                return new Subject("user", user, user);
            }
            return job.account() != null
                    ? new Subject("account", job.account(), "")
                    : new Subject("job", job.jobId(), "");
        }
    }

    /**
     * Before minus after, in the figures of {@link AceResult}.
     *
     * @param gpuCost of the allocated hours at their pools' prices, where any has one
     * @param kwh the GPUs' own, where any of it is known
     */
    public record Saving(
            double allocated,
            double allocatedUnderQuota,
            double requested,
            double used,
            long analyzed,
            long flagged,
            @Nullable Double gpuCost,
            @Nullable Double kwh,
            double reservedGpuHours)
            implements Serializable {
        public static Saving ofReserved(double gpuHours) {
            return new Saving(0, 0, 0, 0, 0, 0, null, null, gpuHours);
        }
    }
}
