package dev.headroom.fleet.survey;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.SparkTest;
import dev.headroom.core.Settings;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.model.Attempt;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.JobState;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class HeldGpusTest extends SparkTest {
    @Test
    void theSweepByDaysEqualsACountOfEveryHour() {
        Random random = new Random(3);
        double[] heldInHour = new double[400];
        List<Attempt> attempts = new ArrayList<>();
        for (int id = 0; id < 300; id++) {
            int start = random.nextInt(300);
            int hours = 1 + random.nextInt(60);
            double gpus = 0.5 * (1 + random.nextInt(16));
            for (int hour = start; hour < start + hours; hour++) {
                heldInHour[hour] += gpus;
            }
            attempts.add(Attempt.of("timed", "job" + id, "1")
                    .state(JobState.COMPLETED)
                    .gpus(gpus)
                    .startTime(Instant.parse("2026-03-01T00:00:00Z").plusSeconds(3600L * start))
                    .runSeconds(3600.0 * hours)
                    .build());
        }
        attempts.add(Attempt.of("untimed", "job", "1")
                .state(JobState.COMPLETED)
                .gpus(2)
                .runSeconds(3600.0)
                .build());
        Records<Job> jobs = tablesOf(Settings.defaults(), attempts).jobs();

        Pass pass = new Pass(jobs.scope());
        Supplier<List<HeldGpus>> held = HeldGpus.of(
                pass, jobs, JobSelection.of(Settings.defaults(), ZoneOffset.UTC), job -> Optional.of(job.cluster()));
        pass.run("test");

        assertThat(held.get())
                .containsExactly(
                        new HeldGpus(
                                "timed",
                                Arrays.stream(heldInHour).sum(),
                                Arrays.stream(heldInHour).max().orElseThrow()),
                        new HeldGpus("untimed", 2, null));
    }
}
