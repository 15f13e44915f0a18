package dev.headroom.cli;

import dev.headroom.Trace;
import dev.headroom.core.FlagGroup;
import dev.headroom.core.InputException;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.report.AceSummary;
import dev.headroom.report.JobSummary;
import dev.headroom.report.MetricsText;
import dev.headroom.result.AceResult;
import dev.headroom.settings.SettingsCheck;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "analyze",
        description = "Score how much of the allocated GPU time was used, and show who wastes the rest.")
final class AnalyzeCommand extends Subcommand implements Runnable {

    @Mixin
    private TraceOptions input = new TraceOptions(FlagGroup.SITE, FlagGroup.OWNERS, FlagGroup.ANALYZE);

    @Mixin
    private MetricsOptions metrics = new MetricsOptions();

    @Mixin
    private ResultOptions output = new ResultOptions();

    @Option(
            names = "--jobs",
            paramLabel = "FILE",
            order = 3,
            description = "The per-job table: CSV for a .csv name, else Parquet (default: beside --output).")
    private @Nullable String jobsFile;

    @Option(
            names = "--job",
            paramLabel = "ID",
            order = 4,
            description = "Explain one job instead; an --output that ends in .html gets its page.")
    private @Nullable String jobId;

    @Override
    public void run() {
        Settings settings = SettingsCheck.ANALYZE.check(input.settings());
        String resultFile = output.file();
        if (jobId != null && jobsFile != null) {
            throw new InputException("give --job or --jobs, not both");
        }
        if (jobId != null && metrics.given()) {
            throw new InputException("give --job or --metrics, not both");
        }
        metrics.check(settings);
        String tableFile = jobsFile != null || resultFile == null || jobId != null
                ? jobsFile
                : resultFile.replaceFirst("(?i)\\.json$", "") + ".jobs.parquet";
        Outputs.checkWritable(Storage.standalone(), resultFile, tableFile);
        try (Trace trace = input.read(settings)) {
            if (jobId != null) {
                output.show(console, trace.explain(jobId, resultFile), JobSummary::of);
            } else {
                AceResult result = trace.analyze(resultFile, tableFile);
                output.show(console, result, AceSummary::of);
                metrics.write(console, () -> MetricsText.of(result));
            }
        }
        Optional.ofNullable(tableFile).ifPresent(console::wrote);
    }
}
