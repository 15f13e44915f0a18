package dev.headroom.analysis.energy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.result.AceResult;
import dev.headroom.result.Assessment;
import dev.headroom.result.GroupFigures;
import dev.headroom.result.WriteMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One GPU works at 90% and 400 W for three days, and idles at 60 W for the next three. */
class UseInTimeTest extends SparkTest {
    /** April begins at this moment in Kathmandu, whose offset is 5:45. */
    private static final Instant CHANGE = Instant.parse("2026-03-31T18:15:00Z");

    private static final long HALF = 72 * 3600;

    private String store() {
        long change = CHANGE.getEpochSecond();
        StringBuilder samples =
                new StringBuilder("timestamp,host,gpu,hpc_job,DCGM_FI_DEV_GPU_UTIL,DCGM_FI_DEV_POWER_USAGE\n");
        for (long time = change - HALF; time < change + HALF; time += 60) {
            samples.append(time).append(time < change ? ",g1,0,1,90,400\n" : ",g1,0,1,0,60\n");
        }
        String jobs = write(
                "sacct.txt",
                "JobID|User|State|Start|End|NodeList|AllocTRES\n1|ann|COMPLETED|%d|%d|g1|gres/gpu=1\n"
                        .formatted(change - HALF, change + HALF));
        String store = folder.resolve("store").toString();
        headroom().ingest(List.of(jobs, write("gpus.csv", samples.toString())), store, WriteMode.CREATE);
        return store;
    }

    @Test
    void monthsWindowsTheChargebackAndTheTimelineTakeTheSamplesOfTheirOwnTime() throws IOException {
        try (Trace stored = headroom().read(store())) {
            Trace trace = stored.set("input.zone", "Asia/Kathmandu");
            Path output = folder.resolve("out");
            Assessment whole = trace.assess(output.toString(), null, null);

            assertThat(whole.ace().breakdowns().get("month"))
                    .extracting(GroupFigures::gpuHoursUsed)
                    .satisfiesExactly(
                            march -> assertThat(march).isCloseTo(64.8, within(1e-9)),
                            april -> assertThat(april).isZero());
            List<String> rows = Files.readAllLines(output.resolve("chargeback.csv"));
            int kwh = List.of(rows.get(0).split(",")).indexOf("kwh");
            assertThat(rows.stream()
                            .skip(1)
                            .mapToDouble(row -> Double.parseDouble(row.split(",")[kwh]))
                            .toArray())
                    .containsExactly(new double[] {28.8, 4.32}, within(1e-9));
            assertThat(whole.usage().timeline())
                    .filteredOn(interval ->
                            !interval.end().isAfter(CHANGE) || !interval.start().isBefore(CHANGE))
                    .hasSizeGreaterThan(100)
                    .allSatisfy(interval -> {
                        boolean working = interval.start().isBefore(CHANGE);
                        assertThat(interval.gpusUsed()).isCloseTo(working ? 0.9 : 0, within(1e-9));
                        assertThat(interval.drawnKw()).isCloseTo(working ? 0.4 : 0.06, within(1e-9));
                    });

            AceResult evening = trace.set("select.from", "2026-03-31T22:00").analyze();
            assertThat(evening.gpuHoursUsed()).isCloseTo(1.8, within(1e-9));
            assertThat(evening.reconciliation().gpuHoursAttributed()).isCloseTo(1.8, within(1e-9));
            assertThat(trace.set("select.from", "2026-05").analyze().reconciliation())
                    .as("a window without telemetry")
                    .isNull();
        }
    }
}
