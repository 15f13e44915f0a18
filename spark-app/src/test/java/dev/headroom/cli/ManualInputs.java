package dev.headroom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Small stand-ins for the files that the manual's commands name. */
record ManualInputs(Path folder) {
    private static final String INSTANCE = """
            {"steps": 21, "step_minutes": 15, "preemption_minutes": 1.5, "calls": [{"start": 17, "steps": 1}],
             "capacity": [8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8],
             "jobs": [{"release": 0, "deadline": 21, "baseline_start": 0, "duration": 20, "size": 8}]}""";

    Map<String, Path> create() throws IOException {
        Path slurm = generate("slurm", "--source", "sacct", "--dcgm", "--jobs", 300, "--days", 19);
        Path helios = generate("helios", "--source", "helios", "--archive", "--jobs", 600, "--days", 19);
        Path swf = generate("swf", "--source", "swf", "--jobs", 200, "--days", 19);
        Path store = folder.resolve("store");
        Path releases = Files.writeString(folder.resolve("releases.csv"), """
                job_id,requested_gpus,used_gpus,duration_minutes,state,job_name,release,cluster
                1,4,2,450,COMPLETED,train,v1.9,synthetic
                2,4,2,300,COMPLETED,train,v1.10,synthetic
                """);
        CliRun.of("ingest", "--input", slurm, "--input", releases, "--output", store)
                .assertDone();
        Map<String, Path> inputs = new HashMap<>();
        List.of("sacct.txt", "march.txt", "april.txt").forEach(name -> inputs.put(name, slurm.resolve("sacct.txt")));
        Path cases = Path.of("src/test/resources/cases").toAbsolutePath();
        inputs.put("accounting", cases.resolve("pbs-accounting-log/20260302"));
        inputs.put("qstat.json", cases.resolve("pbs-qstat-json/qstat.json"));
        inputs.put("STORE", store);
        inputs.put("dcgm.json", slurm.resolve("dcgm"));
        inputs.put("data.zip", helios.resolve("data.zip"));
        inputs.put("venus-half-year", helios.resolve("data.zip"));
        inputs.put("helios", helios.resolve("data.zip"));
        inputs.put("helios-venus", helios.resolve("data.zip"));
        inputs.put("theta_2022.swf", swf);
        inputs.put("jobs.csv", Path.of("../datasets/samples/jobs.csv").toAbsolutePath());
        inputs.put("pods.json", Files.writeString(folder.resolve("pods.json"), """
                {"kind": "List", "items": [{"kind": "Pod", "metadata": {"name": "train", "namespace": "ml", "creationTimestamp": "2025-03-04T00:00:00Z"},
                 "spec": {"containers": [{"name": "main", "resources": {"limits": {"nvidia.com/gpu": "1"}}}]}, "status": {"phase": "Pending"}}]}"""));
        for (String name : List.of("week.json", "other.json.gz")) {
            try (OutputStream file = Files.newOutputStream(folder.resolve(name));
                    OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(file) : file) {
                out.write(INSTANCE.getBytes(UTF_8));
            }
            inputs.put(name, folder.resolve(name));
        }
        return inputs;
    }

    private Path generate(String name, Object... options) {
        CliRun.of(Stream.concat(Stream.of("generate", "--output", folder.resolve(name)), Stream.of(options))
                        .toArray())
                .assertDone();
        return folder.resolve(name);
    }
}
