package dev.headroom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.core.InputException;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.report.MetricsText;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of a command whose main figures Prometheus can take. */
final class MetricsOptions {
    @Option(
            names = "--metrics",
            paramLabel = "FILE",
            order = 20,
            description = "Also write the main figures in Prometheus' text format.")
    private @Nullable String file;

    boolean given() {
        return file != null;
    }

    void check(Settings settings) {
        Storage storage = Storage.standalone();
        if (file == null) {
            return;
        }
        try (Outputs trial = new Outputs(storage).protecting(settings)) {
            trial.check(storage.path(file));
        }
        requireOwn(storage, file);
    }

    /** Telemetry may be in the same format, so only Headroom's own metrics are ever replaced. */
    private static void requireOwn(Storage storage, String file) {
        if (storage.status(storage.path(file)).isEmpty()) {
            return;
        }
        try (InputStream in = storage.open(storage.path(file))) {
            if (!MetricsText.OPENING.startsWith(new String(in.readNBytes(MetricsText.OPENING.length()), UTF_8))) {
                throw new InputException("cannot write " + file + ": it holds something other than Headroom's metrics");
            }
        } catch (IOException e) {
            throw InputException.cannot("read " + file, e);
        }
    }

    void write(Console console, Supplier<String> text) {
        if (file != null) {
            Storage storage = Storage.standalone();
            requireOwn(storage, file);
            storage.replace(storage.path(file), text.get());
            console.wrote(file);
        }
    }
}
