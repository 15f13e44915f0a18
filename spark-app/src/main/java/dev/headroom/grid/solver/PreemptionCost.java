package dev.headroom.grid.solver;

/** The steps that a job owes for being paused: {@code preemptions x stepsEach}, rounded, with ties rounded down. */
record PreemptionCost(double stepsEach) {
    /** Half a step is free, and a tie stays one whatever floating point makes of 15 x 0.1. */
    static final double FREE_STEPS = 0.5 + 5e-10;

    static PreemptionCost of(Instance instance) {
        // Beyond the longest horizon, any cost simply forbids pausing.
        double steps = instance.preemptionMinutes() / instance.stepMinutes();
        return new PreemptionCost(Math.min(steps, InstanceRules.MAX_STEPS));
    }

    int extraSteps(int preemptions) {
        return (int) Math.min(Math.ceil(preemptions * stepsEach - FREE_STEPS), InstanceRules.MAX_STEPS);
    }

    /** The most preemptions that so many extra steps pay for. */
    int preemptionsFor(int extraSteps) {
        return (int) Math.min((extraSteps + FREE_STEPS) / stepsEach, InstanceRules.MAX_STEPS);
    }
}
