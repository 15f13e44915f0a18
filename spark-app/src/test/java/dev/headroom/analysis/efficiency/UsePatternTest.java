package dev.headroom.analysis.efficiency;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Settings;
import dev.headroom.result.Basis;
import dev.headroom.result.JobScore;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsePatternTest {
    private static final AceSettings RULES = AceSettings.of(Settings.defaults());

    @ParameterizedTest
    @CsvSource({
        "4, 0, 4, 10, NEVER_USED",
        "4, 0, 4, 6, NEVER_USED",
        "1, 0.005, 1, 10, NEVER_USED",
        "4, 0.01, , , NEVER_USED",
        "1, 0.008, 1, 9.8, ABANDONED",
        "2, 0.18, 0, 8, ABANDONED",
        "1, 0.54, 0, 4, ABANDONED",
        "4, 0.025, 3, 9, ABANDONED",
        "4, 0.24, 3, 0.1, SOME_GPUS_UNUSED",
        "32, 0.03, 31, 0, SOME_GPUS_UNUSED",
        "4, 0.5, 2, 0, SOME_GPUS_UNUSED",
        "4, 0.2, 0, 3, UNDERFED",
        "4, 0.2, , , UNDERFED",
        "4, 0.9, 0, 0.9, ",
        "4, , , , "
    })
    void ofATenHourJob(int gpus, Double used, Integer idleGpus, Double idleHours, UsePattern expected) {
        JobScore job = new JobScore(
                1,
                "c",
                "1",
                null,
                null,
                null,
                null,
                null,
                null,
                "completed",
                true,
                null,
                null,
                null,
                36_000,
                null,
                gpus,
                null,
                used,
                Basis.MEAN,
                null,
                10.0 * gpus,
                10.0 * gpus,
                null,
                null,
                used != null && used < RULES.threshold(),
                used != null && used < RULES.nearZeroThreshold(),
                false,
                null,
                idleGpus == null ? null : gpus,
                idleGpus,
                idleHours == null ? null : 3600 * idleHours,
                1.0,
                null,
                null,
                null,
                null,
                null,
                null);

        assertThat(UsePattern.of(job, RULES).orElse(null)).isEqualTo(expected);
    }
}
