package dev.headroom.grid.study;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Settings;
import dev.headroom.fleet.StepCurve;
import dev.headroom.grid.solver.Instance.Call;
import dev.headroom.grid.study.Trial.Experiment;
import dev.headroom.grid.workload.ClusterWorkload;
import dev.headroom.grid.workload.WorkloadPools;
import dev.headroom.model.Span;
import dev.headroom.result.FlexStudy;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CallDrawsTest {
    private static final StudySubject SUBJECT = new StudySubject(
            0,
            new ClusterWorkload(
                    new ClusterWorkload.Key("c", true),
                    FlexStudy.Unit.GPUS,
                    0,
                    0,
                    false,
                    new Span(0, 1),
                    List.of(),
                    null),
            new WorkloadPools(List.of(), StepCurve.constant(8), null, true, List.of()),
            FlexStudy.Baseline.FIFO,
            StepClock.from(LocalDate.EPOCH, 15, ZoneOffset.UTC),
            5000,
            LocalDate.EPOCH);

    private static List<List<Call>> calls(Settings settings, long start, Experiment experiment) {
        return CallDraws.of(FlexSettings.of(settings), SUBJECT, new Horizon(0, start, 960, 0), 2, true).stream()
                .filter(trial -> trial.experiment() == experiment)
                .map(Trial::calls)
                .toList();
    }

    @Test
    void thereIsOneSingleCallForEachTimeOfDayAndTheDaysShareThem() {
        List<Integer> starts = calls(Settings.defaults(), 0, Experiment.SINGLE_CALL).stream()
                .map(calls -> calls.get(0).start())
                .toList();
        assertThat(starts.stream().map(start -> start % 96))
                .containsExactlyElementsOf(IntStream.range(0, 96).boxed().toList());
        assertThat(starts.stream()
                        .collect(Collectors.groupingBy(start -> start / 96, Collectors.counting()))
                        .values())
                .hasSize(10)
                .containsOnly(9L, 10L);
    }

    @Test
    void longCallsStayInTheHorizonAndThoseThatCannotFitAreLeftOut() {
        Settings settings = Settings.defaults().with("flex.calls.minutes", 240);
        assertThat(calls(settings, 0, Experiment.SINGLE_CALL))
                .allMatch(calls -> calls.get(0).end() <= 960);
        assertThat(calls(settings, 0, Experiment.MULTI_CALL).stream().map(List::size))
                .containsOnly(10, 20, 40);
    }

    @Test
    void drawsDependOnTheSeedAndTheHorizonAlone() {
        Settings settings = Settings.defaults().with("flex.calls.counts", "40");
        List<List<Call>> drawn = calls(settings, 0, Experiment.MULTI_CALL);
        assertThat(drawn).hasSize(3).doesNotHaveDuplicates();
        assertThat(calls(Settings.defaults().withPreset("paper"), 0, Experiment.MULTI_CALL))
                .containsAll(drawn);
        assertThat(calls(settings, 480, Experiment.MULTI_CALL)).doesNotContainAnyElementsOf(drawn);
        assertThat(calls(settings.with("flex.seed", 2), 0, Experiment.MULTI_CALL))
                .doesNotContainAnyElementsOf(drawn);
    }

    @Test
    void scatteringReachesEveryArrangementWithoutOverlap() {
        Random random = new Random(1);
        Set<List<Integer>> seen = new HashSet<>();
        for (int draw = 0; draw < 100; draw++) {
            seen.add(
                    CallDraws.scatter(2, 2, 5, random).stream().map(Call::start).toList());
        }
        assertThat(seen).containsExactlyInAnyOrder(List.of(0, 2), List.of(0, 3), List.of(1, 3));
    }

    @Test
    void theFirmSizeIsOneThatEnoughDrawsReach() {
        assertThat(CallFigures.metIn(0.95, oneTo(19))).isEqualTo(1);
        assertThat(CallFigures.metIn(0.95, oneTo(20))).isEqualTo(2);
        assertThat(CallFigures.metIn(0.95, oneTo(100))).isEqualTo(6);
        assertThat(CallFigures.metIn(1, oneTo(100))).isEqualTo(1);
    }

    private static double[] oneTo(int last) {
        return IntStream.rangeClosed(1, last).asDoubleStream().toArray();
    }
}
