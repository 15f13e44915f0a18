package dev.headroom.ingest.format.dcgm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.ingest.files.Parsed;
import dev.headroom.ingest.format.Mutations;
import dev.headroom.model.SeriesKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RangeParserTest {
    private static final String METRIC =
            "'metric':{'__name__':'DCGM_FI_DEV_GPU_UTIL','Hostname':'G01.example.org','gpu':'0','hpc_job':'7'}";
    private static final String VALUES = "'values':[[1772438400,'20'],[1772438460.0,'40.5']]";
    private static final String SERIES = "{" + METRIC + "," + VALUES + "}";

    private static String answer(String series) {
        return ("{'status':'success','data':{'resultType':'matrix','result':[" + series + "]}}").replace('\'', '"');
    }

    private static SeriesKey key(String labels) {
        String series = "{'metric':{'__name__':'DCGM_FI_DEV_GPU_UTIL'," + labels + "}," + VALUES + "}";
        return Samples.parse(answer(series)).samples().get(0).key();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'status':'success','data':{'resultType':'matrix','result':[" + SERIES + "]}}",
                "{'data':{'result':[{" + VALUES + "," + METRIC + "}],'stats':{'a':[1]}},'status':'success'}",
                "[" + SERIES + "]",
                "{" + METRIC + ",'values':[20,40.5,null],'timestamps':[1772438400000,1772438460000,1772438520000]}",
                "{'timestamps':[1772438460000],'values':[40.5]," + METRIC + "}\n{" + METRIC
                        + ",'values':[20],'timestamps':[1772438400000]}",
                "{'data':{'result':[{" + METRIC + ",'value':[1772438400,'20']}]}}\n{'data':{'result':[]}}"
                        + "{'data':{'result':[{" + METRIC + ",'value':[1772438460,40.5]}]}}"
            })
    void readsEveryArrangement(String json) {
        assertThat(Samples.recognised(json.replace('\'', '"'))).isTrue();
        assertThat(Samples.of(Samples.parse(json.replace('\'', '"'))))
                .containsExactly("g01:0 7 GPU_UTIL +0 0.2", "g01:0 7 GPU_UTIL +60 0.405");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'2147483632'",
                "'2147483635'",
                "'9223372036854775794'",
                "'140737488355328'",
                "'100.1'",
                "'-1'",
                "'NaN'",
                "'+Inf'",
                "'5d'",
                "''",
                "null",
                "{'a':1}",
                "1,2"
            })
    void dropsAndCountsWhatIsNoUtilization(String value) {
        Parsed<?> parsed = Samples.parse(answer(SERIES.replace("'40.5'", value)));

        assertThat(Samples.of(parsed)).containsExactly("g01:0 7 GPU_UTIL +0 0.2");
        assertThat(parsed.counts().samplesDropped()).isOne();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "'hostname':'g01','gpu':'1','jobid':'8'                                  | g01:1 8",
                "'instance':'g01:9400','device':'nvidia1','jobid':'0','job':'dcgm'       | g01:1 null",
                "'gpu':'1','UUID':'GPU-a','hpc_job':''                                   | unknown:GPU-a null",
                "'Hostname':'nvidia-dcgm-exporter-x','kubernetes_node':'n1','gpu':'1'    | n1:1 null",
                "'Hostname':'n1','gpu':'1','pod':'p','namespace':'ml'                    | n1:1 ml/p",
                "'Hostname':'n1','gpu':'1','pod_name':'p','pod_namespace':'ml'           | n1:1 ml/p",
                "'Hostname':'n1','gpu':'1','pod':'nvidia-dcgm-exporter-x'                | n1:1 null",
                "'Hostname':'n1','gpu':'1','pod':'x','container':'nvidia-dcgm-exporter'  | n1:1 null",
                "'Hostname':'n1','gpu':'1','pod_name':'p','pod_namespace':'ml','container':'dcgm-exporter' | n1:1 ml/p",
                "'Hostname':'metrics-x1','gpu':'1','pod':'metrics-x1'                    | metrics-x1:1 null",
                "'Hostname':'n1','gpu':'1','pod':'x','exported_pod':'p','exported_namespace':'ml' | n1:1 ml/p",
                "'Hostname':'n1','gpu':'1','pod':'slurmd-0','hpc_job':'9'                | n1:1 9"
            })
    void findsTheDeviceAndTheJob(String labels, String expected) {
        SeriesKey key = key(labels);

        assertThat(key.host() + ":" + key.gpu() + " "
                        + (key.job() == null ? null : key.job().id()))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"3g.20gb,NVIDIA A100,3,7", "1g.12gb,NVIDIA H100 NVL,1,7", "2g.12gb,NVIDIA A30,2,4", "1g.6gb+me,'',1,4"})
    void weighsASliceByItsProfile(String profile, String model, int slices, double of) {
        assertThat(key("'gpu':'0','GPU_I_ID':'1','GPU_I_PROFILE':'" + profile + "','modelName':'" + model + "'")
                        .share())
                .isEqualTo(slices / of);
    }

    @Test
    void aSeriesWithoutANameIsReadOnlyWhenSomethingSaysWhatItHolds() {
        String nameless = answer(SERIES.replace("'__name__':'DCGM_FI_DEV_GPU_UTIL',", ""));
        Settings power = Settings.defaults().with("input.metric", "DCGM_FI_DEV_POWER_USAGE");

        assertThatThrownBy(() -> Samples.parse(nameless)).hasMessageContaining("--set input.metric=");
        assertThat(Samples.of(Samples.parse("export", nameless, power))).contains("g01:0 7 POWER_WATTS +0 20.0");
        Parsed<?> named = Samples.parse("march-gpu_util.json", nameless, Settings.defaults());
        assertThat(Samples.of(named)).contains("g01:0 7 GPU_UTIL +0 0.2");
        assertThat(named.notes()).singleElement().asString().contains("read as DCGM_FI_DEV_GPU_UTIL");
    }

    @Test
    void accountsForEverySeries() {
        Parsed<?> parsed = Samples.parse(answer(
                String.join(",\n", SERIES, SERIES.replace("GPU_UTIL", "GPU_TEMP"), SERIES.replace("'gpu':'0',", ""))));

        assertThat(parsed.counts().rows()).isEqualTo(3);
        assertThat(parsed.counts().rowsRead()).isOne();
        assertThat(parsed.faults()).singleElement().asString().startsWith("3: the series names no GPU");
    }

    @Test
    void passesOnErrorsAndWarnings() {
        String error = "{\"status\":\"error\",\"errorType\":\"bad_data\",\"error\":\"exceeded maximum resolution\"}";

        assertThatThrownBy(() -> Samples.parse(answer(SERIES) + "\n" + error))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("line 2", "exceeded maximum resolution", "query_range");
        assertThat(Samples.parse(answer(SERIES).replace("\"data\"", "\"warnings\":[\"store down\"],\"data\""))
                        .notes())
                .singleElement()
                .asString()
                .contains("store down");
    }

    @Test
    void refusesAnAnswerThatIsCutShortOrNestedTooDeep() {
        String whole = answer(SERIES);
        for (int length = whole.indexOf("matrix"); length < whole.length(); length++) {
            String cut = whole.substring(0, length);
            assertThatThrownBy(() -> Samples.parse(cut)).isInstanceOf(InputException.class);
        }
        assertThatThrownBy(() -> Samples.parse(answer("[".repeat(100_000))))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("nest");
    }

    @Test
    void survivesDamage() {
        Mutations.check(answer(SERIES + "," + SERIES.replace("'0'", "'1'")), 1000, damaged -> {
            Parsed<?> parsed = Samples.parse(damaged, Integer.MAX_VALUE);
            assertThat(Samples.of(parsed).size())
                    .isLessThanOrEqualTo((int) parsed.counts().samples());
            assertThat(parsed.rejects()).hasSize((int) parsed.counts().rowsRejected());
        });
    }

    @Test
    void anExportedSeriesWhoseArraysDifferInLengthIsRejected() {
        String line = "{" + METRIC + ",'values':[20,40],'timestamps':[1772438400000]}";

        assertThat(Samples.parse(line.replace('\'', '"')).rejects())
                .singleElement()
                .satisfies(reject -> assertThat(reject.reason()).contains("2 values for 1 timestamp"));
    }
}
