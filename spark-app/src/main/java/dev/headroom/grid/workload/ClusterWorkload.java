package dev.headroom.grid.workload;

import dev.headroom.core.Text;
import dev.headroom.model.Capacity;
import dev.headroom.model.Job;
import dev.headroom.model.Run;
import dev.headroom.model.Span;
import dev.headroom.result.FlexStudy.Unit;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One cluster's GPU jobs, or its CPU-only jobs.
 *
 * @param runs all of them, including those without a size or a time
 * @param startedShare the share of the run time that has a recorded start
 * @param measured whether any run has a measured utilization
 * @param submissions from the first to the last
 * @param gaps in its records
 * @param watts null where a job's power is unknown
 */
public record ClusterWorkload(
        Key key,
        Unit unit,
        long runs,
        double startedShare,
        boolean measured,
        Span submissions,
        List<Span> gaps,
        @Nullable SheddablePower watts)
        implements Serializable {

    /** Tells workloads apart. */
    public record Key(String cluster, boolean gpu) implements Serializable {
        public static Key of(Job job) {
            return new Key(job.cluster(), job.gpuJob());
        }

        public String describe() {
            return "the " + (gpu ? "GPU" : "CPU") + " jobs of cluster " + Text.quote(cluster);
        }
    }

    public boolean is(String cluster, boolean gpu) {
        return key.equals(new Key(cluster, gpu));
    }

    /** Returns 0 where a run's size is not known. */
    public double size(Run run) {
        return RunStatistics.size(run, unit);
    }

    Capacity.Unit capacityUnit() {
        return Capacity.Unit.valueOf(unit.name());
    }
}
