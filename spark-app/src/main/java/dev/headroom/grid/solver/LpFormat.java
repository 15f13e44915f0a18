package dev.headroom.grid.solver;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.headroom.core.Text;
import dev.headroom.grid.solver.Instance.Call;
import dev.headroom.grid.solver.Instance.Job;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes an instance as a mixed-integer programme in the CPLEX LP format, for any other solver. Every integer point is
 * a feasible schedule. It holds none of the tightening that Headroom's own bounds use, so it can check them.
 */
public final class LpFormat {
    /** Some readers refuse lines of more than 255 characters. */
    private static final int LINE_LENGTH = 160;

    private final Instance instance;
    private final List<Job> jobs;
    private final Writer out;
    private final int[] movable;

    /** For each step, the places in {@link #movable} of the jobs that may run in it. */
    private final int[][] movableAt;

    private int column;

    private LpFormat(Instance instance, Writer out) {
        this.instance = instance;
        this.out = out;
        jobs = instance.jobs();
        movable = IntStream.range(0, jobs.size())
                .filter(job -> jobs.get(job).slack() > 0)
                .toArray();
        movableAt = Problem.jobsByStep(
                instance.steps(),
                IntStream.of(movable).map(job -> jobs.get(job).release()).toArray(),
                IntStream.of(movable).map(job -> jobs.get(job).deadline()).toArray());
    }

    public static void write(Instance instance, Objective objective, OutputStream stream) throws IOException {
        Writer out = new BufferedWriter(new OutputStreamWriter(stream, US_ASCII));
        new LpFormat(instance, out).programme(objective);
        out.flush();
    }

    private void programme(Objective objective) throws IOException {
        out.write("\\ Grid flexibility, objective " + Text.label(objective) + ", format_version "
                + InstanceFiles.FORMAT_VERSION + "\n");
        out.write("""
                \\ x_J_T: job J runs in step T.  r_J_T: a run of job J starts in step T.
                \\ e_J: job J's extra steps.  f_C: the size of call C.  Jobs without slack are constants.
                Maximize
                 objective: flexibility
                Subject To
                """);
        objective(objective);
        limits();
        for (int job : movable) {
            work(job);
        }
        out.write("Binary\n");
        for (int job : movable) {
            for (int step = jobs.get(job).release(); step < jobs.get(job).deadline(); step++) {
                out.write(" " + runs(job, step) + "\n");
            }
        }
        out.write("General\n");
        for (int job : movable) {
            if (mayOweSteps(job)) {
                out.write(" e_" + job + "\n");
            }
        }
        out.write("End\n");
    }

    private void objective(Objective objective) throws IOException {
        int calls = instance.calls().size();
        if (objective == Objective.FIRM && calls > 0) {
            for (int call = 0; call < calls; call++) {
                out.write(" firm_" + call + ": flexibility - f_" + call + " <= 0\n");
            }
            return;
        }
        write(" total: flexibility");
        for (int call = 0; call < calls; call++) {
            term(-1, "f_" + call);
        }
        end("=", 0);
    }

    private void limits() throws IOException {
        double[] room = instance.capacity().clone();
        double[] load = new double[instance.steps()];
        double[] power = new double[instance.steps()];
        for (Job job : jobs) {
            if (job.slack() == 0) {
                RunIntervals.add(room, job.baselineStart(), job.baselineEnd(), -job.size());
            } else {
                RunIntervals.add(load, job.baselineStart(), job.baselineEnd(), job.size());
                RunIntervals.add(power, job.baselineStart(), job.baselineEnd(), job.power());
            }
        }
        for (int step = 0; step < instance.steps(); step++) {
            if (movableAt[step].length > 0) {
                write(" capacity_" + step + ":");
                for (int place : movableAt[step]) {
                    term(jobs.get(movable[place]).size(), runs(movable[place], step));
                }
                end("<=", Math.max(room[step], load[step]));
            }
        }
        for (int index = 0; index < instance.calls().size(); index++) {
            Call call = instance.calls().get(index);
            for (int step = call.start(); step < call.end(); step++) {
                write(" call_" + index + "_" + step + ": f_" + index);
                for (int place : movableAt[step]) {
                    term(jobs.get(movable[place]).power(), runs(movable[place], step));
                }
                end("<=", power[step]);
            }
        }
    }

    private void work(int index) throws IOException {
        Job job = jobs.get(index);
        write(" work_" + index + ":");
        for (int step = job.release(); step < job.deadline(); step++) {
            term(1, runs(index, step));
        }
        if (!mayOweSteps(index)) {
            end("=", job.duration());
            return;
        }
        term(-1, "e_" + index);
        end("=", job.duration());
        for (int step = job.release() + 1; step < job.deadline(); step++) {
            String start = starts(index, step);
            String now = runs(index, step);
            String before = runs(index, step - 1);
            out.write(" " + start + " - " + now + " + " + before + " >= 0\n");
            out.write(" " + start + " - " + now + " <= 0\n");
            out.write(" " + start + " + " + before + " <= 1\n");
        }
        owed("owed_least_", index, ">=", -instance.stepMinutes() / 2);
        owed("owed_most_", index, "<=", instance.stepMinutes() / 2);
    }

    /** The extra minutes, less those that the runs after the first owe, are within half a step of 0. */
    private void owed(String name, int index, String relation, double rounding) throws IOException {
        write(" " + name + index + ":");
        term(instance.stepMinutes(), "e_" + index);
        for (int step = jobs.get(index).release(); step < jobs.get(index).deadline(); step++) {
            term(-instance.preemptionMinutes(), starts(index, step));
        }
        end(relation, rounding - instance.preemptionMinutes());
    }

    private boolean mayOweSteps(int job) {
        int mostPauses = Math.min(jobs.get(job).slack(), jobs.get(job).duration());
        return PreemptionCost.of(instance).extraSteps(mostPauses) > 0;
    }

    private static String runs(int job, int step) {
        return "x_" + job + "_" + step;
    }

    private String starts(int job, int step) {
        return step == jobs.get(job).release() ? runs(job, step) : "r_" + job + "_" + step;
    }

    private void term(double factor, String variable) throws IOException {
        if (column > LINE_LENGTH) {
            out.write("\n");
            column = 0;
        }
        write((factor < 0 ? " - " : " + ") + (Math.abs(factor) == 1 ? "" : number(Math.abs(factor)) + " ") + variable);
    }

    private void end(String relation, double value) throws IOException {
        out.write(" " + relation + " " + number(value) + "\n");
        column = 0;
    }

    private void write(String text) throws IOException {
        out.write(text);
        column += text.length();
    }

    private static String number(double value) {
        BigDecimal decimal = BigDecimal.valueOf(value).stripTrailingZeros();
        return Math.abs(decimal.scale()) < 20 ? decimal.toPlainString() : decimal.toString();
    }
}
