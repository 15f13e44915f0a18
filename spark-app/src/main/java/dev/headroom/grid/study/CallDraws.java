package dev.headroom.grid.study;

import dev.headroom.grid.solver.Instance.Call;
import dev.headroom.grid.solver.Objective;
import dev.headroom.grid.study.Trial.Experiment;
import dev.headroom.grid.study.Trial.Terms;
import dev.headroom.result.FlexStudy.Parameter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Draws one horizon's calls. A draw depends on the seed, the horizon's date and its own number alone, so neither
 * the executors nor the other parts of the study can change it.
 */
final class CallDraws {
    private final FlexSettings rules;
    private final Terms terms;
    private final long startSeconds;
    private final int callSteps;
    private final List<Trial> trials = new ArrayList<>();

    private CallDraws(FlexSettings rules, StudySubject subject, Horizon horizon) {
        this.rules = rules;
        terms = terms(rules, subject);
        startSeconds = subject.clock().time(horizon.start()).getEpochSecond();
        callSteps = rules.calls().minutes() / rules.stepMinutes();
    }

    static Terms terms(FlexSettings rules, StudySubject subject) {
        return new Terms(rules.workload().maxDelay(), rules.workload().preemptionMinutes(subject.key()));
    }

    /** The longest solves come first. */
    static List<Trial> of(
            FlexSettings rules, StudySubject subject, Horizon horizon, int firmDraws, boolean exampleDay) {
        CallDraws drawn = new CallDraws(rules, subject, horizon);
        drawn.multiCalls();
        drawn.sweeps();
        drawn.firm(firmDraws);
        if (exampleDay) {
            drawn.exampleDay();
        }
        drawn.singleCalls();
        return drawn.trials;
    }

    private void singleCalls() {
        int count = rules.calls().single();
        Random random = random(Experiment.SINGLE_CALL, 1, 0);
        // Dealing the days like cards gives each of them as many calls, which steadies the figures by day.
        List<Integer> days = new ArrayList<>();
        while (days.size() < count) {
            days.addAll(shuffled(rules.horizons().days(), random));
        }
        List<Trial> singles = new ArrayList<>();
        for (int draw = 0; draw < count; draw++) {
            int start = days.get(draw) * rules.daySteps() + draw * rules.daySteps() / count;
            if (start + callSteps > rules.horizonSteps()) {
                start = start >= rules.daySteps() ? start - rules.daySteps() : rules.horizonSteps() - callSteps;
            }
            List<Call> call = List.of(new Call(start, callSteps));
            singles.add(new Trial(Experiment.SINGLE_CALL, draw, terms, Objective.SUM, call));
        }
        trials.addAll(singles);
        singles.forEach(trial -> againWithoutDelay(trial, Experiment.SINGLE_CALL_NO_DELAY));
    }

    private void multiCalls() {
        List<Trial> firstDraws = new ArrayList<>();
        for (int count : rules.calls().counts()) {
            for (int draw = 0; draw < rules.calls().draws() && fit(count); draw++) {
                List<Call> calls = calls(Experiment.MULTI_CALL, count, callSteps, draw);
                Trial trial = new Trial(Experiment.MULTI_CALL, draw, terms, Objective.SUM, calls);
                trials.add(trial);
                if (draw == 0) {
                    firstDraws.add(trial);
                }
            }
        }
        firstDraws.forEach(trial -> againWithoutDelay(trial, Experiment.MULTI_CALL_NO_DELAY));
    }

    private void againWithoutDelay(Trial trial, Experiment experiment) {
        if (rules.queueEffect()) {
            Terms onTime = new Terms(0, terms.preemptionMinutes());
            trials.add(new Trial(experiment, trial.draw(), onTime, trial.objective(), trial.calls()));
        }
    }

    private void firm(int draws) {
        int count = rules.firm().calls();
        for (int draw = 0; draw < draws && fit(count); draw++) {
            trials.add(new Trial(
                    Experiment.FIRM, draw, terms, Objective.FIRM, calls(Experiment.FIRM, count, callSteps, draw)));
        }
    }

    private void exampleDay() {
        int count = Math.min(rules.calls().exampleDay(), rules.daySteps() / callSteps);
        int midnight = (rules.horizons().days() - 1) / 2 * rules.daySteps();
        List<Call> calls =
                scatter(count, callSteps, rules.daySteps(), random(Experiment.EXAMPLE_DAY, count, 0)).stream()
                        .map(call -> new Call(midnight + call.start(), call.steps()))
                        .toList();
        trials.add(new Trial(Experiment.EXAMPLE_DAY, 0, terms, Objective.SUM, calls));
    }

    private void sweeps() {
        int count = rules.sweeps().calls();
        rules.sweeps().values().forEach((parameter, values) -> {
            for (double value : values) {
                double minutes = rules.callMinutesAt(parameter, value);
                Terms changed = new Terms(
                        parameter == Parameter.DELAY ? value : terms.maxDelay(),
                        parameter == Parameter.PREEMPTION ? value : terms.preemptionMinutes());
                for (int draw = 0; draw < rules.sweeps().draws() && rules.fit(count, minutes); draw++) {
                    // Every point meets the same calls, so that only the parameter differs.
                    List<Call> calls = calls(Experiment.MULTI_CALL, count, (int) minutes / rules.stepMinutes(), draw);
                    trials.add(new Trial(sweepOf(parameter), draw, changed, Objective.SUM, calls));
                }
            }
        });
    }

    static Experiment sweepOf(Parameter parameter) {
        return switch (parameter) {
            case DELAY -> Experiment.DELAY_SWEEP;
            case CALL_LENGTH -> Experiment.CALL_LENGTH_SWEEP;
            case PREEMPTION -> Experiment.PREEMPTION_SWEEP;
        };
    }

    private boolean fit(int count) {
        return rules.fit(count, rules.calls().minutes());
    }

    private List<Call> calls(Experiment experiment, int count, int steps, int draw) {
        return scatter(count, steps, rules.horizonSteps(), random(experiment, count, draw));
    }

    /** Calls that do not overlap, with every such arrangement equally likely. */
    static List<Call> scatter(int count, int steps, int within, Random random) {
        List<Integer> places = shuffled(within - count * (steps - 1), random).stream()
                .limit(count)
                .sorted()
                .toList();
        return IntStream.range(0, count)
                .mapToObj(index -> new Call(places.get(index) + index * (steps - 1), steps))
                .toList();
    }

    private static List<Integer> shuffled(int count, Random random) {
        List<Integer> numbers = IntStream.range(0, count).boxed().collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(numbers, random);
        return numbers;
    }

    private Random random(Experiment experiment, int count, int draw) {
        long seed = rules.workload().seed();
        for (long part : new long[] {startSeconds, experiment.name().hashCode(), count, draw}) {
            seed = new SplittableRandom(seed).nextLong() + part;
        }
        return new Random(new SplittableRandom(seed).nextLong());
    }
}
