package dev.headroom.grid.solver;

import dev.headroom.core.InputException;
import dev.headroom.grid.solver.Instance.Call;
import dev.headroom.grid.solver.Instance.Job;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** What makes an instance well formed, and how large it may be. Messages use the field names of the JSON format. */
final class InstanceRules {
    static final int MAX_STEPS = 100_000;
    static final int MAX_JOBS = 1_000_000;
    static final int MAX_CALL_STEPS = 100_000;
    static final long MAX_MOVABLE_JOB_STEPS = 20_000_000;
    static final long MAX_JOB_STEPS = 500_000_000;
    static final double MAX_AMOUNT = 1e9;

    /** Sums of fractional sizes depend a little on their order. */
    private static final double BASELINE_TOLERANCE = 1e-6;

    private InstanceRules() {}

    static void checkHorizon(int steps, double stepMinutes, double preemptionMinutes, double[] capacity) {
        if (steps < 1) {
            throw new InputException("steps must be at least 1, not " + steps);
        }
        checkLimit(steps, MAX_STEPS, "steps");
        if (!(stepMinutes > 0 && Double.isFinite(stepMinutes))) {
            throw new InputException("step_minutes must be above 0, not " + plain(stepMinutes));
        }
        if (!(preemptionMinutes >= 0 && Double.isFinite(preemptionMinutes))) {
            throw new InputException("preemption_minutes must be 0 or more, not " + plain(preemptionMinutes));
        }
        if (capacity.length != steps) {
            throw new InputException(
                    "capacity needs one value for each of the " + steps + " steps, but has " + capacity.length);
        }
        for (int step = 0; step < steps; step++) {
            if (!(capacity[step] >= 0 && Double.isFinite(capacity[step]))) {
                throw new InputException("capacity[" + step + "] must be 0 or more, not " + plain(capacity[step]));
            }
        }
    }

    static void checkCalls(int steps, List<Call> calls) {
        long callSteps = 0;
        for (int index = 0; index < calls.size(); index++) {
            Call call = calls.get(index);
            long end = (long) call.start() + call.steps();
            if (call.steps() < 1) {
                throw new InputException("call " + index + ": steps must be at least 1, not " + call.steps());
            }
            if (call.start() < 0 || end > steps) {
                throw new InputException("call " + index + ": start and steps give " + span(call.start(), end)
                        + ", which leaves the horizon " + span(0, steps));
            }
            callSteps += call.steps();
        }
        checkLimit(callSteps, MAX_CALL_STEPS, "steps in calls");
    }

    static void checkJobs(int steps, List<Job> jobs) {
        checkLimit(jobs.size(), MAX_JOBS, "jobs");
        long movableSteps = 0;
        long allSteps = 0;
        for (int index = 0; index < jobs.size(); index++) {
            Job job = jobs.get(index);
            checkWindow(index, job, steps);
            checkAmount(index, "size", job.size());
            checkAmount(index, "power", job.power());
            allSteps += job.deadline() - job.release();
            movableSteps += job.slack() > 0 ? job.deadline() - job.release() : 0;
        }
        checkLimit(movableSteps, MAX_MOVABLE_JOB_STEPS, "steps in the windows of jobs that can move");
        checkLimit(allSteps, MAX_JOB_STEPS, "steps in the windows of all jobs");
    }

    static void checkBaseline(double[] capacity, double[] load) {
        for (int step = 0; step < capacity.length; step++) {
            if (load[step] > capacity[step] + BASELINE_TOLERANCE + 1e-13 * load[step]) {
                throw new InputException("the baseline is infeasible: in step " + step + " its load of "
                        + plain(load[step]) + " is over the capacity of " + plain(capacity[step]));
            }
        }
    }

    static void checkLimit(long count, long limit, String what) {
        if (count > limit) {
            throw new InputException(
                    String.format(Locale.ROOT, "the instance is too large: it has more than %,d %s", limit, what));
        }
    }

    private static void checkWindow(int index, Job job, int steps) {
        long baselineEnd = (long) job.baselineStart() + job.duration();
        if (job.duration() < 1) {
            throw new InputException("job " + index + ": duration must be at least 1, not " + job.duration());
        }
        if (job.deadline() <= job.release()) {
            throw new InputException(
                    "job " + index + ": deadline " + job.deadline() + " is not after release " + job.release());
        }
        if (job.release() < 0 || job.deadline() > steps) {
            throw new InputException("job " + index + ": release and deadline give the window "
                    + span(job.release(), job.deadline()) + ", which leaves the horizon " + span(0, steps));
        }
        if (job.baselineStart() < job.release() || baselineEnd > job.deadline()) {
            throw new InputException("job " + index + ": baseline_start and duration give the baseline "
                    + span(job.baselineStart(), baselineEnd) + ", which leaves the window from release to deadline "
                    + span(job.release(), job.deadline()));
        }
    }

    private static void checkAmount(int index, String field, double amount) {
        if (!(amount >= 0 && amount <= MAX_AMOUNT)) {
            throw new InputException("job " + index + ": " + field + " must be between 0 and " + plain(MAX_AMOUNT)
                    + ", not " + plain(amount));
        }
    }

    private static String span(long start, long end) {
        return "[" + start + ", " + end + ")";
    }

    static String plain(double value) {
        if (!(Math.abs(value) < 1e15)) {
            return String.valueOf(value);
        }
        return new BigDecimal(value, new MathContext(13)).stripTrailingZeros().toPlainString();
    }
}
