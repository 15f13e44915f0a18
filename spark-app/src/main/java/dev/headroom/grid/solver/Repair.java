package dev.headroom.grid.solver;

import dev.headroom.grid.solver.ScheduleEditor.Terms;
import java.util.Arrays;

/** Makes a schedule feasible by replanning the jobs in its overbooked steps, under a penalty that grows there. */
final class Repair {
    private static final double GUIDANCE = 0.5;
    private static final double PENALTY = 2;
    private static final double PRESSURE_GROWTH = 1.4;

    /** The rounds that a step may stay overbooked before its jobs start going back to a feasible schedule. */
    private static final int PATIENCE = 20;

    private final ScheduleEditor editor;
    private final Problem problem;
    private final Schedule schedule;
    private final Terms terms;
    private final boolean[] pinned;
    private final boolean[] replanned;
    private final long end;

    Repair(ScheduleEditor editor, Prices prices, long budget) {
        this.editor = editor;
        problem = editor.problem;
        schedule = editor.schedule;
        terms = new Terms(prices, GUIDANCE, PENALTY, 0);
        pinned = new boolean[problem.jobs];
        replanned = new boolean[problem.jobs];
        end = editor.work() + budget;
    }

    /** Returns whether the schedule became feasible within the budget. */
    boolean attempt() {
        while (editor.work() < end && schedule.excess() > 0) {
            round();
        }
        releasePressure();
        return schedule.excess() == 0;
    }

    /**
     * Cannot fail: in a step that stays overbooked, one job after another is pinned to its runs in a feasible
     * schedule, and pinned jobs never conflict.
     */
    void force(int[][] feasible) {
        int[] stuckRounds = new int[problem.steps];
        while (schedule.excess() > 0) {
            round();
            for (int step = 0; step < problem.steps; step++) {
                if (schedule.violated(step) && (++stuckRounds[step] > PATIENCE || editor.work() >= end)) {
                    pinOne(step, feasible);
                }
            }
        }
        releasePressure();
    }

    private void round() {
        Arrays.fill(replanned, false);
        editor.countWork(1 + problem.steps / 4);
        for (int step = 0; step < problem.steps && editor.work() < end; step++) {
            if (schedule.violated(step)) {
                relieve(step);
            }
        }
    }

    private void relieve(int step) {
        int[] jobs = problem.jobsAt[step];
        int first = editor.random.nextInt(jobs.length);
        for (int i = 0; i < jobs.length && schedule.violated(step); i++) {
            int job = jobs[(first + i) % jobs.length];
            if (!replanned[job] && !pinned[job] && RunIntervals.cover(schedule.runs(job), step)) {
                replanned[job] = true;
                schedule.lift(job);
                editor.placeWithPenalty(job, terms);
            }
        }
        if (schedule.violated(step)) {
            editor.raisePressure(step, PRESSURE_GROWTH);
        }
    }

    private void pinOne(int step, int[][] feasible) {
        int[] jobs = problem.jobsAt[step];
        int first = editor.random.nextInt(jobs.length);
        for (int i = 0; i < jobs.length; i++) {
            int job = jobs[(first + i) % jobs.length];
            if (RunIntervals.cover(schedule.runs(job), step) && !RunIntervals.cover(feasible[job], step)) {
                schedule.move(job, feasible[job]);
                pinned[job] = true;
                return;
            }
        }
        throw new IllegalStateException("step " + step + " is overbooked in a schedule that was held feasible");
    }

    private void releasePressure() {
        for (int step = 0; step < problem.steps; step++) {
            editor.releasePressure(step);
        }
    }
}
