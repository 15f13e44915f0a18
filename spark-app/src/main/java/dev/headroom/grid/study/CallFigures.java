package dev.headroom.grid.study;

import dev.headroom.core.Numbers;
import dev.headroom.grid.study.Trial.Experiment;
import dev.headroom.result.FlexMultiCall;
import dev.headroom.result.FlexSingleCall;
import dev.headroom.result.FlexStudy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/** The statistics of one study's solved trials. */
record CallFigures(Study study, List<TrialOutcome> outcomes) {
    List<TrialOutcome> of(Experiment experiment) {
        return outcomes.stream()
                .filter(outcome -> outcome.trial().experiment() == experiment)
                .toList();
    }

    FlexSingleCall singleCall() {
        List<TrialOutcome> singles = of(Experiment.SINGLE_CALL);
        double[] relative = relative(singles);
        StepClock clock = study.subject.clock();
        return new FlexSingleCall(
                singles.size(),
                Numbers.percentile(normalized(singles), 0.5),
                relative.length == 0 ? null : Numbers.percentile(relative, 0.5),
                Numbers.percentile(sorted(singles, TrialOutcome::meanSize), 0.5),
                mean(singles, TrialOutcome::gap),
                queueShare(of(Experiment.SINGLE_CALL_NO_DELAY), singles),
                groups(singles, outcome -> clock.localTime(outcome.callStart(0)).getHour()),
                groups(
                        singles,
                        outcome -> study.rules.dayOf(outcome.trial().calls().get(0))));
    }

    private List<FlexSingleCall.Group> groups(List<TrialOutcome> singles, Function<TrialOutcome, Integer> key) {
        List<FlexSingleCall.Group> groups = new ArrayList<>();
        grouped(singles, key).forEach((at, members) -> {
            double[] relative = relative(members);
            groups.add(new FlexSingleCall.Group(
                    at, members.size(), box(normalized(members)), relative.length == 0 ? null : box(relative)));
        });
        return groups;
    }

    private static FlexSingleCall.Box box(double[] sorted) {
        return new FlexSingleCall.Box(
                sorted[0],
                Numbers.percentile(sorted, 0.25),
                Numbers.percentile(sorted, 0.5),
                Numbers.percentile(sorted, 0.75),
                sorted[sorted.length - 1]);
    }

    List<FlexMultiCall> multiCall() {
        Map<Integer, List<TrialOutcome>> onTime = grouped(of(Experiment.MULTI_CALL_NO_DELAY), TrialOutcome::calls);
        List<FlexMultiCall> figures = new ArrayList<>();
        grouped(of(Experiment.MULTI_CALL), TrialOutcome::calls).forEach((calls, draws) -> {
            List<TrialOutcome> first = draws.stream()
                    .filter(outcome -> outcome.trial().draw() == 0)
                    .toList();
            figures.add(multiCall(draws, queueShare(onTime.getOrDefault(calls, List.of()), first)));
        });
        return figures;
    }

    List<FlexStudy.SweepPoint> sweeps() {
        List<FlexStudy.SweepPoint> points = new ArrayList<>();
        for (FlexStudy.Parameter parameter : FlexStudy.Parameter.values()) {
            grouped(of(CallDraws.sweepOf(parameter)), outcome -> value(parameter, outcome.trial()))
                    .forEach((value, draws) ->
                            points.add(new FlexStudy.SweepPoint(parameter, value, multiCall(draws, null))));
        }
        return points;
    }

    private double value(FlexStudy.Parameter parameter, Trial trial) {
        return switch (parameter) {
            case DELAY -> trial.terms().maxDelay();
            case CALL_LENGTH -> (double) trial.calls().get(0).steps() * study.rules.stepMinutes();
            case PREEMPTION -> trial.terms().preemptionMinutes();
        };
    }

    private FlexMultiCall multiCall(List<TrialOutcome> draws, @Nullable Double queueShare) {
        int calls = draws.get(0).calls();
        double[] relative = relative(draws);
        return new FlexMultiCall(
                calls,
                /* callsPerYear= */ study.rules.callsPerYear(calls),
                /* draws= */ draws.size(),
                /* meanNormalized= */ study.normalized(mean(draws, TrialOutcome::meanSize)),
                /* deviationNormalized= */ deviation(normalized(draws)),
                /* meanRelative= */ Numbers.ratio(Arrays.stream(relative).sum(), relative.length),
                /* deviationRelative= */ deviation(relative),
                /* meanSize= */ mean(draws, TrialOutcome::meanSize),
                /* meanUpperBound= */ mean(draws, outcome -> outcome.upperBound() / calls),
                /* meanGap= */ mean(draws, TrialOutcome::gap),
                queueShare,
                /* cost= */ cost(draws));
    }

    private FlexMultiCall.Cost cost(List<TrialOutcome> draws) {
        SortedMap<Integer, Long> jobsByDelay = new TreeMap<>();
        draws.forEach(draw -> draw.jobsByDelay().forEach((delay, jobs) -> jobsByDelay.merge(delay, jobs, Long::sum)));
        return new FlexMultiCall.Cost(
                mean(draws, draw -> (double) draw.preemptions()),
                mean(draws, TrialOutcome::extraHours),
                mean(draws, draw -> (double) draw.delayedJobs() / Math.max(1, draw.jobs())),
                delayMinutes(jobsByDelay, 0.5),
                delayMinutes(jobsByDelay, 0.95),
                jobsByDelay.isEmpty() ? 0 : (double) jobsByDelay.lastKey() * study.rules.stepMinutes(),
                draws.stream()
                        .mapToDouble(TrialOutcome::largestRelativeDelay)
                        .max()
                        .orElse(0));
    }

    /** The least delay within which this share of the delayed jobs ends. */
    private @Nullable Double delayMinutes(SortedMap<Integer, Long> jobsByDelay, double share) {
        double wanted =
                share * jobsByDelay.values().stream().mapToLong(Long::longValue).sum();
        long seen = 0;
        for (Map.Entry<Integer, Long> entry : jobsByDelay.entrySet()) {
            seen += entry.getValue();
            if (!Numbers.below((double) seen, wanted)) {
                return (double) entry.getKey() * study.rules.stepMinutes();
            }
        }
        return null;
    }

    FlexStudy.@Nullable Firm firm() {
        List<TrialOutcome> draws = of(Experiment.FIRM);
        if (draws.isEmpty()) {
            return null;
        }
        FlexSettings.Firm terms = study.rules.firm();
        double size = metIn(terms.reliability(), sorted(draws, TrialOutcome::flexibility));
        Double kilowatts = study.subject.watts() == null ? null : size;
        return new FlexStudy.Firm(
                terms.calls(),
                study.rules.callsPerYear(terms.calls()),
                draws.size(),
                terms.reliability(),
                size,
                metIn(terms.reliability(), sorted(draws, TrialOutcome::upperBound)),
                study.normalized(size),
                kilowatts,
                terms.price(),
                Numbers.product(kilowatts, terms.price()));
    }

    /** The largest value that at least this share of the values reaches; interpolating would promise too much. */
    static double metIn(double share, double[] sorted) {
        return sorted[sorted.length - (int) Numbers.ceil(share * sorted.length)];
    }

    /** Of the same calls solved twice. The search is not exact, so it can find a little more with no delay. */
    private static @Nullable Double queueShare(List<TrialOutcome> onTime, List<TrialOutcome> delayed) {
        Double share = onTime.isEmpty()
                ? null
                : Numbers.ratio(mean(onTime, TrialOutcome::meanSize), mean(delayed, TrialOutcome::meanSize));
        return share == null ? null : Math.min(1, share);
    }

    private double[] normalized(List<TrialOutcome> draws) {
        return sorted(draws, draw -> study.normalized(draw.meanSize()));
    }

    /** Undefined, and left out, where nothing runs at the calls. */
    private static double[] relative(List<TrialOutcome> draws) {
        return sorted(
                draws.stream().filter(draw -> draw.meanBaseline() > 0).toList(),
                draw -> Math.min(1, draw.meanSize() / draw.meanBaseline()));
    }

    private static double[] sorted(List<TrialOutcome> draws, ToDoubleFunction<TrialOutcome> figure) {
        return draws.stream().mapToDouble(figure).sorted().toArray();
    }

    private static double mean(List<TrialOutcome> draws, ToDoubleFunction<TrialOutcome> figure) {
        return draws.stream().mapToDouble(figure).average().orElseThrow();
    }

    private static @Nullable Double deviation(double[] values) {
        return values.length < 2 ? null : Math.sqrt(StatUtils.variance(values));
    }

    private static <K extends Comparable<K>> SortedMap<K, List<TrialOutcome>> grouped(
            List<TrialOutcome> draws, Function<TrialOutcome, K> key) {
        return draws.stream().collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()));
    }
}
