package dev.headroom.ingest.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.SparkTest;
import dev.headroom.core.InputException;
import dev.headroom.result.AceResult;
import dev.headroom.result.WriteMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ParquetInputTest extends SparkTest {
    private String jobs() {
        String path = folder.resolve("jobs").toString();
        spark().sql("""
                select id as job_id, 2 as requested_gpus, 1.234d as used_gpus, interval 90 minutes as duration_minutes,
                       'COMPLETED' as state, timestamp'2026-03-02 08:00:00Z' as start_time, concat('c', id % 2) as cluster
                from range(6)""").repartition(2).write().partitionBy("cluster").parquet(path);
        return path;
    }

    @Test
    void typedValuesAndFoldersAreReadAndAnAppendKnowsTheFiles() {
        String store = folder.resolve("store").toString();
        String jobs = jobs();
        headroom().ingest(jobs, store, WriteMode.APPEND);
        assertThat(headroom().ingest(jobs, store, WriteMode.APPEND).jobs()).isEqualTo(6);

        AceResult ace = analyze(headroom().set("select.cluster", "c1"), store);
        assertThat(ace.gpuHoursAllocated()).isEqualTo(9);
        assertThat(ace.gpuEfficiencyScore()).isCloseTo(0.617, within(1e-9));
        assertThat(ace.period().from()).isEqualTo("2026-03-02T08:00:00Z");
    }

    @Test
    void telemetryIsRead() {
        String path = folder.resolve("samples").toString();
        spark().sql("""
                select timestamp_seconds(1772438400 + 60 * id) as timestamp, 'g01' as Hostname, 0 as gpu, '7' as hpc_job,
                       40 as DCGM_FI_DEV_GPU_UTIL from range(60)""").write().parquet(path);

        assertThat(analyze(headroom(), path))
                .extracting(AceResult::gpuHoursAllocated, AceResult::gpuEfficiencyScore)
                .containsExactly(1.0, 0.4);
    }

    @Test
    void aDamagedPageIsBadInput() throws IOException {
        try (Stream<Path> all = Files.walk(Path.of(jobs()))) {
            Path file = all.filter(path -> path.toString().endsWith(".parquet"))
                    .findFirst()
                    .orElseThrow();
            byte[] bytes = Files.readAllBytes(file);
            Arrays.fill(bytes, 4, 40, (byte) 0xFF);
            assertThatThrownBy(() -> analyze(headroom(), write("bad.parquet", bytes)))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("cannot read the Parquet file");
        }
    }
}
