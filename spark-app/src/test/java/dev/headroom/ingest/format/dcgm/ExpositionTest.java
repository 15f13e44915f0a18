package dev.headroom.ingest.format.dcgm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Settings;
import dev.headroom.ingest.files.Parsed;
import dev.headroom.ingest.format.Mutations;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpositionTest {
    private static final String SCRAPES = """
            # HELP DCGM_FI_DEV_GPU_UTIL GPU utilization (in %).
            DCGM_FI_DEV_GPU_UTIL{gpu="0",Hostname="g01",hpc_job="7"} 20 1772438400000
            DCGM_FI_DEV_GPU_TEMP{gpu="0",Hostname="g01",hpc_job="7"} 55 1772438400000

            DCGM_FI_DEV_GPU_UTIL{gpu="0",Hostname="g01",hpc_job="7"} 9223372036854775794 1772438460000
            DCGM_FI_DEV_GPU_UTIL{gpu="0",Hostname="g01",hpc_job="7"} 30
            DCGM_FI_DEV_GPU_UTIL{gpu="0",Hostname="g01",hpc_job="7"} 40 17724
            DCGM_FI_DEV_GPU_UTIL{gpu="0",Hostname="g0
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DCGM_FI_DEV_GPU_UTIL{gpu=\"0\",Hostname=\"g01\"} 20 1772438400000",
                "DCGM_FI_DEV_GPU_UTIL{gpu=\"0\",Hostname=\"g01\"} 2e1 1772438400.000 # {trace=\"a\"} 1\n# EOF",
                "  dcgm_fi_dev_gpu_util { gpu = \"0\", hostname=\"g01\", note=\"a } \\\" # b\", }\t20.0\t1.7724384e+09\r",
                "{__name__=\"DCGM_FI_DEV_GPU_UTIL\", gpu=\"0\", Hostname=\"g01\"} 20 1772438400000",
                "{\"DCGM_FI_DEV_GPU_UTIL\",gpu=\"0\",\"Hostname\"=\"g01\"} 20 1772438400000"
            })
    void readsEverySpellingOfASample(String line) {
        assertThat(Samples.recognised(line)).isTrue();
        assertThat(Samples.of(Samples.parse(line))).containsExactly("g01:0 null GPU_UTIL +0 0.2");
    }

    @Test
    void accountsForEveryLine() {
        Parsed<?> parsed = Samples.parse(SCRAPES);

        assertThat(Samples.of(parsed)).containsExactly("g01:0 7 GPU_UTIL +0 0.2");
        assertThat(parsed.counts().samplesDropped()).isOne();
        assertThat(parsed.counts().rowsSkipped())
                .isEqualTo(Map.of("comment", 1L, "blank", 1L, "other metric", 1L, "no timestamp", 1L));
        assertThat(parsed.faults())
                .containsExactly(
                        "7: the timestamp is '17724', not a Unix time of this century",
                        "8: the labels are not closed; the line is probably cut short");
    }

    @Test
    void anyLabelValueComesBackAsItWasWritten() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            Map<String, String> labels = new LinkedHashMap<>();
            for (int i = random.nextInt(4); i > 0; i--) {
                labels.put(
                        "l" + i,
                        random.ints(random.nextInt(8), 0, 11)
                                .mapToObj(at -> "an\"\\\n{},= #".substring(at, at + 1))
                                .collect(Collectors.joining()));
            }
            String written = labels.entrySet().stream()
                    .map(label -> label.getKey() + "=\""
                            + label.getValue()
                                    .replace("\\", "\\\\")
                                    .replace("\"", "\\\"")
                                    .replace("\n", "\\n")
                            + "\"")
                    .collect(Collectors.joining(",", "vllm:requests{", "} 1.5"));

            ExpositionLine line = ExpositionLine.parse(written).orElseThrow();
            assertThat(line.labels()).isEqualTo(labels);
            assertThat(line.name() + line.value()).isEqualTo("vllm:requests1.5");
        }
    }

    @Test
    void survivesDamageAndSplits() {
        Mutations.checkLines(
                "scrapes.prom",
                SCRAPES,
                file -> new ExpositionParser(
                        SeriesIdentifier.of(TelemetrySettings.of(Settings.defaults()), file, null, UnitCheck.NONE)),
                Samples::total);
        Mutations.check(
                SCRAPES,
                500,
                damaged -> assertThat(Samples.of(Samples.parse(damaged, 50)))
                        .hasSameElementsAs(Samples.of(Samples.parse(damaged, Integer.MAX_VALUE))));
    }
}
