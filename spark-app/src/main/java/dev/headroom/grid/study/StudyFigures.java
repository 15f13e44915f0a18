package dev.headroom.grid.study;

import dev.headroom.core.Numbers;
import dev.headroom.core.Times;
import dev.headroom.grid.study.Trial.Experiment;
import dev.headroom.grid.workload.SheddablePower;
import dev.headroom.result.FlexStudy;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts one study's result together. */
final class StudyFigures {
    private static final int MOST_PERIODS = 1000;

    private final Study study;
    private final FlexSettings rules;
    private final StudySubject subject;
    private final StepClock clock;
    private final CallFigures calls;

    StudyFigures(Study study, List<TrialOutcome> outcomes) {
        this.study = study;
        rules = study.rules;
        subject = study.subject;
        clock = subject.clock();
        calls = new CallFigures(study, outcomes);
    }

    FlexStudy result() {
        Horizon last = study.horizons.get(study.horizons.size() - 1);
        BaselineProfile real = study.real;
        boolean merged = rules.mergedJobsADay() > 0;
        return new FlexStudy(
                /* cluster= */ subject.key().cluster(),
                /* sizeUnit= */ subject.unit(),
                /* powerUnit= */ subject.powerUnit(),
                /* baseline= */ subject.baseline(),
                /* zone= */ Times.zoneName(clock.zone()),
                /* from= */ clock.time(study.horizons.get(0).start()),
                /* to= */ clock.time(last.start() + last.steps()),
                /* horizons= */ study.horizons.size(),
                /* horizonDays= */ rules.horizons().days(),
                /* callMinutes= */ rules.calls().minutes(),
                /* maxDelay= */ rules.workload().maxDelay(),
                /* peakPower= */ study.peakPower,
                /* jobs= */ new FlexStudy.Jobs(
                        real.studied,
                        real.tooShort,
                        real.oversize,
                        subject.workload().runs() - real.placed,
                        real.pausableShare(),
                        real.meanWaitSteps() * rules.stepMinutes() / 60),
                /* capacity= */ capacity(),
                /* watts= */ watts(),
                /* merging= */ merged ? merging(study.scheduled.studied, real.power(), study.power) : null,
                /* singleCall= */ calls.singleCall(),
                /* multiCall= */ calls.multiCall(),
                /* firm= */ calls.firm(),
                /* sweeps= */ calls.sweeps(),
                /* fileCalls= */ fileCalls(),
                /* timeline= */ timeline(),
                /* day= */ day());
    }

    private FlexStudy.Capacity capacity() {
        long lifted = study.steps().filter(step -> study.lift(step) > 0).count();
        return new FlexStudy.Capacity(
                largest(subject::capacityIn),
                largest(step -> study.load[step]),
                lifted,
                (double) lifted / subject.steps(),
                largest(study::lift));
    }

    private double largest(IntToDoubleFunction figure) {
        return study.steps().mapToDouble(figure).max().orElseThrow();
    }

    private FlexStudy.@Nullable Watts watts() {
        return subject.watts() == null
                ? null
                : new FlexStudy.Watts(
                        study.real.share(SheddablePower.Origin.MEASURED),
                        study.real.share(SheddablePower.Origin.MODELLED),
                        study.real.share(SheddablePower.Origin.ASSUMED),
                        subject.watts().pue());
    }

    static FlexStudy.Merging merging(long mergedJobs, double[] real, double[] merged) {
        double mean = Arrays.stream(real).average().orElseThrow();
        double variation = 0;
        double squaredError = 0;
        double error = 0;
        for (int step = 0; step < real.length; step++) {
            double difference = merged[step] - real[step];
            variation += (real[step] - mean) * (real[step] - mean);
            squaredError += difference * difference;
            error += Math.abs(difference);
        }
        Double unexplained = Numbers.ratio(squaredError, variation);
        return new FlexStudy.Merging(
                mergedJobs,
                unexplained == null ? null : 1 - unexplained,
                error / real.length / Arrays.stream(real).max().orElseThrow());
    }

    private List<FlexStudy.FileCall> fileCalls() {
        Map<Long, FlexStudy.FileCall> answered = new HashMap<>();
        for (TrialOutcome outcome : calls.of(Experiment.FILE)) {
            for (int call = 0; call < outcome.calls(); call++) {
                long start = outcome.callStart(call);
                int steps = outcome.trial().calls().get(call).steps();
                answered.put(start, fileCall(start, steps, outcome.baselines()[call], outcome.callSizes()[call]));
            }
        }
        return study.fileCalls.stream()
                .map(span -> answered.getOrDefault(
                        span.start(), fileCall(span.start(), span.end() - span.start(), null, null)))
                .toList();
    }

    private FlexStudy.FileCall fileCall(long start, long steps, @Nullable Double baseline, @Nullable Double size) {
        return new FlexStudy.FileCall(clock.time(start), (double) steps * rules.stepMinutes(), baseline, size);
    }

    private List<FlexStudy.Period> timeline() {
        int width = (subject.steps() + MOST_PERIODS - 1) / MOST_PERIODS;
        return IntStream.iterate(0, from -> from < subject.steps(), from -> from + width)
                .mapToObj(from -> new FlexStudy.Period(
                        clock.time(from),
                        mean(from, width, step -> study.load[step]),
                        mean(from, width, subject::capacityIn),
                        mean(from, width, step -> study.power[step])))
                .toList();
    }

    private double mean(int from, int width, IntToDoubleFunction figure) {
        return IntStream.range(from, Math.min(from + width, subject.steps()))
                .mapToDouble(figure)
                .average()
                .orElseThrow();
    }

    private List<FlexStudy.Step> day() {
        TrialOutcome outcome = calls.of(Experiment.EXAMPLE_DAY).get(0);
        int origin = (int) outcome.horizon().start();
        int midnight = (rules.dayOf(outcome.trial().calls().get(0)) - 1) * rules.daySteps();
        return IntStream.range(midnight, midnight + rules.daySteps())
                .mapToObj(step -> new FlexStudy.Step(
                        clock.time(origin + step),
                        study.power[origin + step],
                        outcome.scheduledPower()[step],
                        outcome.trial().calls().stream().anyMatch(call -> call.start() <= step && step < call.end())))
                .toList();
    }
}
