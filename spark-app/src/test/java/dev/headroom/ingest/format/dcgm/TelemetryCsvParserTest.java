package dev.headroom.ingest.format.dcgm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.ingest.files.Parsed;
import dev.headroom.ingest.format.Mutations;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TelemetryCsvParserTest {
    private static final String HEADER =
            "timestamp, index, name, utilization.gpu [%], memory.used [MiB], power.draw [W]\n";
    private static final String ROWS = """
            2026/03/02 09:00:00.000, 0, NVIDIA L40S, 20 %, 1024 MiB, 70.25 W
            2026/03/02 09:00:00.004, 1, NVIDIA L40S, [N/A], 0 MiB, [Not Supported]
            """;
    private static final String LONG = """
            timestamp,metric,Hostname,gpu,hpc_job,value
            1772438400,DCGM_FI_DEV_GPU_UTIL,g01,0,7,20.5
            1772438400,DCGM_FI_DEV_GPU_TEMP,g01,0,7,50
            1772438460,DCGM_FI_DEV_GPU_UTIL,g01,0,,2147483632
            """;
    private static final Settings BERLIN = Settings.defaults().with("input.zone", "Europe/Berlin");

    private static void assertReadsTheLog(String content, Settings settings) {
        Parsed<?> parsed = Samples.parse("g01.csv", content, settings);

        assertThat(Samples.of(parsed))
                .containsExactly(
                        "g01:0 null GPU_UTIL +0 0.2",
                        "g01:0 null MEMORY_USED_MIB +0 1024.0",
                        "g01:0 null POWER_WATTS +0 70.25",
                        "g01:1 null MEMORY_USED_MIB +0 0.0");
        assertThat(parsed.counts().samplesDropped()).isEqualTo(2);
        assertThat(parsed.faults()).isEmpty();
        assertThat(parsed.samples().get(0).key().gpuModel()).isEqualTo("NVIDIA L40S");
    }

    @Test
    void readsALogWithOrWithoutUnitsAndHeaders() {
        assertReadsTheLog(HEADER + ROWS, BERLIN);
        assertReadsTheLog(HEADER + ROWS.replaceAll(" (%|MiB|W)", ""), BERLIN);
        assertReadsTheLog(HEADER + ROWS.replace("W\n", "W\n\n" + HEADER), BERLIN);
        assertReadsTheLog(
                (HEADER + ROWS).replace(", ", ";").replace("70.25", "70,25").replace("1024", "1,024"), BERLIN);
        assertReadsTheLog(
                ROWS, BERLIN.with("input.columns", "timestamp,index,name,utilization.gpu,memory.used,power.draw"));
        assertReadsTheLog(ROWS, BERLIN.with("input.columns", "JobID,State").with("input.telemetry-columns", HEADER));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "timestamp,metric,Hostname,gpu,hpc_job,value\n1772438400,DCGM_FI_DEV_GPU_UTIL,g01,0,7,20.5",
                "Time;__name__;Host;GPU;Job ID;Value\n2026-03-02T09:00:00+01:00;DCGM_FI_DEV_GPU_UTIL;g01;0;7.0;20,5",
                "name\tvalue\ttimestamp\tinstance\tgpu\tjobid\nDCGM_FI_DEV_GPU_UTIL\t20.5\t1772438400000\tg01:9400\t0\t7",
                "timestamp,hostname,gpu,hpc_job,DCGM_FI_DEV_GPU_UTIL\n2026-03-02 08:00:00Z,g01,0,7,20.5"
            })
    void readsTablesOfDcgmSamples(String content) {
        Parsed<?> parsed = Samples.parse(content);

        assertThat(Samples.recognised(content)).isTrue();
        assertThat(Samples.of(parsed)).containsExactly("g01:0 7 GPU_UTIL +0 0.205");
        assertThat(parsed.notes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "logs/g01.csv.gz, g01",
        "nvidia-smi_gpu-a_2026-03-02.log, gpu-a",
        "g01.example.org-smi.csv, g01",
        "logs/g01/nvidia-smi.csv, g01",
        "all.tar!g01/20260302.csv, g01"
    })
    void takesTheHostFromTheFilesName(String file, String host) {
        assertThat(Samples.of(Samples.parse(file, HEADER + ROWS, BERLIN)).get(0))
                .startsWith(host + ":");
    }

    @Test
    void aColumnOutranksTheSettingWhichOutranksTheFilesName() {
        String log = "hostname, " + HEADER + "g07, " + ROWS.replace("W\n", "W\n[N/A], ");

        assertThat(Samples.of(Samples.parse("g01.csv", log, BERLIN.with("input.host", "g09"))))
                .contains("g07:0 null GPU_UTIL +0 0.2", "g09:1 null MEMORY_USED_MIB +0 0.0");
    }

    @Test
    void neverGuessesATimeSilently() {
        assertThat(Samples.parse(HEADER + ROWS).notes())
                .singleElement()
                .asString()
                .contains("read as UTC", "--zone");
        assertThat(Samples.parse("g01.csv", HEADER + ROWS.replace("03/02 09", "10/25 02"), BERLIN)
                        .faults())
                .hasSize(2)
                .allMatch(fault -> fault.contains("came twice"));
        assertThat(Samples.parse(LONG.replace("1772438400", "1.77244E+09").replace("1772438460", "31/02/2026 08:01"))
                        .faults())
                .hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ; | POWER_USAGE | 61,234       | 61.234
            ; | POWER_USAGE | 61.234 W     | 61.234
            ; | POWER_USAGE | 1.050,25     | 1050.25
            , | POWER_USAGE | "1,050.25 W" | 1050.25
            , | POWER_USAGE | 1.050        | 1.05
            , | POWER_USAGE | "1,050"      |
            ; | POWER_USAGE | 1.050        |
            ; | FB_USED     | 30.500       |
            ; | FB_USED     | 30\u00A0500 MiB | 30500.0
            ; | GPU_UTIL    | 12,500       | 0.125
            """)
    void neverTakesThousandsForDecimals(String delimiter, String field, String cell, String value) {
        Parsed<?> parsed = Samples.parse(
                ("timestamp,gpu,DCGM_FI_DEV_" + field + "\n1772438400,0,").replace(",", delimiter) + cell);

        if (value == null) {
            assertThat(Samples.of(parsed)).isEmpty();
            assertThat(parsed.notes()).singleElement().asString().contains("thousands or decimals, were dropped: 1");
        } else {
            assertThat(Samples.of(parsed)).singleElement().asString().endsWith(" " + value);
        }
    }

    @Test
    void aGpuInMigModeHasNoUtilization() {
        Parsed<?> parsed =
                Samples.parse("timestamp, index, utilization.gpu [%], mig.mode.current\n1772438400, 0, 0 %, Enabled");

        assertThat(Samples.of(parsed)).isEmpty();
        assertThat(parsed.notes()).singleElement().asString().contains("MIG", "GR_ENGINE_ACTIVE");
    }

    @Test
    void aLogWithoutAnIndexIsReadOnlyIfItShowsOneGpu() {
        String log = "timestamp, utilization.gpu [%]\n2026/03/02 09:00:00.000, 20 %\n2026/03/02 09:00:05.004, 40 %\n";

        assertThat(Samples.of(Samples.parse("g01.csv", log, BERLIN))).hasSize(2);
        assertThatThrownBy(() -> Samples.parse(log.replace(":05.", ":00.")))
                .hasMessageContaining("tells its GPUs apart");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "'index, utilization.gpu [%]\n0, 20 %'; no timestamp column",
                "'2026/03/02 09:00:00.000, 0, 20 %'; --columns",
                "'Mon Mar  2\n| NVIDIA-SMI 580.105.08   Driver Version: 580.105.08 |'; --format=csv"
            })
    void explainsWhatItCannotUse(String content, String words) {
        assertThat(Samples.recognised(content)).isTrue();
        assertThatThrownBy(() -> Samples.parse(content))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(words);
    }

    @Test
    void leavesOtherTablesAlone() {
        assertThat(Samples.recognised("job_id,requested_gpus,used_gpus,duration_minutes,state\n1,2,1,5,COMPLETED"))
                .isFalse();
        assertThat(Samples.recognised("time,value\n1772438400,3")).isFalse();
    }

    @Test
    void survivesDamageAndSplits() {
        Mutations.checkLines(
                "g01.csv",
                HEADER + ROWS + ROWS,
                file -> DcgmSource.parser(file, BERLIN, null, UnitCheck.NONE),
                Samples::total);
        Mutations.checkLines(
                "long.csv", LONG, file -> DcgmSource.parser(file, BERLIN, null, UnitCheck.NONE), Samples::total);
    }
}
