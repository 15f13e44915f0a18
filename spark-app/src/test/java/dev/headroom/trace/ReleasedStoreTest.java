package dev.headroom.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.result.AceResult;
import dev.headroom.result.InputPath;
import dev.headroom.result.WriteMode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The store in the resources was written in format 1 and is never written again: every release must open it. */
class ReleasedStoreTest extends SparkTest {
    @Test
    void aStoreOfFormatOneOpensWholeAndTakesAnAppend() throws IOException {
        Path store = folder.resolve("store");
        org.apache.commons.io.FileUtils.copyDirectory(
                Path.of("src/test/resources/stores/format-1").toFile(), store.toFile());
        try (Trace trace = headroom().read(store.toString())) {
            assertThat(trace.analyze())
                    .extracting(
                            AceResult::jobsSubmitted,
                            AceResult::gpuHoursAllocated,
                            AceResult::inputPath,
                            AceResult::rowsRejected)
                    .containsExactly(1L, 2.0, InputPath.DCGM, 0L);
            assertThat(trace.analyze().gpuEfficiencyScore()).isCloseTo(0.3, within(1e-9));
        }

        headroom()
                .ingest(
                        write(
                                "jobs.csv",
                                "job_id,requested_gpus,used_gpus,duration_minutes,state\n9,1,0.9,60,COMPLETED\n"),
                        store.toString(),
                        WriteMode.APPEND);

        assertThat(analyze(headroom(), store).gpuEfficiencyScore())
                .as("the stored samples are joined again")
                .isCloseTo(0.6, within(1e-9));
    }
}
