package dev.headroom.grid.study;

import dev.headroom.model.Span;
import dev.headroom.result.FlexStudy.Baseline;
import dev.headroom.result.FlexStudy.Unit;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one study is about: a cluster's GPU jobs or its CPU-only jobs, over the steps {@code [0, steps)}.
 *
 * @param index its place among the subjects of this run
 * @param runs all of them, including those that cannot be studied
 * @param firstDay on which the first horizon starts
 * @param gaps in its records
 * @param watts null where a job's power is its size
 */
record StudySubject(
        int index,
        RunStatistics.Key key,
        long runs,
        Unit unit,
        Baseline baseline,
        CapacityCurve capacity,
        StepClock clock,
        int steps,
        LocalDate firstDay,
        List<Span> gaps,
        @Nullable SheddablePower watts)
        implements Serializable {

    double capacityIn(long step) {
        return capacity.at(clock.middleMillis(step));
    }

    boolean meetsGap(long fromStep, long toStep) {
        return gaps.stream()
                .anyMatch(gap -> gap.from() < clock.time(toStep).toEpochMilli()
                        && clock.time(fromStep).toEpochMilli() < gap.to());
    }

    Unit powerUnit() {
        return watts == null ? unit : Unit.KILOWATTS;
    }
}
