package dev.headroom.cli;

import dev.headroom.Trace;
import dev.headroom.analysis.routine.NoticeBatch;
import dev.headroom.analysis.routine.NoticeSettings;
import dev.headroom.analysis.routine.NoticeTemplate;
import dev.headroom.core.FlagGroup;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.report.RoutineSummary;
import dev.headroom.settings.SettingsCheck;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "notices",
        description = "Write a mail for each user whose jobs are idle or use little. It sends nothing.")
final class NoticesCommand extends Subcommand implements Runnable {
    @Mixin
    private TraceOptions input = new TraceOptions(FlagGroup.OWNERS, FlagGroup.IDLE, FlagGroup.NOTICES);

    @Option(
            names = "--output",
            required = true,
            paramLabel = "DIR",
            order = 2,
            description = "The folder for the .eml files.")
    private String output = "";

    @Override
    public void run() {
        Settings settings = SettingsCheck.NOTICES.check(input.settings());
        // A slip in these should not wait for a large trace to be read.
        Storage storage = Storage.standalone();
        Outputs.checkWritable(storage, new Path(storage.path(output), "trial.eml").toString());
        NoticeTemplate.read(storage, NoticeSettings.of(settings));
        try (Trace trace = input.read(settings)) {
            NoticeBatch batch = trace.notices(output, input.naming(storage).toArray(String[]::new));
            console.show(batch, RoutineSummary.of(batch));
        }
    }
}
