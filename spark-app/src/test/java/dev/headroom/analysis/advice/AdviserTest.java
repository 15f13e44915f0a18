package dev.headroom.analysis.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.analysis.efficiency.AceSettings;
import dev.headroom.analysis.efficiency.Scorer;
import dev.headroom.core.Settings;
import dev.headroom.model.Idleness;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.JobState;
import dev.headroom.model.Measurement;
import dev.headroom.model.NameStem;
import dev.headroom.model.Run;
import dev.headroom.result.Action;
import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import dev.headroom.result.JobScore;
import dev.headroom.result.UsePattern;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdviserTest {
    private static final Scorer SCORER = new Scorer(
            AceSettings.of(Settings.defaults()),
            JobSelection.of(Settings.defaults(), ZoneOffset.UTC),
            Basis.MEAN,
            Set.of());

    /** A run of ten hours with one idle stretch, which comes first or last. */
    private static Run run(int gpus, double used, Integer idleGpus, Double idleHours, boolean idleFirst) {
        Double idle = idleHours == null ? null : 3600 * idleHours;
        Measurement use = new Measurement(
                InputPath.DCGM,
                Basis.MEAN,
                used,
                false,
                true,
                null,
                idleGpus == null ? null : gpus,
                idleGpus,
                idle,
                null,
                null,
                1.0,
                idle == null ? null : new Idleness(idleFirst ? idle : 0, 0, idleFirst ? 0 : idle, List.of(), 0, 0),
                null);
        return new Run(JobState.COMPLETED, null, null, null, 36_000, gpus, null, null, null, use, null);
    }

    @ParameterizedTest
    @CsvSource({
        "4, 0, 4, 10, true, NEVER_USED, RELEASE_IDLE, 0, 40, 40",
        "1, 0.005, 1, 10, true, NEVER_USED, RELEASE_IDLE, 0, 10, 10",
        "4, 0.01, , , false, NEVER_USED, RELEASE_IDLE, 0, 40, 0",
        "1, 0.008, 1, 9.8, false, ABANDONED, RELEASE_IDLE, , 9.8, 0",
        "2, 0.18, 0, 8, false, ABANDONED, RELEASE_IDLE, , 16, 0",
        "1, 0.54, 0, 4, false, ABANDONED, RELEASE_IDLE, , 4, 0",
        "4, 0.36, 0, 4, true, STAGE_FIRST, STAGE_FIRST, , 16, 0",
        "4, 0.025, 3, 9, false, SOME_GPUS_UNUSED, FEWER_GPUS, 1, 30, 30",
        "4, 0.24, 3, 0.1, false, SOME_GPUS_UNUSED, FEWER_GPUS, 1, 30, 30",
        "32, 0.03, 31, 0, false, SOME_GPUS_UNUSED, FEWER_GPUS, 1, 310, 310",
        "4, 0.5, 2, 0, false, SOME_GPUS_UNUSED, FEWER_GPUS, 2, 20, 20",
        "4, 0.3, 0, 3, false, UNDERFED, FEED_GPUS, 2, 25, 0",
        "4, 0.3, , , false, UNDERFED, FEWER_GPUS, 2, 20, 0",
        "4, 0.6, 0, 0, false, , FEED_GPUS, , 10, 0",
        "4, 0.9, 0, 0.9, false, , , , , "
    })
    void ofATenHourJob(
            int gpus,
            double used,
            Integer idleGpus,
            Double idleHours,
            boolean idleFirst,
            UsePattern pattern,
            Action.Kind remedy,
            Integer advised,
            Double saving,
            Double firm) {
        JobScore job = SCORER.score(new Job(
                "c",
                "1",
                0,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                List.of(),
                JobState.COMPLETED,
                true,
                1,
                null,
                null,
                null,
                null,
                36_000,
                null,
                gpus,
                10.0 * gpus,
                used,
                Basis.MEAN,
                List.of(run(gpus, used, idleGpus, idleHours, idleFirst))));

        assertThat(job)
                .extracting(
                        JobScore::pattern,
                        JobScore::remedy,
                        JobScore::advisedGpus,
                        JobScore::savingGpuHours,
                        JobScore::firmSavingGpuHours)
                .containsExactly(pattern, remedy, advised, saving, firm);
    }

    @Test
    void aTimeoutPutsOnlyLaterWorkAtRisk() {
        assertThat(IdleStretches.of(run(4, 0.25, 0, 4.0, true))).isEqualTo(new IdleStretches(0, 14_400, 10));
        assertThat(IdleStretches.of(run(4, 0.25, 0, 4.0, false))).isEqualTo(new IdleStretches(14_400, 0, 10));
        assertThat(IdleStretches.of(run(4, 0, 4, 10.0, true))).isEqualTo(new IdleStretches(36_000, 0, 0));
        assertThat(IdleStretches.of(run(4, 0.25, null, null, true))).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "train.sh, train.sh",
        "train_12.sh, train.sh",
        "ppo_lr139_seed6, ppo_lr_seed",
        "ppo_lr1e-4_seed7, ppo_lr_seed",
        "ppo_lr0.001_seed7, ppo_lr_seed",
        "lr1bs32, lrbs",
        "2026-03-02T10:00:00Z_eval, eval",
        "eval-20260302-9f3ac1b, eval",
        "llama-70b-run3, llama-70b-run",
        "fold-v2.3, fold",
        "decade, decade",
        "1042, 1042"
    })
    void aSweepHasOneStem(String name, String stem) {
        assertThat(NameStem.of(name)).isEqualTo(stem);
    }
}
