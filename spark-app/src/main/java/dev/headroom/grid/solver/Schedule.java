package dev.headroom.grid.solver;

/** The runs of every movable job, with the load and power that they add up to. It may be infeasible. */
final class Schedule {
    final double[] load;
    final double[] power;

    /** What each step of a call must shed: 0, except while a move asks for more. */
    final double[] floor;

    private final Problem problem;

    /** A job's array is replaced, never changed, so snapshots can share it. */
    private final int[][] runs;

    /** The baseline. */
    Schedule(Problem problem) {
        this.problem = problem;
        load = new double[problem.steps];
        power = problem.powerIsSize ? load : new double[problem.steps];
        floor = new double[problem.steps];
        runs = new int[problem.jobs][];
        for (int job = 0; job < problem.jobs; job++) {
            place(job, problem.baselineRuns(job));
        }
    }

    int[] runs(int job) {
        return runs[job];
    }

    int extraSteps(int job) {
        return problem.preemptionCost.extraSteps(RunIntervals.preemptions(runs[job]));
    }

    /** Takes a job out of the sums until it is placed again. */
    void lift(int job) {
        add(job, -1);
    }

    void place(int job, int[] newRuns) {
        runs[job] = newRuns;
        add(job, 1);
    }

    void move(int job, int[] newRuns) {
        if (runs[job] != newRuns) {
            lift(job);
            place(job, newRuns);
        }
    }

    int[][] snapshot() {
        return runs.clone();
    }

    void restore(int[][] snapshot) {
        for (int job = 0; job < runs.length; job++) {
            move(job, snapshot[job]);
        }
    }

    double shed(int step) {
        return problem.powerCap[step] - power[step];
    }

    boolean violated(int step) {
        return load[step] > problem.room[step] + Problem.TOLERANCE
                || (problem.called[step] && shed(step) < floor[step] - Problem.TOLERANCE);
    }

    /** The sum of all that is over a limit, in units of size; exactly 0 if the schedule is feasible. */
    double excess() {
        double excess = 0;
        for (int step = 0; step < problem.steps; step++) {
            if (violated(step)) {
                double rebound = problem.called[step] ? (floor[step] - shed(step)) / problem.powerPerSize : 0;
                excess += Math.max(load[step] - problem.room[step], rebound);
            }
        }
        return excess;
    }

    double leastShed(int[] group) {
        double least = Double.POSITIVE_INFINITY;
        for (int step : group) {
            least = Math.min(least, shed(step));
        }
        return least;
    }

    double value() {
        double value = 0;
        for (int[] group : problem.groups) {
            value += leastShed(group);
        }
        return value;
    }

    private void add(int job, int sign) {
        RunIntervals.add(load, runs[job], sign * problem.size[job]);
        if (!problem.powerIsSize) {
            RunIntervals.add(power, runs[job], sign * problem.power[job]);
        }
    }
}
