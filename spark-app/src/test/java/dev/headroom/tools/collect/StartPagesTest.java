package dev.headroom.tools.collect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.SparkTest;
import dev.headroom.cli.CliRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Follows the operators' start pages, on stand-ins for a cluster on which one job has used a GPU at 80% for an hour. */
class StartPagesTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final Pattern COMMAND = Pattern.compile("(?m)^headroom (.*)");

    private final long end = Instant.now().getEpochSecond() / 60 * 60 - 600;
    private final long start = end - 3600;

    @Test
    void slurm() throws IOException, InterruptedException {
        String page = Files.readString(Path.of("../docs/start-slurm.md"));
        Path labels = folder.resolve("gpu-jobs");
        String script = Pattern.compile("(?s)#!/bin/sh.*?(?=```)")
                .matcher(page)
                .results()
                .map(MatchResult::group)
                .findFirst()
                .orElseThrow()
                .replace("/run/gpu-jobs", labels.toString());
        runAs("prolog_slurmd", script);
        assertThat(labels.toFile().list()).containsExactlyInAnyOrder("0", "2");
        String job = Files.readString(labels.resolve("0")).strip();
        runAs("epilog_slurmd", script);
        assertThat(labels).isEmptyDirectory();

        try (StandIns cluster = new StandIns(folder)) {
            cluster.installPrinting(
                    "sacct",
                    StandIns.HEADER + "1042|1042|ann|lab|COMPLETED|" + start + "|3600|g01|gres/gpu=1||train\n");
            follow(page, cluster, "\"hpc_job\":\"" + job + '"');
        }
    }

    @Test
    void kubernetes() throws IOException {
        try (StandIns cluster = new StandIns(folder)) {
            cluster.installPrinting("kubectl", """
                    {"kind": "List", "items": [{"kind": "Pod",
                      "metadata": {"name": "train", "namespace": "ml", "creationTimestamp": "%1$s"},
                      "spec": {"nodeName": "g01", "containers": [{"name": "main", "resources": {"limits": {"nvidia.com/gpu": "1"}}}]},
                      "status": {"phase": "Succeeded", "startTime": "%1$s",
                        "containerStatuses": [{"name": "main", "state": {"terminated": {"finishedAt": "%2$s"}}}]}}]}
                    """.formatted(Instant.ofEpochSecond(start), Instant.ofEpochSecond(end)));
            follow(
                    Files.readString(Path.of("../docs/start-kubernetes.md")),
                    cluster,
                    "\"exported_namespace\":\"ml\",\"exported_pod\":\"train\"");
        }
    }

    private static void runAs(String context, String script) throws IOException, InterruptedException {
        ProcessBuilder shell = new ProcessBuilder("sh", "-c", script);
        shell.environment()
                .putAll(Map.of("SLURM_SCRIPT_CONTEXT", context, "SLURM_JOB_ID", "1042", "SLURM_JOB_GPUS", "0,2"));
        assertThat(shell.start().waitFor()).isZero();
    }

    private void follow(String page, StandIns cluster, String labels) throws IOException {
        String series = """
                {"status":"success","data":{"resultType":"matrix","result":[{"metric":
                {"__name__":"DCGM_FI_DEV_GPU_UTIL","Hostname":"g01","gpu":"0",%s},"values":[%s]}]}}
                """.formatted(
                        labels,
                        LongStream.range(0, 60)
                                .mapToObj(minute -> "[" + (start + 60 * minute) + ",\"80\"]")
                                .collect(Collectors.joining(",")));
        cluster.serve("/api/v1/query_range", request -> new StandIns.Answer(200, series));
        StringBuilder printed = new StringBuilder();
        for (MatchResult line : COMMAND.matcher(page).results().toList()) {
            List<String> words = new ArrayList<>(List.of(line.group(1).split(" +")));
            for (int i = 1; i < words.size(); i++) {
                switch (words.get(i - 1)) {
                    case "--input", "--output" ->
                        words.set(i, folder.resolve(words.get(i)).toString());
                    case "--prometheus" -> words.set(i, cluster.address(""));
                    default -> {}
                }
            }
            if (words.get(0).equals("collect")) {
                words.addAll(List.of("--config", cluster.config().toString()));
            }
            printed.append(CliRun.of(words.toArray()).assertDone().out());
        }
        assertThat(printed).contains("GPU efficiency: 0.800", "1 submitted, 1 scored");
        assertThat(folder.resolve("report/report.html")).content().contains("80.0%");
    }
}
