package dev.headroom.grid.solver;

import dev.headroom.grid.solver.ScheduleEditor.Terms;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Improves a feasible schedule by small rebuilds. A move lifts a few jobs near one step and places them again; they
 * may push others out, which are replanned in a chain. It stands if the result is feasible and not much worse.
 */
final class Annealing {
    private static final int MAX_LIFTED = 6;
    private static final int MAX_CHAIN = 20;
    private static final int MAX_SPREAD_STEPS = 60;
    private static final double AT_CALL_SHARE = 0.3;
    private static final double SHUFFLED_SHARE = 0.2;
    private static final double PENALTY = 3;
    private static final double PENALTY_RANGE = 8;
    private static final double NOISE = 0.3;

    /** Above 1, larger jobs are lifted more often. */
    private static final double SIZE_BIAS = 1.5;

    /** Above 1, a call is mostly asked for a small part of a job's power more. */
    private static final double RAISE_BIAS = 4;

    private final ScheduleEditor editor;
    private final Problem problem;
    private final Schedule schedule;
    private final SplittableRandom random;
    private final Prices prices;
    private final int[] calledSteps;
    private final int[] touched = new int[MAX_LIFTED + MAX_CHAIN];
    private final int[][] runsBefore = new int[touched.length][];
    private final int[] pressed = new int[MAX_CHAIN];
    private int touchedCount;
    private int from;
    private int to;

    Annealing(ScheduleEditor editor, Prices prices) {
        this.editor = editor;
        this.prices = prices;
        problem = editor.problem;
        schedule = editor.schedule;
        random = editor.random;
        calledSteps = IntStream.range(0, problem.steps)
                .filter(step -> problem.called[step])
                .toArray();
    }

    /** @param heat the loss that a move may cause at first, as a share of the power of its smallest job */
    void run(Incumbent incumbent, double heat, long budget) {
        long end = editor.work() + budget;
        int valueWork = 10 + problem.groupSteps / 4;
        double value = schedule.value();
        while (editor.work() < end && !incumbent.goodEnough()) {
            double temperature = heat * problem.typicalWeight * (end - editor.work()) / budget;
            editor.countWork(valueWork);
            double moved = rebuild() ? schedule.value() : Double.NEGATIVE_INFINITY;
            double allowedLoss = -temperature * leastPowerTouched() * StrictMath.log(1 - random.nextDouble());
            if (moved >= value - allowedLoss) {
                value = moved;
                if (value > incumbent.value()) {
                    incumbent.offer(schedule);
                }
            } else {
                for (int i = 0; i < touchedCount; i++) {
                    schedule.move(touched[i], runsBefore[i]);
                }
            }
        }
    }

    /** Returns whether anything was replanned and the schedule is feasible again. */
    private boolean rebuild() {
        int[] group = problem.groups[random.nextInt(problem.groups.length)];
        touchedCount = 0;
        from = problem.steps;
        to = 0;
        if (group.length > 1 && random.nextBoolean()) {
            return raise(group);
        }
        boolean atCall = random.nextDouble() < AT_CALL_SHARE;
        return replanAround(atCall ? calledSteps[random.nextInt(calledSteps.length)] : random.nextInt(problem.steps));
    }

    /** A call of several steps grows only if all its worst steps do, so this asks a little more of them all. */
    private boolean raise(int[] group) {
        int anchor = group[random.nextInt(group.length)];
        if (problem.jobsAt[anchor].length == 0) {
            return false;
        }
        double floor = schedule.leastShed(group)
                + problem.power[drawJob(anchor)] * StrictMath.pow(random.nextDouble(), RAISE_BIAS);
        for (int step : group) {
            floor = Math.min(floor, problem.powerCap[step]);
        }
        setFloor(group, floor);
        from = group[0];
        to = group[group.length - 1] + 1;
        boolean feasible = replanAround(anchor);
        setFloor(group, 0);
        return feasible;
    }

    private void setFloor(int[] group, double floor) {
        for (int step : group) {
            schedule.floor[step] = floor;
        }
    }

    private boolean replanAround(int anchor) {
        chooseJobs(anchor);
        int[] order = Arrays.copyOf(touched, touchedCount);
        if (random.nextDouble() > SHUFFLED_SHARE) {
            Arrays.sort(order);
        }
        double guidance = random.nextDouble();
        double penalty = PENALTY * StrictMath.pow(PENALTY_RANGE, random.nextDouble() - 0.5);
        Terms terms = new Terms(prices, guidance, penalty, random.nextBoolean() ? NOISE : 0);
        for (int job : order) {
            schedule.lift(job);
        }
        for (int job : order) {
            editor.placeWithPenalty(job, terms);
        }
        return order.length > 0 && resolveConflicts(terms);
    }

    private void chooseJobs(int anchor) {
        int wanted = 1 + random.nextInt(MAX_LIFTED);
        int spread = 1 + random.nextInt(Math.min(MAX_SPREAD_STEPS, problem.steps));
        for (int draw = 0; draw < 2 * wanted && touchedCount < wanted; draw++) {
            int step = draw == 0 ? anchor : anchor + random.nextInt(-spread, spread + 1);
            if (step >= 0 && step < problem.steps && problem.jobsAt[step].length > 0) {
                touch(drawJob(step));
            }
        }
    }

    /** Mostly a job that runs in the step, and sometimes one that only could. */
    private int drawJob(int step) {
        int[] jobs = problem.jobsAt[step];
        for (int tries = 1; ; tries++) {
            int job = jobs[(int) (jobs.length * StrictMath.pow(random.nextDouble(), SIZE_BIAS))];
            if (tries == 4 || RunIntervals.cover(schedule.runs(job), step)) {
                return job;
            }
        }
    }

    private boolean resolveConflicts(Terms terms) {
        int links = 0;
        int step = drawViolatedStep();
        for (; step >= 0 && links < MAX_CHAIN; step = drawViolatedStep()) {
            int[] jobs = problem.jobsAt[step];
            int job;
            do {
                job = jobs[random.nextInt(jobs.length)];
            } while (!RunIntervals.cover(schedule.runs(job), step));
            editor.raisePressure(step, 2);
            pressed[links++] = step;
            touch(job);
            schedule.lift(job);
            editor.placeWithPenalty(job, terms);
        }
        for (int link = 0; link < links; link++) {
            editor.releasePressure(pressed[link]);
        }
        return step < 0;
    }

    /** Returns -1 if there is none. */
    private int drawViolatedStep() {
        int drawn = -1;
        int seen = 0;
        for (int step = from; step < to; step++) {
            if (schedule.violated(step) && random.nextInt(++seen) == 0) {
                drawn = step;
            }
        }
        editor.countWork((to - from) / 8);
        return drawn;
    }

    private void touch(int job) {
        for (int i = 0; i < touchedCount; i++) {
            if (touched[i] == job) {
                return;
            }
        }
        runsBefore[touchedCount] = schedule.runs(job);
        touched[touchedCount++] = job;
        from = Math.min(from, problem.release[job]);
        to = Math.max(to, problem.deadline[job]);
    }

    private double leastPowerTouched() {
        double least = touchedCount == 0 ? 0 : problem.power[touched[0]];
        for (int i = 1; i < touchedCount; i++) {
            least = Math.min(least, problem.power[touched[i]]);
        }
        return least;
    }
}
