package dev.headroom.analysis.efficiency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.model.Attempt;
import dev.headroom.model.AttemptBuilder;
import dev.headroom.model.JobState;
import dev.headroom.model.Measurement;
import dev.headroom.report.AceSummary;
import dev.headroom.result.AceResult;
import dev.headroom.result.Advice;
import dev.headroom.result.Basis;
import dev.headroom.result.GroupFigures;
import dev.headroom.result.InputPath;
import dev.headroom.result.JobScore;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AceTest extends ScoringTest {
    private static final Instant MARCH = Instant.parse("2026-03-01T00:00:00Z");

    @Test
    void thePublishedExample() {
        AceResult result = result(
                job(8, 7.2, 600).user("a"),
                job(4, 0.8, 30).user("b"),
                job(8, 6.4, 480).user("b"));

        assertThat(result.gpuEfficiencyScore()).isCloseTo(1.9 / 3, within(1e-12));
        assertThat(result.gpuEfficiencyRate()).isCloseTo(123.6 / 146, within(1e-12));
        assertThat(result.scoreBand()).isEqualTo(AceResult.Band.CAPABLE);
        assertThat(result.overRequestRatio()).isCloseTo(20 / 14.4, within(1e-12));
        assertThat(result.computeHoursPerJob()).isCloseTo(146 / 3.0, within(1e-12));
        assertThat(result.jobsFlaggedForRightsizing()).isEqualTo(1);
        assertThat(result.topWasters().get("user"))
                .extracting(GroupFigures::name)
                .containsExactly("b");
        assertThat(AceSummary.of(result)).contains("used 0.80 of 4: request 1 to save up to 1.5 GPU-hours");
        assertThat(result.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "0.85, FRONTIER",
        "0.8499, OPTIMIZED",
        "0.7, OPTIMIZED",
        "0.6, CAPABLE",
        "0.45, DEVELOPING",
        "0.4499, BASELINE"
    })
    void aBandStartsAtItsEdge(double utilization, AceResult.Band band) {
        assertThat(result(job(3, 3 * utilization, 60)).scoreBand()).isEqualTo(band);
    }

    @Test
    void aValueOnAThresholdIsNotBelowIt() {
        AceResult result = result(job(3, 1.2, 5), job(3, 0.15, 60), job(1, 0.04, 4.9), job(8, 2, 120));

        assertThat(result.flaggedJobsCount()).isEqualTo(3);
        assertThat(result.nearZeroJobsPct()).isEqualTo(0.25);
        assertThat(result.shortJobsPct()).isEqualTo(0.25);
        assertThat(result.jobsFlaggedForRightsizing()).isEqualTo(2);
    }

    @Test
    void unknownIsNeverZero() {
        AceResult result = result(job(4, 60).state(JobState.UNKNOWN), job(0, 60));

        assertThat(result.jobsSubmitted()).isEqualTo(1);
        assertThat(result.jobsUnmeasured()).isEqualTo(1);
        assertThat(result.gpuHoursAllocated()).isEqualTo(4);
        assertThat(Arrays.<Object>asList(
                        result.gpuEfficiencyScore(),
                        result.flaggedJobsPct(),
                        result.jobFailureRate(),
                        result.utilizationBasis(),
                        result.waste().idleJobs().gpuHours()))
                .containsOnlyNulls();
    }

    @Test
    void outcomesAreOfSubmittedJobsAndLimitsOfCompletedOnes() {
        AceResult result = result(
                job(1, 4).state(JobState.OUT_OF_MEMORY),
                job(1, 5).state(JobState.FAILED),
                job(1, 9).state(JobState.NODE_FAIL),
                job(1, 0).state(JobState.PREEMPTED),
                job(1, 60).state(JobState.TIMEOUT).limitSeconds(3600.0),
                job(2, 30).limitSeconds(3600.0),
                job(2, 15).limitSeconds(3600.0),
                job(1, 1));

        assertThat(List.of(
                        result.jobFailureRate(),
                        result.earlyFailRate(),
                        result.nodeFailRate(),
                        result.jobCancelRate(),
                        result.jobTimeoutRate()))
                .containsExactly(0.25, 0.125, 0.125, 0.125, 0.125);
        assertThat(result.walltimeEfficiencyRate()).isEqualTo(0.375);
        assertThat(result.walltimeOverrequestPct()).isEqualTo(0.5);
        assertThat(result.waste().paddedLimits()).isEqualTo(new AceResult.Pattern(1, 1.5));
    }

    @Test
    void aFailureOfUnknownLengthIsNotAnEarlyOne() {
        AceResult result = result(
                job(1, 0).state(JobState.FAILED).startTime(MARCH).endTime(MARCH),
                job(1, 0).state(JobState.FAILED).startTime(MARCH).runSeconds(null));

        assertThat(result.earlyFailRate()).isEqualTo(0.5);
    }

    @Test
    void peaksLeadOnlyPastTwiceTheHoursAndAreNeverBlended() {
        AceResult even = result(job(1, 0.2, 60), job(1, 120).measurement(peak(0.9)));
        AceResult beyond = result(job(1, 0.2, 60), job(1, 121).measurement(peak(0.9)));

        assertThat(even.gpuEfficiencyScore()).isCloseTo(0.2, within(1e-12));
        assertThat(even.jobsUnmeasured()).isEqualTo(1);
        assertThat(even.otherBases()).extracting(AceResult.BasisSummary::basis).containsExactly(Basis.PEAK);
        assertThat(beyond.gpuEfficiencyScore()).isCloseTo(0.9, within(1e-12));
        assertThat(AceSummary.of(beyond)).contains("at most 0.900");
    }

    @Test
    void anAssumptionIsWarnedOfAndNeverJoinsMeasurements() {
        Settings assuming = Settings.defaults().with("ace.assume-util", 0.3);
        AceResult alone = ace(assuming, job(2, 60)).result();
        AceResult beside = ace(assuming, job(2, 60), job(1, 1, 1)).result();

        assertThat(alone.utilizationBasis()).isEqualTo(Basis.ASSUMED);
        assertThat(alone.gpuHoursUsed()).isCloseTo(0.6, within(1e-12));
        assertThat(alone.measurementCoverage()).isZero();
        assertThat(alone.warnings()).anyMatch(warning -> warning.contains("assumed, not measured"));
        assertThat(beside.gpuEfficiencyScore()).isEqualTo(1);
        assertThat(beside.otherBases())
                .extracting(AceResult.BasisSummary::basis)
                .containsExactly(Basis.ASSUMED);
    }

    @Test
    void useAboveTheRequestIsCappedAndCounted() {
        AceResult result = result(job(2, 3, 60));

        assertThat(result.gpuEfficiencyScore()).isEqualTo(1);
        assertThat(result.attemptsCapped()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "0.30, , , false, UPPER_BOUND, 3",
        "0.30, , , true, UPPER_BOUND, 4",
        "0.30, , 4, false, FIRM, 4",
        "0.125, 0.13, 7, false, FIRM, 1",
        "0.25, 0.22, 6, false, FIRM, 2",
        "0.10, 0.45, 4, false, FIRM, 4",
        "0.70, , 2, false, FIRM, 6",
        "0.125, 0.5, 7, false, WITHHELD_MEMORY_WOULD_NOT_FIT, ",
        "0.30, , 5, false, FIRM, 3",
        "0.30, 0.375, , false, UPPER_BOUND, 3",
        "0.30, 0.4, , false, WITHHELD_MEMORY_WOULD_NOT_FIT, ",
        "0.30, 0.81, , false, WITHHELD_MEMORY_HIGH, ",
        "0.40, , , false, , "
    })
    void adviceOnEightGpus(
            double utilization, Double memory, Integer idle, boolean powerOfTwo, Advice advice, Integer gpus) {
        Measurement use = mean(utilization).withMemoryShare(memory);
        JobScore score = score(
                Settings.defaults().with("ace.rightsizing.power-of-two", powerOfTwo),
                job(8, 60).measurement(idle == null ? use : use.withGpus(8, idle)));

        assertThat(score.advice()).isEqualTo(advice);
        assertThat(score.advisedGpus()).isEqualTo(gpus);
    }

    @Test
    void overlappingRetriesDoNotMakeAJobLargerButTasksDo() {
        IntFunction<AttemptBuilder> part = minute -> Attempt.of("c", "j", "at" + minute)
                .gpus(1)
                .startTime(MARCH.plusSeconds(60L * minute))
                .runSeconds(3600.0)
                .measurement(mean(0.1));

        assertThat(result(part.apply(0), part.apply(50)).jobsFlaggedForRightsizing())
                .isZero();
        assertThat(result(part.apply(0).task(), part.apply(1).task()).jobsFlaggedForRightsizing())
                .isEqualTo(1);
    }

    @Test
    void ofTwoRecordsOfOneStateTheFullerStaysWithBothMeasurements() {
        Supplier<AttemptBuilder> same =
                () -> Attempt.of("c", "j", "1").gpus(1).runSeconds(60.0).state(JobState.COMPLETED);
        Ace ace = ace(
                Settings.defaults(),
                same.get().measurement(mean(0.2)),
                same.get().user("u").measurement(peak(0.9)));

        assertThat(ace.scores().collect())
                .singleElement()
                .extracting(JobScore::user, JobScore::basis)
                .containsExactly("u", Basis.MEAN);
    }

    @Test
    void aJobWithOnlyAnEndIsCountedBackFromIt() {
        Settings march = Settings.defaults().with("select.from", "2026-03");

        assertThat(ace(march, job(2, 1, 600).endTime(MARCH.plusSeconds(4 * 3600)))
                        .result()
                        .gpuHoursAllocated())
                .isEqualTo(8);
    }

    @Test
    void aFewSamplesProveNoGpuIdle() {
        Measurement sparse = new Measurement(
                InputPath.DCGM, Basis.MEAN, 0.1, false, true, null, 8, 7, null, null, null, 0.3, null, null);

        assertThat(score(Settings.defaults(), job(8, 60).measurement(sparse)).advice())
                .isEqualTo(Advice.UPPER_BOUND);
    }

    @Test
    void aNameThatUsuallyRunsWellGetsNoSmallerRequest() {
        Ace ace = ace(
                Settings.defaults(),
                job(8, 1, 60).jobName("good"),
                job(8, 7, 60).jobName("good"),
                job(8, 1, 60).jobName("bad"),
                job(8, 2, 60).jobName("bad"),
                job(8, 1, 60).jobName("once"));

        assertThat(ace.find("job0").get(0).score().advice()).isEqualTo(Advice.WITHHELD_USUALLY_RUNS_WELL);
        assertThat(ace.result())
                .extracting(
                        AceResult::jobGroupsTotal,
                        AceResult::chronicUnderutilGroups,
                        AceResult::jobsFlaggedForRightsizing)
                .containsExactly(2L, 1L, 3L);
    }

    @Test
    void aWindowClipsHoursAndCountsAJobWhereItEnds() {
        AttemptBuilder spanning = job(2, 1, 600).startTime(MARCH.minusSeconds(4 * 3600));
        AceResult february = ace(Settings.defaults().with("select.to", "2026-03-01"), spanning)
                .result();
        AceResult march = ace(
                        Settings.defaults()
                                .with("select.from", "2026-03-01T01:00")
                                .with("input.zone", "Europe/Berlin"),
                        spanning)
                .result();

        assertThat(february)
                .extracting(AceResult::jobsSubmitted, AceResult::gpuHoursAllocated, AceResult::gpuHoursUsed)
                .containsExactly(0L, 8.0, 4.0);
        assertThat(march)
                .extracting(AceResult::jobsAnalyzed, AceResult::gpuHoursAllocated, AceResult::gpuHoursUsed)
                .containsExactly(1L, 12.0, 6.0);
        assertThat(result(spanning).breakdowns().get("month"))
                .extracting(GroupFigures::gpuHoursAllocated)
                .containsExactly(8.0, 12.0);
    }

    @Test
    void theLaterPresetFollowsTheWorkload() {
        Settings later = Settings.defaults().withPreset("ptl-0.3");

        assertThat(score(later, job(1, 0.45, 2)))
                .extracting(JobScore::flagged, JobScore::shortJob)
                .containsExactly(true, false);
        assertThat(score(later.with("ace.workload", "batch-inference"), job(1, 0.35, 2))
                        .flagged())
                .isFalse();
    }

    @Test
    void aFilterThatMatchesNothingIsRefused() {
        assertThatThrownBy(() -> ace(Settings.defaults().with("select.cluster", "d"), job(1, 1)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("clusters [c]");
        assertThatThrownBy(() -> ace(Settings.defaults().with("select.from", "2026-01"), job(1, 1)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("need times");
    }
}
