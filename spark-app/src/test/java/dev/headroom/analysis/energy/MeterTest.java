package dev.headroom.analysis.energy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.core.Settings;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.JobState;
import dev.headroom.model.Measurement;
import dev.headroom.model.Run;
import dev.headroom.result.Assessment;
import dev.headroom.result.Basis;
import dev.headroom.result.EnergyUse;
import dev.headroom.result.InputPath;
import dev.headroom.store.CoveredPeriod;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class MeterTest {
    private static final Instant MIDNIGHT = Instant.parse("2026-03-02T00:00:00Z");
    private static final Measurement HALF = Measurement.reported(InputPath.DCGM, Basis.MEAN, 0.5);

    private static Meter meter(@Nullable Instant to) {
        return new Meter(
                new PowerModel(Settings.defaults()),
                new JobSelection(null, to, null, null, List.of(), List.of(), List.of(), ZoneOffset.UTC),
                1.5);
    }

    private static Run run(int fromMinute, int minutes, double gpus, @Nullable Measurement mean) {
        Instant start = MIDNIGHT.plusSeconds(60L * fromMinute);
        return new Run(
                JobState.COMPLETED,
                start,
                start,
                start.plusSeconds(60L * minutes),
                60.0 * minutes,
                gpus,
                null,
                null,
                null,
                mean,
                null);
    }

    /** On A100s: 60 W idle and 400 W rated. */
    private static Job job(Run... runs) {
        return new Job(
                "c",
                "1",
                0,
                null,
                null,
                null,
                null,
                null,
                null,
                "a100",
                List.of(),
                JobState.COMPLETED,
                true,
                runs.length,
                null,
                null,
                null,
                null,
                0,
                null,
                0,
                0,
                null,
                null,
                List.of(runs));
    }

    @Test
    void readingsGiveEnergyAndThePowerTrappedAtTheMeanAndThePeak() {
        assertThat(meter(null).of(job(run(0, 120, 4, HALF.withWatts(1000.0, 1400.0)))))
                .isEqualTo(new EnergyUse(
                        "1",
                        1,
                        8,
                        8,
                        0,
                        0,
                        EnergyUse.Origin.MEASURED,
                        2.0,
                        3.0,
                        0.24,
                        null,
                        1600.0,
                        1000.0,
                        600.0,
                        200.0));
    }

    @Test
    void aModelledFigureSaysSoAndHasNoPeak() {
        EnergyUse use = meter(null).of(job(run(0, 120, 4, HALF)));
        assertThat(use.origin()).isEqualTo(EnergyUse.Origin.MODELLED);
        assertThat(use.kwh()).isCloseTo(8 * 0.230, within(1e-12));
        assertThat(use.trappedPeakWatts()).isNull();
        assertThat(meter(null)
                        .of(job(run(0, 60, 1, HALF), run(60, 60, 1, HALF.withWatts(100.0, null))))
                        .origin())
                .isEqualTo(EnergyUse.Origin.PARTLY_MODELLED);
    }

    @Test
    void unknownIsNotZero() {
        assertThat(meter(null).of(job(run(0, 120, 4, null))))
                .isEqualTo(new EnergyUse("1", 1, 8, 0, 0, 0, null, null, null, null, null, 1600.0, null, null, null));
    }

    @Test
    void energyIsClippedToTheWindow() {
        assertThat(meter(MIDNIGHT.plusSeconds(1800))
                        .of(job(run(0, 120, 4, HALF.withWatts(1000.0, null))))
                        .kwh())
                .isEqualTo(0.5);
    }

    private static Timeline timeline(int minutes, Run... runs) {
        CoveredPeriod.Finder finder = new CoveredPeriod.Finder(meter(null).selection());
        finder.add(job(run(0, minutes, 1, null)));
        CoveredPeriod period = finder.period(cluster -> List.of());
        Timeline whole = new Timeline(meter(null), Basis.MEAN, period);
        for (Run run : runs) {
            Timeline part = new Timeline(meter(null), Basis.MEAN, period);
            part.add(job(run));
            whole.merge(part);
        }
        return whole;
    }

    @Test
    void aCapFreesWhatLiesAboveItsPercentile() {
        Assessment.PowerCap cap = timeline(
                        600, run(0, 600, 4, HALF.withWatts(1000.0, null)), run(60, 30, 8, HALF.withWatts(3000.0, null)))
                .cap(0.9);
        assertThat(cap)
                .usingRecursiveComparison()
                .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-9, Double.class)
                .isEqualTo(new Assessment.PowerCap(0.9, 5, 4.8, 4, 1.15, 1, 3, 3.8, 1.5));
    }

    @Test
    void theTimelineHoldsEveryHourAndLeavesUnmeasuredUseUnknown() {
        List<Assessment.Interval> intervals =
                timeline(13, run(1, 2, 10, HALF), run(7, 6, 5, null)).intervals(time -> Optional.empty());
        assertThat(intervals).extracting(Assessment.Interval::gpusAllocated).containsExactly(4.0, 3.0, 5.0);
        assertThat(intervals).extracting(Assessment.Interval::gpusUsed).containsExactly(2.0, null, null);
        assertThat(intervals.get(1).drawnKw()).isNull();
    }
}
