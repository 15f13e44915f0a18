package dev.headroom.cli;

import dev.headroom.Trace;
import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.report.AceSummary;
import dev.headroom.report.JobSummary;
import dev.headroom.result.AceResult;
import dev.headroom.result.JobReport;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "analyze",
        description = "Score how much of the allocated GPU time was used, and show who wastes the rest.")
final class AnalyzeCommand implements Runnable {
    private static final String STANDARD_OUTPUT = "-";

    @Spec
    private CommandSpec command;

    @Mixin
    private TraceOptions input = new TraceOptions();

    @Option(
            names = "--output",
            paramLabel = "FILE",
            order = 2,
            description = "Write the result as JSON, and the per-job table beside it; - prints the JSON.")
    private @Nullable String output;

    @Option(
            names = "--jobs",
            paramLabel = "FILE",
            order = 3,
            description = "Write the per-job table here instead: CSV for a .csv name, else Parquet.")
    private @Nullable String jobsFile;

    @Option(names = "--job", paramLabel = "ID", order = 4, description = "Explain one job instead.")
    private @Nullable String jobId;

    @Option(
            names = "--assume-util",
            paramLabel = "0..1",
            order = 40,
            description = "The utilization to assume for unmeasured jobs.")
    private @Nullable Double assumedUtilization;

    @Option(
            names = "--workload",
            paramLabel = "KIND",
            order = 41,
            description = "Take the threshold of this kind of work, such as large-training.")
    private @Nullable String workload;

    @Override
    public void run() {
        Settings settings = input.settings()
                .withIfGiven("ace.assume-util", assumedUtilization)
                .withIfGiven("ace.workload", workload);
        String resultFile = STANDARD_OUTPUT.equals(output) ? null : output;
        String tableFile = jobsFile != null || resultFile == null || jobId != null
                ? jobsFile
                : resultFile.replaceFirst("(?i)\\.json$", "") + ".jobs.parquet";
        if (tableFile != null && (jobId != null || tableFile.equals(resultFile))) {
            throw new InputException("--jobs needs a file of its own, and does not go with --job");
        }
        List<String> files =
                Stream.of(resultFile, tableFile).filter(Objects::nonNull).toList();
        checkWritable(files);
        Console console = Console.of(command);
        try (Trace trace = input.read(settings)) {
            if (jobId == null) {
                AceResult result = trace.analyze(resultFile, tableFile);
                console.warn(result.warnings());
                console.print(STANDARD_OUTPUT.equals(output) ? result.toJson() : AceSummary.of(result));
            } else {
                explain(trace, jobId, resultFile, console);
            }
        }
        files.forEach(console::wrote);
    }

    private static void checkWritable(List<String> files) {
        Storage storage = Storage.standalone();
        try (Outputs outputs = new Outputs(storage)) {
            files.forEach(file -> outputs.check(storage.path(file)));
        }
    }

    private void explain(Trace trace, String id, @Nullable String resultFile, Console console) {
        JobReport report = trace.explain(id);
        if (resultFile != null) {
            try (Outputs outputs = trace.outputs()) {
                outputs.write(Storage.standalone().path(resultFile), Json.pretty(report));
                outputs.commit();
            }
        }
        console.print(STANDARD_OUTPUT.equals(output) ? Json.pretty(report) : JobSummary.of(report));
    }
}
