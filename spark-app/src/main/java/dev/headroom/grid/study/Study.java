package dev.headroom.grid.study;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Text;
import dev.headroom.grid.solver.Instance.Call;
import dev.headroom.grid.solver.Objective;
import dev.headroom.grid.workload.FileCalls;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A subject with its baseline, cut into horizons. */
final class Study {
    /** Sums of fractional sizes are not exact. */
    private static final double TOLERANCE = 1e-5;

    final FlexSettings rules;
    final StudySubject subject;
    /** Of the real jobs. */
    final BaselineProfile real;
    /** Of the jobs that are scheduled: the merged ones, if they are merged. */
    final BaselineProfile scheduled;

    final double[] load;
    final double[] power;
    final double peakPower;
    final List<Horizon> horizons = new ArrayList<>();
    final List<FileCalls.Steps> fileCalls;
    /** Horizons that meet a gap, or in which nothing ran: more likely a gap in the records than an idle cluster. */
    final int emptyHorizons;

    Study(
            FlexSettings rules,
            StudySubject subject,
            BaselineProfile real,
            BaselineProfile scheduled,
            List<FileCalls.Steps> fileCalls) {
        this.rules = rules;
        this.subject = subject;
        this.real = real;
        this.scheduled = scheduled;
        this.fileCalls = fileCalls;
        load = scheduled.load();
        power = scheduled.power();
        peakPower = Arrays.stream(power).max().orElse(0);
        int empty = 0;
        for (LocalDate day = subject.firstDay();
                subject.clock().midnight(day) + rules.horizonSteps() <= lastCallStep();
                day = day.plusDays(rules.horizons().strideDays())) {
            Horizon horizon = horizon(subject.clock().midnight(day), rules.horizonSteps());
            if (busy(horizon) && !subject.meetsGap(horizon.start(), horizon.end())) {
                horizons.add(horizon);
            } else {
                empty++;
            }
        }
        emptyHorizons = empty;
        check();
    }

    private void check() {
        if (horizons.isEmpty() && !subject.workload().gaps().isEmpty()) {
            throw new InputException(
                    "their records have " + Text.count(subject.workload().gaps().size(), "gap")
                            + ", and no whole horizon lies outside; lower flex.horizon.days and flex.horizon.stride-days, or give more records");
        }
        if (horizons.isEmpty() || real.work() == 0) {
            throw new InputException(Message.of(
                    "no job runs in any horizon: {} are larger than the cluster (see"
                            + " {flex.capacity}), and {} are too short for a step of {} minutes",
                    real.oversize,
                    real.tooShort,
                    rules.stepMinutes()));
        }
        if (real.pausableShare() == 0) {
            throw new InputException("no job passes the filters under flex.pausable");
        }
        if (peakPower == 0) {
            throw new InputException("no job draws more than idle power; check energy.idle-watts and flex.power");
        }
    }

    /** A tail must also end by the last submission, or it would find the cluster emptier than it was. */
    private int lastCallStep() {
        return subject.steps() - rules.tailSteps();
    }

    private Horizon horizon(long start, long steps) {
        return new Horizon(subject.index(), start, (int) steps, rules.tailSteps());
    }

    private boolean busy(Horizon horizon) {
        return Arrays.stream(load, (int) horizon.start(), (int) horizon.start() + horizon.steps())
                .anyMatch(level -> level > 0);
    }

    /** Rounding noise cannot take it past 1. */
    double normalized(double size) {
        return Math.min(1, size / peakPower);
    }

    /** How far the baseline exceeds the stated capacity in a step. */
    double lift(int step) {
        double excess = load[step] - subject.capacityIn(step);
        return excess > TOLERANCE ? excess : 0;
    }

    /** One for each horizon, and one for each stretch of the calls from a file. */
    List<HorizonTask> tasks() {
        int firmDraws = (rules.firm().draws() + horizons.size() - 1) / horizons.size();
        List<HorizonTask> tasks = new ArrayList<>();
        for (int index = 0; index < horizons.size(); index++) {
            Horizon horizon = horizons.get(index);
            tasks.add(task(horizon, CallDraws.of(rules, subject, horizon, firmDraws, index == horizons.size() / 2)));
        }
        tasks.addAll(fileTasks());
        return tasks;
    }

    /** These horizons follow each other without overlap, so that each call is answered once. */
    private List<HorizonTask> fileTasks() {
        List<HorizonTask> tasks = new ArrayList<>();
        long start = subject.clock().midnight(subject.firstDay());
        while (start < lastCallStep()) {
            long from = start;
            long usualEnd = Math.min(from + rules.horizonSteps(), lastCallStep());
            List<FileCalls.Steps> spans = fileCalls.stream()
                    .filter(span -> span.start() >= from && span.start() < usualEnd && span.end() <= lastCallStep())
                    .filter(span -> !subject.meetsGap(span.start(), span.end()))
                    .toList();
            long end = Math.max(
                    usualEnd,
                    spans.stream().mapToLong(FileCalls.Steps::end).max().orElse(0));
            Horizon horizon = horizon(from, end - from);
            if (!spans.isEmpty() && busy(horizon)) {
                List<Call> calls = spans.stream()
                        .map(span -> new Call((int) (span.start() - from), (int) (span.end() - span.start())))
                        .toList();
                Objective objective = rules.calls().fileObjective();
                Trial trial = new Trial(Trial.Experiment.FILE, 0, CallDraws.terms(rules, subject), objective, calls);
                tasks.add(task(horizon, List.of(trial)));
            }
            start = end;
        }
        return tasks;
    }

    private HorizonTask task(Horizon horizon, List<Trial> trials) {
        double[] capacity = LongStream.range(horizon.start(), horizon.end())
                .mapToDouble(subject::capacityIn)
                .toArray();
        return new HorizonTask(horizon, capacity, rules.stepMinutes(), rules.effort(), trials);
    }

    IntStream steps() {
        return IntStream.range(0, subject.steps());
    }
}
