package dev.headroom.cli;

import dev.headroom.Trace;
import dev.headroom.core.FlagGroup;
import dev.headroom.core.InputException;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.fleet.SiteFile;
import dev.headroom.report.ComparisonSummary;
import dev.headroom.result.Comparison;
import dev.headroom.settings.SettingsCheck;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "compare",
        description = "Set hours per job, energy and ACE side by side for two releases, months, periods or stores.",
        footer = "An --output that ends in .html gets a page.")
final class CompareCommand extends Subcommand implements Callable<Integer> {

    @Mixin
    private TraceOptions input = new TraceOptions(FlagGroup.SITE, FlagGroup.OWNERS, FlagGroup.COMPARE);

    @Mixin
    private ResultOptions output = new ResultOptions();

    @Option(
            names = "--baseline",
            paramLabel = "PATH",
            order = 5,
            description = "An earlier store or export, to compare the input with.")
    private @Nullable String baseline;

    @Override
    public Integer call() {
        if (input.given("--release-column") && input.given("--release-pattern")) {
            throw new InputException("give --release-column or --release-pattern, not both");
        }
        Settings settings = SettingsCheck.COMPARE.check(input.settings());
        String resultFile = output.file();
        Outputs.checkWritable(Storage.standalone(), resultFile);
        SiteFile.of(Storage.standalone(), settings);
        try (Trace trace = input.read(settings);
                Trace earlier =
                        baseline == null ? null : Sessions.headroom(settings).read(baseline)) {
            Comparison comparison = trace.compare(earlier, resultFile);
            output.show(console, comparison, ComparisonSummary::of);
            return comparison.exceeded() ? Main.COMPARISON_FAILED : Main.DONE;
        }
    }
}
