package dev.headroom.cli;

import dev.headroom.analysis.routine.Round;
import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.report.RoutineSummary;
import dev.headroom.routine.Home;
import dev.headroom.routine.Routine;
import dev.headroom.settings.SettingsCheck;
import java.time.InstantSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "routine",
        description = "Run hourly: collect, append, list idle jobs, write notices, and each month a report and a bill.")
final class RoutineCommand extends Subcommand implements Runnable {
    @Option(
            names = "--home",
            required = true,
            paramLabel = "DIR",
            order = 1,
            description = "The folder for the store and the results; it may hold headroom.conf and site.conf.")
    private String folder = "";

    @Mixin
    private SettingsOptions common = new SettingsOptions();

    @Override
    public void run() {
        try (Home home = new Home(Storage.standalone(), folder)) {
            Settings settings = SettingsCheck.ROUTINE.check(
                    common.settings(home.settingsFile().stream().toList()));
            Round round = Routine.run(Sessions.session(), settings, home, InstantSource.system());
            console.show(round, RoutineSummary.of(round));
            if (!round.faults().isEmpty()) {
                throw new InputException("the round " + String.join("\nIt also ", round.faults()));
            }
        }
    }
}
