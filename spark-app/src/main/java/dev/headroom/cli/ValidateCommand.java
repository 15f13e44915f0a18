package dev.headroom.cli;

import dev.headroom.core.InputException;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.report.ValidationSummary;
import dev.headroom.result.ValidationResult;
import dev.headroom.settings.SettingsCheck;
import dev.headroom.tools.datasets.Catalog;
import dev.headroom.tools.datasets.Dataset;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "validate", description = "Set a public trace's published figures against measured ones.")
final class ValidateCommand extends Subcommand implements Callable<Integer> {
    private static final String DOWNLOADS = "headroom-data/";

    @Parameters(paramLabel = "NAME", description = "mit-supercloud, philly, alibaba-pai or helios.")
    private String name = "";

    @Option(names = "--input", paramLabel = "PATH", description = "The trace's folder or archive, or a store of it.")
    private @Nullable String input;

    @Option(names = "--download", description = "First download it into --input (default: " + DOWNLOADS + "NAME).")
    private boolean download;

    @Mixin
    private ResultOptions output = new ResultOptions();

    @Mixin
    private DownloadOptions downloading = new DownloadOptions();

    @Mixin
    private SettingsOptions common = new SettingsOptions();

    @Override
    public Integer call() {
        Dataset dataset = Catalog.named(name);
        if (input == null && !download) {
            throw new InputException("give --input with the files of " + name + ", or --download to fetch them");
        }
        Settings settings = SettingsCheck.ANALYZE.check(common.settings());
        String trace = input == null ? DOWNLOADS + name : input;
        String resultFile = output.file();
        Storage storage = Storage.standalone();
        Outputs.checkWritable(storage, resultFile);
        if (download) {
            downloading.fetch(dataset, storage, storage.path(trace), console.err());
        }
        ValidationResult result = Sessions.headroom(settings).validate(name, trace, resultFile);
        output.show(console, result, ValidationSummary::of);
        return result.reproduced() ? Main.DONE : Main.COMPARISON_FAILED;
    }
}
