package dev.headroom.grid.study;

import dev.headroom.grid.solver.Instance.Call;
import dev.headroom.grid.solver.Objective;
import java.io.Serializable;
import java.util.List;

/**
 * One solve: a horizon's calls, in time order, and the terms on which jobs make way for them.
 *
 * @param draw tells apart the trials of a horizon that differ only in when the calls come
 */
public record Trial(Experiment experiment, int draw, Terms terms, Objective objective, List<Call> calls)
        implements Serializable {

    /** The part of the study that a trial belongs to. */
    enum Experiment {
        SINGLE_CALL,
        SINGLE_CALL_NO_DELAY,
        MULTI_CALL,
        MULTI_CALL_NO_DELAY,
        FIRM,
        EXAMPLE_DAY,
        DELAY_SWEEP,
        CALL_LENGTH_SWEEP,
        PREEMPTION_SWEEP,
        FILE
    }

    public record Terms(double maxDelay, double preemptionMinutes) implements Serializable {}
}
