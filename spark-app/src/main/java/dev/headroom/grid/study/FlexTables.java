package dev.headroom.grid.study;

import dev.headroom.core.Outputs;
import dev.headroom.core.StudyFormat;
import dev.headroom.distributed.SparkScope;
import dev.headroom.distributed.TableFile;
import dev.headroom.grid.solver.Objective;
import dev.headroom.result.FlexStudy.Unit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** The rows behind the figures, as Parquet files. docs/flexibility.md describes the columns. */
final class FlexTables {
    static final String BASELINE = "baseline.parquet";
    static final String DRAWS = "draws.parquet";
    static final String CALLS = "calls.parquet";

    private final List<StepRow> steps = new ArrayList<>();
    private final List<DrawRow> draws = new ArrayList<>();
    private final List<CallRow> calls = new ArrayList<>();

    record StepRow(
            int formatVersion,
            String cluster,
            Unit sizeUnit,
            Unit powerUnit,
            Instant start,
            double load,
            double capacity,
            double lift,
            double power) {}

    public record DrawRow(
            int formatVersion,
            int drawId,
            String cluster,
            Unit sizeUnit,
            Unit powerUnit,
            Trial.Experiment experiment,
            Instant horizonStart,
            int calls,
            double maxDelay,
            double preemptionMinutes,
            Objective objective,
            double flexibility,
            double upperBound,
            double gap,
            int jobs,
            long delayedJobs,
            long preemptions,
            double extraHours,
            double largestRelativeDelay) {}

    record CallRow(
            int formatVersion,
            int drawId,
            Instant start,
            int minutes,
            int horizonDay,
            int minuteOfDay,
            double baseline,
            double size,
            double normalized) {}

    void add(Study study, List<TrialOutcome> outcomes) {
        StudySubject subject = study.subject;
        study.steps()
                .forEach(step -> steps.add(new StepRow(
                        StudyFormat.VERSION,
                        subject.key().cluster(),
                        subject.unit(),
                        subject.powerUnit(),
                        subject.clock().time(step),
                        study.load[step],
                        subject.capacityIn(step),
                        study.lift(step),
                        study.power[step])));
        for (TrialOutcome outcome : outcomes) {
            addCalls(study, outcome, draws.size());
            draws.add(new DrawRow(
                    /* formatVersion= */ StudyFormat.VERSION,
                    /* drawId= */ draws.size(),
                    /* cluster= */ subject.key().cluster(),
                    /* sizeUnit= */ subject.unit(),
                    /* powerUnit= */ subject.powerUnit(),
                    /* experiment= */ outcome.trial().experiment(),
                    /* horizonStart= */ subject.clock().time(outcome.horizon().start()),
                    /* calls= */ outcome.calls(),
                    /* maxDelay= */ outcome.trial().terms().maxDelay(),
                    /* preemptionMinutes= */ outcome.trial().terms().preemptionMinutes(),
                    /* objective= */ outcome.trial().objective(),
                    /* flexibility= */ outcome.flexibility(),
                    /* upperBound= */ outcome.upperBound(),
                    /* gap= */ outcome.gap(),
                    /* jobs= */ outcome.jobs(),
                    /* delayedJobs= */ outcome.delayedJobs(),
                    /* preemptions= */ outcome.preemptions(),
                    /* extraHours= */ outcome.extraHours(),
                    /* largestRelativeDelay= */ outcome.largestRelativeDelay()));
        }
    }

    private void addCalls(Study study, TrialOutcome outcome, int id) {
        StepClock clock = study.subject.clock();
        for (int call = 0; call < outcome.calls(); call++) {
            long start = outcome.callStart(call);
            calls.add(new CallRow(
                    StudyFormat.VERSION,
                    id,
                    clock.time(start),
                    outcome.trial().calls().get(call).steps() * clock.stepMinutes(),
                    study.rules.dayOf(outcome.trial().calls().get(call)),
                    clock.localTime(start).toLocalTime().toSecondOfDay() / 60,
                    outcome.baselines()[call],
                    outcome.callSizes()[call],
                    study.normalized(outcome.callSizes()[call])));
        }
    }

    void write(SparkScope scope, Outputs outputs, Path folder) {
        TableFile.write(scope.records(StepRow.class, steps), outputs, new Path(folder, BASELINE));
        TableFile.write(scope.records(DrawRow.class, draws), outputs, new Path(folder, DRAWS));
        TableFile.write(scope.records(CallRow.class, calls), outputs, new Path(folder, CALLS));
    }
}
