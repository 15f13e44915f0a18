package dev.headroom.core;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** Finds the files that settings came from or that they name. No result may replace one. */
final class SettingFiles {
    private static final List<String> KEYS = List.of(
            "fleet.site",
            "flex.capacity",
            "flex.calls.file",
            "simulate.calls.file",
            "simulate.calls.signal",
            "simulate.what-if.file",
            "simulate.what-if.energy-price",
            "simulate.what-if.carbon",
            "notices.template",
            "collect.pseudonym-key-file",
            "collect.prometheus.token-file");

    private SettingFiles() {}

    static List<Path> of(Settings settings, Storage storage) {
        List<Path> files = new ArrayList<>();
        for (String name : Stream.concat(
                        settings.files().stream(), KEYS.stream().flatMap(key -> settings.optionalText(key).stream()))
                .toList()) {
            try {
                files.add(storage.path(name));
            } catch (InputException e) {
                // No result can be written to a path that cannot be used. The command that reads it says what is wrong.
            }
        }
        return files;
    }
}
