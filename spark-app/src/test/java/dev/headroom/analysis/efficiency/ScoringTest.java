package dev.headroom.analysis.efficiency;

import dev.headroom.SparkTest;
import dev.headroom.core.Settings;
import dev.headroom.model.Attempt;
import dev.headroom.model.AttemptBuilder;
import dev.headroom.model.JobState;
import dev.headroom.model.Measurement;
import dev.headroom.result.AceResult;
import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import dev.headroom.result.JobScore;
import dev.headroom.store.TraceTables;
import java.util.Arrays;

/** Builds jobs and scores them. */
abstract class ScoringTest extends SparkTest {
    private int ids;

    AttemptBuilder job(double gpus, double minutes) {
        return Attempt.of("c", "job" + ids++, "1")
                .gpus(gpus)
                .runSeconds(60 * minutes)
                .state(JobState.COMPLETED);
    }

    AttemptBuilder job(double gpus, double used, double minutes) {
        return job(gpus, minutes).measurement(mean(used / gpus));
    }

    static Measurement mean(double utilization) {
        return Measurement.reported(InputPath.SACCT, Basis.MEAN, utilization);
    }

    static Measurement peak(double utilization) {
        return Measurement.reported(InputPath.SACCT, Basis.PEAK, utilization);
    }

    Ace ace(Settings settings, AttemptBuilder... attempts) {
        TraceTables tables = tablesOf(
                settings, Arrays.stream(attempts).map(AttemptBuilder::build).toList());
        return new Ace(tables.jobs(), tables.provenance(), settings);
    }

    AceResult result(AttemptBuilder... attempts) {
        return ace(Settings.defaults(), attempts).result();
    }

    JobScore score(Settings settings, AttemptBuilder job) {
        return ace(settings, job).scores().collect().get(0);
    }
}
