package dev.headroom.cli;

import dev.headroom.Trace;
import dev.headroom.core.FlagGroup;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.StudyFormat;
import dev.headroom.grid.study.Flex;
import dev.headroom.report.FlexSummary;
import dev.headroom.result.FlexResult;
import dev.headroom.settings.SettingsCheck;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "flex", description = "Find how much power could be given back to the grid by pausing jobs.")
final class FlexCommand extends Subcommand implements Runnable {
    @Mixin
    private TraceOptions input = new TraceOptions(FlagGroup.SITE, FlagGroup.CAPACITY, FlagGroup.FLEX);

    @Option(
            names = "--output",
            required = true,
            paramLabel = "DIR",
            order = 2,
            description = "The folder for flex.json, flex.html and the Parquet tables.")
    private String output = "";

    @Override
    public void run() {
        Settings settings = SettingsCheck.FLEX.check(input.settings());
        Storage storage = Storage.standalone();
        Path folder = storage.path(output);
        try (Outputs outputs = new Outputs(storage)) {
            Flex.check(settings, storage, outputs, folder);
        }
        FlexResult result;
        try (Trace trace = input.read(settings);
                StudyProgress progress = new StudyProgress(console.err())) {
            result = trace.flex(output, progress);
        }
        console.show(result, FlexSummary.of(result));
        console.wrote(Storage.display(new Path(folder, StudyFormat.FILE)));
        console.wrote(Storage.display(new Path(folder, Flex.PAGE_FILE)));
    }
}
