package dev.headroom.cli;

import dev.headroom.core.DefaultsText;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "settings",
        description = "Print the settings with their defaults and meanings, in the form that --config reads.")
final class SettingsCommand extends Subcommand implements Runnable {
    @Parameters(arity = "0..1", paramLabel = "GROUP", description = "Only the file with this group, such as ace.")
    private @Nullable String group;

    @Override
    public void run() {
        console.print(DefaultsText.of(group));
    }
}
