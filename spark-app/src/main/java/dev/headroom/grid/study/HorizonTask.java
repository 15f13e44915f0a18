package dev.headroom.grid.study;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.grid.solver.Effort;
import dev.headroom.grid.solver.Instance;
import dev.headroom.grid.solver.Solution;
import dev.headroom.grid.solver.Solver;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Trials of one horizon, with all that an executor needs to solve them except the horizon's jobs. */
record HorizonTask(Horizon horizon, double[] capacity, int stepMinutes, Effort effort, List<Trial> trials)
        implements Serializable {

    /** Deals the trials like cards, so that every part gets its share of the slow ones. */
    List<HorizonTask> split(int wanted) {
        int parts = Math.min(wanted, trials.size());
        return IntStream.range(0, parts)
                .mapToObj(part -> IntStream.iterate(part, index -> index < trials.size(), index -> index + parts)
                        .mapToObj(trials::get)
                        .toList())
                .map(share -> new HorizonTask(horizon, capacity, stepMinutes, effort, share))
                .toList();
    }

    ArrayList<TrialOutcome> solve(List<PlacedRun> jobs) {
        Map<Trial.Terms, Instance> problems = new HashMap<>();
        ArrayList<TrialOutcome> outcomes = new ArrayList<>();
        for (Trial trial : trials) {
            Instance instance = problems.computeIfAbsent(trial.terms(), terms -> problem(jobs, terms))
                    .withCalls(trial.calls());
            Solution solution = Solver.solveAndRestore(instance, trial.objective(), effort);
            outcomes.add(TrialOutcome.of(horizon, trial, jobs, instance, solution));
        }
        return outcomes;
    }

    private Instance problem(List<PlacedRun> jobs, Trial.Terms terms) {
        try {
            return horizon.instance(jobs, capacity, stepMinutes, terms);
        } catch (InputException e) {
            throw new InputException(
                    Message.of(
                            "cannot solve a horizon: {}; add {flex.merge.enabled}, or lower" + " flex.horizon.days",
                            e.parts()),
                    e);
        }
    }
}
