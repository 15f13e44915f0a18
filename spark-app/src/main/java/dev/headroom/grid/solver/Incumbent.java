package dev.headroom.grid.solver;

/** The best feasible schedule so far and the lowest bound. Nothing else that a search does reaches the result. */
final class Incumbent {
    private final Problem problem;
    private int[][] runs;
    private double value;
    private double bound;
    private double acceptedGap;

    /** Starts at the baseline, which sheds nothing. */
    Incumbent(Problem problem) {
        this.problem = problem;
        runs = new Schedule(problem).snapshot();
        bound = PriceBound.ceiling(problem);
    }

    int[][] runs() {
        return runs;
    }

    double value() {
        return value;
    }

    double bound() {
        return bound;
    }

    /** Sets the share of the bound that is not worth more work. */
    void acceptGap(double gap) {
        acceptedGap = gap;
    }

    boolean goodEnough() {
        return value >= bound * (1 - acceptedGap) - Problem.TOLERANCE;
    }

    /** Keeps a schedule if it is feasible and better. */
    void offer(Schedule schedule) {
        double offered = schedule.value();
        if (offered > value && schedule.excess() == 0) {
            value = offered;
            runs = schedule.snapshot();
        }
    }

    /** Takes note of a proven bound, rounded down to a value that a schedule can have. */
    void limit(double proven) {
        double rounded = problem.values.floor(proven);
        if (rounded < bound) {
            bound = rounded;
        }
    }
}
