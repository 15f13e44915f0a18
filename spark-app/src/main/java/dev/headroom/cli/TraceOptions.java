package dev.headroom.cli;

import dev.headroom.Trace;
import dev.headroom.core.Settings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that asks a question of a trace: which data, how to read it, and which jobs. */
final class TraceOptions {
    @Option(
            names = "--input",
            required = true,
            paramLabel = "PATH",
            order = 1,
            description = "A store, or a file, folder, glob or archive; raw inputs can be repeated.")
    private List<String> inputs = new ArrayList<>();

    @Mixin
    private FormatOptions format = new FormatOptions();

    @Option(names = "--from", paramLabel = "TIME", order = 30, description = "The window's start, as a date or time.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "TIME", order = 31, description = "The window's end, which is not part of it.")
    private @Nullable String to;

    @Option(names = "--cluster", paramLabel = "NAME", order = 32, description = "Only this cluster's jobs.")
    private @Nullable String cluster;

    @Option(names = "--partition", paramLabel = "NAME", order = 33, description = "Only this partition's jobs.")
    private @Nullable String partition;

    @Mixin
    private SettingsOptions common = new SettingsOptions();

    Settings settings() {
        return format.applyTo(common.settings())
                .withIfGiven("select.from", from)
                .withIfGiven("select.to", to)
                .withIfGiven("select.cluster", cluster)
                .withIfGiven("select.partition", partition);
    }

    Trace read(Settings settings) {
        return Sessions.headroom(settings).read(inputs);
    }
}
