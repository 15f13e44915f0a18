package dev.headroom.grid.solver;

import static dev.headroom.grid.solver.Referee.TOLERANCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.grid.solver.Instance.Call;
import dev.headroom.grid.solver.Instance.Job;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SolverPropertiesTest {
    /** A longer hunt: {@code -Dheadroom.solver.cases=20000}. */
    private static final int CASES = Integer.getInteger("headroom.solver.cases", 400);

    @ParameterizedTest
    @EnumSource(Objective.class)
    void theOptimumLiesBetweenScheduleAndBound(Objective objective) {
        int positive = 0;
        int missed = 0;
        int unproven = 0;
        for (int seed = 0; seed < CASES; seed++) {
            Instance instance = RandomInstances.tiny(seed);
            double optimum = Referee.optimum(instance, objective);
            Solution fast = Solver.solve(instance, objective, Effort.FAST);
            Solution thorough = Solver.solve(instance, objective, Effort.THOROUGH);
            for (Solution solution : List.of(fast, thorough)) {
                Referee.assertFeasible(instance, objective, solution);
                assertThat(solution.flexibility()).as("seed %d", seed).isLessThanOrEqualTo(optimum + TOLERANCE);
                assertThat(solution.upperBound()).as("seed %d", seed).isGreaterThanOrEqualTo(optimum - TOLERANCE);
            }
            assertThat(thorough.flexibility()).isGreaterThanOrEqualTo(fast.flexibility() - TOLERANCE);
            assertThat(thorough.upperBound()).isLessThanOrEqualTo(fast.upperBound() + TOLERANCE);
            positive += optimum > TOLERANCE ? 1 : 0;
            missed += thorough.flexibility() < optimum - TOLERANCE ? 1 : 0;
            unproven += thorough.upperBound() > 1.01 * optimum + 0.01 ? 1 : 0;
        }
        assertThat(positive).as("cases with anything to shed").isGreaterThan(CASES / 5);
        assertThat(missed).as("optima missed").isLessThanOrEqualTo(CASES / 100);
        assertThat(unproven).as("loose bounds").isLessThanOrEqualTo(CASES / 5);
    }

    /** The solver stops once it has proof, so the late bounds are also tried by themselves. */
    @ParameterizedTest
    @EnumSource(Objective.class)
    void cutsNeverLowerTheBoundPastTheOptimum(Objective objective) {
        int tightened = 0;
        for (int seed = 0; seed < CASES / 2; seed++) {
            Instance instance = RandomInstances.tiny(seed);
            Problem problem = Problem.of(instance, objective);
            FractionalRelaxation relaxation = new FractionalRelaxation(problem, new Prices(problem));
            relaxation.converge(1e-4, 20_000);
            PriceBound bounds = new PriceBound(problem);
            double before = bounds.withFreePauses(relaxation.best());
            relaxation.tighten(0, 30_000);
            assertThat(bounds.withPreemptions(relaxation.best(), Long.MAX_VALUE))
                    .as("seed %d", seed)
                    .isGreaterThanOrEqualTo(Referee.optimum(instance, objective) - TOLERANCE);
            tightened += bounds.withFreePauses(relaxation.best()) < 0.95 * before ? 1 : 0;
        }
        assertThat(tightened).isGreaterThan(CASES / 100);
    }

    @ParameterizedTest
    @EnumSource(Objective.class)
    void largerInstancesGetFeasibleSchedulesThatRepeat(Objective objective) {
        for (int seed = 0; seed < 4; seed++) {
            Instance instance = RandomInstances.medium(seed);
            Solution solution = Solver.solve(instance, objective, Effort.FAST);
            Referee.assertFeasible(instance, objective, solution);
            assertThat(Solver.solve(instance, objective, Effort.FAST))
                    .usingRecursiveComparison()
                    .isEqualTo(solution);
        }
    }

    @Test
    void theFlowAndTheMethodOfMultipliersAgreeOnTheRelaxation() {
        int compared = 0;
        for (int seed = 0; seed < 60; seed++) {
            Problem problem = Problem.of(RandomInstances.medium(seed), Objective.SUM);
            if (problem.powerIsSize && Arrays.stream(problem.groups).allMatch(group -> group.length == 1)) {
                PriceBound bounds = new PriceBound(problem);
                FractionalRelaxation relaxation = new FractionalRelaxation(problem, new Prices(problem));
                relaxation.converge(1e-3, 2_000_000);
                double flow = bounds.withFreePauses(FlowRelaxation.prices(problem));
                assertThat(bounds.withFreePauses(relaxation.best()))
                        .as("seed %d", seed)
                        .isBetween(flow * 0.99 - TOLERANCE, flow * 1.01 + problem.values.unit() + 0.01);
                compared++;
            }
        }
        assertThat(compared).isGreaterThan(10);
    }

    @Test
    void oneJobIsPlannedLegallyAndPricedExactly() {
        int optimal = 0;
        for (int seed = 0; seed < CASES; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            int steps = random.nextInt(2, 12);
            double minutes = RandomInstances.PREEMPTION_MINUTES[seed % RandomInstances.PREEMPTION_MINUTES.length];
            Job job = new Job(0, steps, 0, random.nextInt(1, steps), 1, 1);
            double[] capacity = IntStream.range(0, steps).mapToDouble(step -> 1).toArray();
            Instance instance = new Instance(steps, 15, minutes, capacity, List.<Call>of(), List.of(job));
            Problem problem = Problem.of(instance, Objective.SUM);
            Prices prices = new Prices(problem);
            Arrays.setAll(prices.capacity, step -> random.nextInt(4) * (random.nextInt(4) == 0 ? 1.3 : 1));
            List<int[]> legal = Referee.schedules(instance, job);
            double cheapest = legal.stream()
                    .mapToDouble(run -> IntStream.of(run)
                            .mapToDouble(step -> prices.capacity[step])
                            .sum())
                    .min()
                    .orElseThrow();
            double priced = prices.worth() - new PriceBound(problem).withPreemptions(prices, Long.MAX_VALUE);
            assertThat(priced).as("seed %d", seed).isCloseTo(cheapest, within(TOLERANCE));

            RunPlanner planner = new RunPlanner(problem);
            System.arraycopy(prices.capacity, 0, planner.cost, 0, steps);
            int[] runs = planner.plan(0, 0, random.nextBoolean());
            assertThat(legal)
                    .contains(IntStream.range(0, steps)
                            .filter(step -> RunIntervals.cover(runs, step))
                            .toArray());
            optimal += planner.costOf(runs) < cheapest + TOLERANCE ? 1 : 0;
        }
        assertThat(optimal).isGreaterThan(CASES * 8 / 10);
    }

    @Test
    void aForcedRepairEndsFeasibleWithNoWorkToSpend() {
        int overbooked = 0;
        for (int seed = 0; seed < 50; seed++) {
            Problem problem = Problem.of(RandomInstances.medium(seed), Objective.SUM);
            ScheduleEditor bench = new ScheduleEditor(problem, new SplittableRandom(seed));
            int[][] baseline = bench.schedule.snapshot();
            for (int job = 0; job < problem.jobs; job++) {
                bench.schedule.move(
                        job, new int[] {problem.deadline[job] - problem.duration[job], problem.deadline[job]});
            }
            overbooked += bench.schedule.excess() > 0 ? 1 : 0;
            new Repair(bench, new Prices(problem), 0).force(baseline);
            assertThat(bench.schedule.excess()).isZero();
        }
        assertThat(overbooked).isGreaterThan(25);
    }
}
