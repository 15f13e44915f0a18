package dev.headroom.grid.study;

import dev.headroom.fleet.StepCurve;
import dev.headroom.grid.workload.ClusterWorkload;
import dev.headroom.grid.workload.SheddablePower;
import dev.headroom.grid.workload.WorkloadPools;
import dev.headroom.result.FlexStudy.Baseline;
import dev.headroom.result.FlexStudy.Unit;
import java.io.Serializable;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * What one study is about: a cluster's GPU jobs or its CPU-only jobs, over the steps {@code [0, steps)}.
 *
 * @param index its place among the subjects of this run
 * @param pool the whole cluster as one pool
 * @param firstDay on which the first horizon starts
 */
record StudySubject(
        int index,
        ClusterWorkload workload,
        WorkloadPools pool,
        Baseline baseline,
        StepClock clock,
        int steps,
        LocalDate firstDay)
        implements Serializable {

    ClusterWorkload.Key key() {
        return workload.key();
    }

    Unit unit() {
        return workload.unit();
    }

    /** Returns null where a job's power is its size. */
    @Nullable
    SheddablePower watts() {
        return workload.watts();
    }

    StepCurve capacity() {
        return pool.total();
    }

    double capacityIn(long step) {
        return capacity().at(clock.middleMillis(step));
    }

    boolean meetsGap(long fromStep, long toStep) {
        return workload.gaps().stream()
                .anyMatch(gap -> gap.from() < clock.time(toStep).toEpochMilli()
                        && clock.time(fromStep).toEpochMilli() < gap.to());
    }

    Unit powerUnit() {
        return watts() == null ? unit() : Unit.KILOWATTS;
    }
}
