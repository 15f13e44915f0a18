package dev.headroom.cli;

import dev.headroom.core.FlagGroup;
import dev.headroom.core.InputException;
import dev.headroom.core.Text;
import dev.headroom.result.IngestResult;
import dev.headroom.result.WriteMode;
import dev.headroom.settings.SettingsCheck;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "ingest", description = "Read raw files into a store of Parquet tables.")
final class IngestCommand extends Subcommand implements Runnable {
    @Option(
            names = "--input",
            required = true,
            paramLabel = "PATH",
            order = 1,
            description = "A file, folder, glob or archive; can be repeated.")
    private List<String> inputs = new ArrayList<>();

    @Option(names = "--output", required = true, paramLabel = "STORE", order = 2, description = "The store's folder.")
    private String store = "";

    @Option(names = "--append", order = 3, description = "Add to the store; overlapping input is counted once.")
    private boolean append;

    @Option(names = "--overwrite", order = 4, description = "Replace the store.")
    private boolean overwrite;

    @Mixin
    private SettingsOptions common = new SettingsOptions(FlagGroup.FORMAT);

    @Override
    public void run() {
        if (append && overwrite) {
            throw new InputException("give --append or --overwrite, not both");
        }
        WriteMode mode = append ? WriteMode.APPEND : overwrite ? WriteMode.OVERWRITE : WriteMode.CREATE;
        IngestResult result =
                Sessions.headroom(SettingsCheck.READ.check(common.settings())).ingest(inputs, store, mode);
        console.show(
                result,
                Text.printable(result.store()) + " holds " + Text.count(result.jobs(), "job") + " with "
                        + Text.count(result.attempts(), "attempt")
                        + (result.sampleDays() == 0
                                ? ""
                                : " and " + Text.count(result.sampleDays(), "day") + " of samples")
                        + ", from " + String.join(", ", result.sources()) + ".\n");
    }
}
