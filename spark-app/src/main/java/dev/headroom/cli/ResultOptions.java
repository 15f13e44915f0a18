package dev.headroom.cli;

import dev.headroom.result.Result;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of a command whose result is one JSON file. */
final class ResultOptions {
    private static final String STANDARD_OUTPUT = "-";

    @Option(
            names = "--output",
            paramLabel = "FILE",
            order = 2,
            description = "Write the result as JSON; - prints it in place of the summary.")
    private @Nullable String output;

    /** The file to write, if any. */
    @Nullable
    String file() {
        return STANDARD_OUTPUT.equals(output) ? null : output;
    }

    <R extends Result> void show(Console console, R result, Function<R, String> summary) {
        console.show(result, STANDARD_OUTPUT.equals(output) ? result.toJson() : summary.apply(result));
        Optional.ofNullable(file()).ifPresent(console::wrote);
    }
}
