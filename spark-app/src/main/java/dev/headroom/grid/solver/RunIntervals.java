package dev.headroom.grid.solver;

/** Operations on one job's schedule, held as {@code start, end, start, end, ...} with the ends exclusive. */
final class RunIntervals {
    private RunIntervals() {}

    static int preemptions(int[] runs) {
        return runs.length / 2 - 1;
    }

    static int steps(int[] runs) {
        int steps = 0;
        for (int i = 0; i < runs.length; i += 2) {
            steps += runs[i + 1] - runs[i];
        }
        return steps;
    }

    static boolean cover(int[] runs, int step) {
        for (int i = 0; i < runs.length && runs[i] <= step; i += 2) {
            if (step < runs[i + 1]) {
                return true;
            }
        }
        return false;
    }

    static void add(double[] profile, int[] runs, double amount) {
        for (int i = 0; i < runs.length; i += 2) {
            add(profile, runs[i], runs[i + 1], amount);
        }
    }

    static void add(double[] profile, int start, int end, double amount) {
        for (int step = start; step < end; step++) {
            profile[step] += amount;
        }
    }

    static double sum(double[] profile, int[] runs) {
        double sum = 0;
        for (int i = 0; i < runs.length; i += 2) {
            for (int step = runs[i]; step < runs[i + 1]; step++) {
                sum += profile[step];
            }
        }
        return sum;
    }
}
