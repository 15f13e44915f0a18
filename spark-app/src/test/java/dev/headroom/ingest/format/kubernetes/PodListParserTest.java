package dev.headroom.ingest.format.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.ingest.files.Parsed;
import dev.headroom.ingest.format.Mutations;
import dev.headroom.model.Attempt;
import dev.headroom.model.GpuAccess;
import dev.headroom.model.JobState;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodListParserTest {
    static final String ONE_GPU = "'containers':[{'resources':{'limits':{'nvidia.com/gpu':'1'}}}]";
    static final String STARTED = "'startTime':'2026-03-02T08:00:00Z'";
    static final String FINISHED =
            "'containerStatuses':[{'state':{'terminated':{'reason':'Error','finishedAt':'2026-03-02T09:00:00Z'}}}]";
    static final String SUCCEEDED = "'phase':'Succeeded'," + STARTED + "," + FINISHED;

    static final String RUNNING = "'phase':'Running'," + STARTED;

    private static final String COLLECTED = "'conditions':[{'type':'DisruptionTarget','status':'True',"
            + "'reason':'DeletionByPodGC','lastTransitionTime':'2026-03-02T08:20:00Z'}]";

    static String pod(String name, String spec, String status) {
        return ("{'kind':'Pod','metadata':{'name':'" + name + "','namespace':'ml','labels':{'job-name':'train'},"
                        + "'creationTimestamp':'2026-03-02T07:50:00Z'},'spec':{'nodeName':'n1.internal'," + spec
                        + "},'status':{" + status + "}}")
                .replace('\'', '"');
    }

    static String list(String... pods) {
        return "{\"apiVersion\":\"v1\",\"items\":[" + String.join(",\n", pods) + "],\"kind\":\"List\",\"metadata\":{}}";
    }

    private static Parsed<Attempt> parse(String json) {
        return parse(json.getBytes(UTF_8));
    }

    private static Parsed<Attempt> parse(byte[] json) {
        Parsed<PodRow> rows =
                Parsed.of("pods.json", json, json.length, file -> PodListParser.of("default", 0, file.length()));
        return new Parsed<>(
                rows.records().stream().map(PodRow::attempt).toList(), rows.samples(), rows.rejects(), rows.counts());
    }

    @Test
    void readsAPodAloneInAListOrInAWatch() {
        String pod = pod("a", ONE_GPU, SUCCEEDED);
        Attempt attempt = parse(pod).records().get(0);

        assertThat(attempt)
                .extracting(
                        Attempt::jobId, Attempt::account, Attempt::jobName, Attempt::submitTime, Attempt::runSeconds)
                .containsExactly("ml/a", "ml", "train", Instant.parse("2026-03-02T07:50:00Z"), 3600.0);
        assertThat(attempt.placements().get(0).host()).isEqualTo("n1");
        assertThat(parse(list(pod) + list() + "{\"type\":\"ADDED\",\"object\":" + pod + "}")
                        .records())
                .containsExactly(attempt, attempt);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "{'limits':{'nvidia.com/gpu':'2'},'requests':{'nvidia.com/gpu':'2','cpu':'4'}} | 2",
                "{'requests':{'amd.com/gpu':4}}                                                | 4",
                "{'limits':{'nvidia.com/gpu':'1000m'}}                                         | 1",
                "{'limits':{'nvidia.com/mig-3g.20gb':'2','nvidia.com/mig-1g.5gb':'1'}}         | 1",
                "{'limits':{'nvidia.com/mig-2g.12gb':'1'}}                                     | 0.5",
                "{'limits':{'nvidia.com/gpu':'2','nvidia.com/gpucores':'30','nvidia.com/gpumem':'3k'}} | 0.6",
                "{'limits':{'deviceclass.resource.kubernetes.io/gpu.nvidia.com':'2'}}          | 2",
                "{'limits':{'volcano.sh/vgpu-number':'2','volcano.sh/vgpu-cores':'25'}}        | 0.5",
                "{'limits':{'volcano.sh/vgpu-number':'2','volcano.sh/vgpu-memory':'3000'}}     | 2",
                "{'limits':{'nvidia.com/a100':'1','example.com/fpga':'1'}}                     | 0",
                "{'limits':{'cpu':'1'}}                                                        | 0"
            })
    void countsAContainersGpus(String resources, double gpus) {
        Attempt attempt = parse(pod("a", "'containers':[{'resources':" + resources + "}]", SUCCEEDED))
                .records()
                .get(0);

        assertThat(attempt.gpus()).isCloseTo(gpus, within(1e-9));
        assertThat(attempt.gpuJob()).isEqualTo(gpus > 0);
    }

    @ParameterizedTest
    @CsvSource({"1, Never, 2", "3, Never, 3", "1, Always, 3"})
    void initContainersAddUpOnlyAsSidecars(int initGpus, String restartPolicy, double gpus) {
        String one = "{'resources':{'limits':{'nvidia.com/gpu':'1'}}}";
        String spec = "'containers':[" + one + "," + one + "],'initContainers':[{'restartPolicy':'" + restartPolicy
                + "','resources':{'limits':{'nvidia.com/gpu':" + initGpus + "}}}]";

        assertThat(parse(pod("a", spec, SUCCEEDED)).records().get(0).gpus()).isEqualTo(gpus);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "'phase':'Pending' | PENDING |",
                "'phase':'Pending'," + STARTED + "| RUNNING | 3600",
                "'phase':'Failed'," + STARTED + "," + COLLECTED + "| NODE_FAIL | 1200",
                "'phase':'Running'," + STARTED + "," + COLLECTED + "| NODE_FAIL | 1200",
                "'phase':'Running'," + STARTED + "| RUNNING | 3600",
                "'phase':'Failed'," + STARTED + "," + FINISHED + "| FAILED | 3600",
                "'phase':'Failed','reason':'DeadlineExceeded'," + STARTED + "," + FINISHED + "| TIMEOUT | 3600",
                "'phase':'Failed','reason':'UnexpectedAdmissionError'," + STARTED + "| FAILED |",
                "'phase':'Failed'," + STARTED + ",'containerStatuses':[{'state':{'terminated':{'reason':'OOMKilled',"
                        + "'finishedAt':'2026-03-02T08:01:00Z'}}}] | OUT_OF_MEMORY | 60",
                "'phase':'Failed','reason':'Evicted'," + STARTED + ",'conditions':[{'lastTransitionTime':"
                        + "'2026-03-02T08:10:00Z'}],'containerStatuses':[{'state':{'terminated':{'finishedAt':null}}}]"
                        + "| PREEMPTED | 600",
                "'phase':'Failed','reason':'Evicted'," + STARTED
                        + ",'conditions':[{'lastTransitionTime':'2026-03-02T08:10:00Z'}],"
                        + "'initContainerStatuses':[{'state':{'terminated':{'finishedAt':'2026-03-02T08:01:00Z'}}}],"
                        + "'containerStatuses':[{'state':{'terminated':{}},'lastState':{'terminated':{'finishedAt':'2026-03-02T08:02:00Z'}}}]"
                        + "| PREEMPTED | 600"
            })
    void readsHowAndWhenAPodEnded(String status, JobState state, Double seconds) {
        assertThat(parse(list(pod("a", ONE_GPU, status), pod("later", ONE_GPU, SUCCEEDED)))
                        .records())
                .filteredOn(attempt -> attempt.jobId().equals("ml/a"))
                .singleElement()
                .extracting(Attempt::state, Attempt::runSeconds)
                .containsExactly(state, seconds);
    }

    private static List<Double> secondsRunning(String json) {
        return parse(json).records().stream()
                .filter(attempt -> attempt.state() == JobState.RUNNING)
                .map(Attempt::runSeconds)
                .toList();
    }

    @Test
    void aRunningPodLastsAsLongAsItsOwnListShows() {
        String running = pod("a", ONE_GPU, RUNNING);
        String later = pod("later", ONE_GPU, SUCCEEDED);
        String deleted = running.replace("\"labels\"", "\"deletionTimestamp\":\"2026-03-02T08:10:00Z\",\"labels\"");

        assertThat(secondsRunning(running + "\n" + later)).containsExactly(3600.0);
        assertThat(secondsRunning(later + "\n" + running)).containsExactly(3600.0);
        assertThat(secondsRunning(running + deleted + later)).containsExactly(600.0, 600.0);
        assertThat(secondsRunning(list(later) + list(running))).containsExactly(0.0);
        assertThat(secondsRunning("[" + list(running) + "," + list(later) + "]"))
                .containsExactly(0.0);
    }

    @Test
    void accountsForEveryItem() {
        Parsed<Attempt> parsed = parse(list(
                pod("a", ONE_GPU.replace("'1'", "'many'"), SUCCEEDED),
                pod("b", "'containers':[],'resourceClaims':[{'name':'gpu'}]", SUCCEEDED),
                pod("c", ONE_GPU, SUCCEEDED).replace("Pod", "POD"),
                pod("d", ONE_GPU, SUCCEEDED).replace("Pod", "Pdo"),
                pod("e", ONE_GPU.replace("/gpu", "/a100"), SUCCEEDED),
                "{\"kind\":\"Service\"}"));

        assertThat(parsed.faults()).containsExactly("1: nvidia.com/gpu is 'many', not a quantity");
        assertThat(parsed.counts().rowsSkipped()).containsOnlyKeys("not a pod");
        assertThat(parsed.records()).extracting(Attempt::gpus).containsExactly(0.0, 1.0, 0.0);
        assertThat(parsed.notes().toString()).contains("resource claims", "'Pdo'", "'nvidia.com/a100'");
    }

    private static Attempt withMetadata(String metadata, String spec) {
        return parse(pod("a", spec, SUCCEEDED).replace("\"labels\":{", metadata.replace('\'', '"')))
                .records()
                .get(0);
    }

    @Test
    void readsKaisFractionsAndGroups() {
        Attempt halves = withMetadata(
                "'annotations':{'gpu-fraction':'0.5','gpu-fraction-num-devices':'2'},"
                        + "'labels':{'runai-gpu-group/x':'x','runai-gpu-group/y':'y',",
                "'containers':[]");
        Attempt memory =
                withMetadata("'annotations':{'gpu-memory':'2048'},'labels':{'runai-gpu-group':'x',", "'containers':[]");

        assertThat(halves.gpus()).isOne();
        assertThat(halves.access()).isEqualTo(new GpuAccess(GpuAccess.Kind.FRACTION, 2, List.of("x", "y"), null));
        assertThat(memory).extracting(Attempt::gpus, Attempt::gpuJob).containsExactly(0.0, true);
        assertThat(memory.access()).isEqualTo(new GpuAccess(GpuAccess.Kind.FRACTION, 1, List.of("x"), 2048.0));
    }

    @Test
    void aPodThatRunsSlurmdIsANode() {
        Attempt worker = withMetadata("'labels':{", ONE_GPU.replace("'resources'", "'name':'slurmd','resources'"));

        assertThat(worker.holds(GpuAccess.Kind.STAND_IN)).isTrue();
        assertThat(worker.gpuJob()).isFalse();
    }

    @Test
    void survivesDamage() {
        String sound = list(pod("a", ONE_GPU, SUCCEEDED), pod("b", ONE_GPU, RUNNING));

        Mutations.check(sound, 1000, damaged -> {
            Parsed<Attempt> parsed = parse(damaged);
            assertThat(parsed.records())
                    .hasSize((int) parsed.counts().rowsRead())
                    .allMatch(attempt ->
                            attempt.gpus() >= 0 && (attempt.runSeconds() == null || attempt.runSeconds() >= 0));
        });
    }
}
