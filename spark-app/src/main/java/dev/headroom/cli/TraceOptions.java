package dev.headroom.cli;

import dev.headroom.Trace;
import dev.headroom.core.FlagGroup;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import picocli.CommandLine.Option;

/** The options of a command that asks a question of a trace: which data, how to read it, and which jobs. */
final class TraceOptions extends SettingsOptions {
    @Option(
            names = "--input",
            required = true,
            paramLabel = "PATH",
            order = 1,
            description = "A store, or a file, folder, glob or archive; raw inputs can be repeated.")
    private List<String> inputs = new ArrayList<>();

    TraceOptions(FlagGroup... own) {
        super(ArrayUtils.addAll(own, FlagGroup.FORMAT, FlagGroup.SELECTION));
    }

    /** Returns the options that name the same data from any folder. */
    List<String> naming(Storage storage) {
        return Stream.of("--input", "--telemetry")
                .flatMap(option -> (option.equals("--input") ? inputs : values(option))
                        .stream().flatMap(name -> Stream.of(option, Storage.display(storage.path(name)))))
                .toList();
    }

    Trace read(Settings settings) {
        return Sessions.headroom(settings).read(inputs);
    }
}
