package dev.headroom.analysis.efficiency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.core.Settings;
import dev.headroom.model.Idleness;
import dev.headroom.model.Measurement;
import dev.headroom.report.AceSummary;
import dev.headroom.result.AceResult;
import dev.headroom.result.Advice;
import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import dev.headroom.result.JobScore;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Advice is no surer than the samples behind it. */
class WeakEvidenceTest extends ScoringTest {
    private static Measurement sampled(double utilization, int idle, double coverage, int inferred, int video) {
        Idleness idleness = new Idleness(0, 0, 0, List.of(), inferred, video);
        return new Measurement(
                InputPath.DCGM,
                Basis.MEAN,
                utilization,
                false,
                true,
                null,
                8,
                idle,
                null,
                null,
                null,
                coverage,
                idleness,
                null);
    }

    @Test
    void aGpuThatWasOnlyInferredIsNoFirmSaving() {
        assertThat(score(Settings.defaults(), job(8, 60).measurement(sampled(0.4, 4, 1, 0, 0))))
                .extracting(JobScore::advice, JobScore::firmSavingGpuHours)
                .containsExactly(Advice.FIRM, 4.0);
        assertThat(score(Settings.defaults(), job(8, 60).measurement(sampled(0.4, 4, 1, 3, 0))))
                .extracting(JobScore::advice, JobScore::firmSavingGpuHours, JobScore::savingGpuHours)
                .containsExactly(Advice.UPPER_BOUND, 1.0, 4.0);
    }

    @Test
    void aJobThatEncodesVideoKeepsItsScoreAndItsGpus() {
        JobScore score = score(Settings.defaults(), job(8, 60).measurement(sampled(0.01, 0, 1, 0, 8)));

        assertThat(score)
                .extracting(JobScore::utilization, JobScore::flagged, JobScore::nearZero, JobScore::advice)
                .containsExactly(0.01, true, false, null);
        assertThat(score.pattern()).isNull();
    }

    @Test
    void aJobWithFewSamplesIsScoredButNeitherNamedNorAdvised() {
        Ace ace = ace(
                Settings.defaults(),
                job(8, 6000).user("glimpsed").measurement(sampled(0, 8, 0.001, 0, 0)),
                job(8, 60).user("both").measurement(sampled(0.5, 0, 1, 0, 0)),
                job(8, 600).user("both").measurement(sampled(0.1, 0, 0.001, 0, 0)));
        AceResult result = ace.result();
        JobScore glimpsed = ace.find("job0").get(0).score();

        assertThat(result.gpuEfficiencyScore()).isCloseTo(0.2, within(1e-9));
        assertThat(result.topWasters().get("user"))
                .extracting(group -> group.name() + " " + group.gpuHoursWasted())
                .containsExactly("both 4.0");
        assertThat(result.breakdowns().get("user"))
                .extracting(group -> group.name() + " " + group.gpuHoursAllocated())
                .containsExactly("glimpsed 800.0", "both 88.0");
        assertThat(result.topRightsizing()).isEmpty();
        assertThat(glimpsed.advice()).isEqualTo(Advice.WITHHELD_FEW_SAMPLES);
        assertThat(glimpsed.remedy()).isNull();
        assertThat(AceSummary.of(result).lines().findFirst().orElseThrow())
                .contains("0.200", "of the expected samples");
    }
}
