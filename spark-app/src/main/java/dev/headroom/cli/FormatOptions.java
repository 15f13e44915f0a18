package dev.headroom.cli;

import dev.headroom.core.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How raw files are read. */
final class FormatOptions {
    @Option(
            names = "--source",
            paramLabel = "NAME",
            order = 20,
            description = "The format, if it is not to be recognised from the content.")
    private @Nullable String source;

    @Option(
            names = "--input-path",
            paramLabel = "NAME",
            order = 21,
            description = "The kind of input: sacct, dcgm, k8s_metrics or claw.")
    private @Nullable String inputPath;

    @Option(
            names = "--telemetry",
            paramLabel = "PATH",
            order = 22,
            description = "GPU measurements to join to the jobs; can be repeated.")
    private @Nullable List<String> telemetry;

    @Option(
            names = "--columns",
            paramLabel = "A,B,...",
            order = 23,
            description = "The columns of a file without a header.")
    private @Nullable String columns;

    @Option(
            names = "--delimiter",
            paramLabel = "TEXT",
            order = 24,
            description = "The field delimiter, if it cannot be found from the header.")
    private @Nullable String delimiter;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            order = 25,
            description = "The zone of times that name none, such as Europe/Berlin.")
    private @Nullable String zone;

    @Option(
            names = "--recipe",
            paramLabel = "NAME",
            order = 26,
            description = "default, or published to follow a public trace's published result.")
    private @Nullable String recipe;

    Settings applyTo(Settings settings) {
        return settings.withIfGiven("input.source", source)
                .withIfGiven("input.path", inputPath)
                .withIfGiven("input.telemetry", telemetry)
                .withIfGiven("input.columns", columns)
                .withIfGiven("input.delimiter", delimiter)
                .withIfGiven("input.zone", zone)
                .withIfGiven("input.recipe", recipe);
    }
}
