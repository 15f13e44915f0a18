package dev.headroom.cli;

import dev.headroom.core.FlagGroup;
import dev.headroom.core.FlagKind;
import dev.headroom.core.SettingFlag;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that every command with settings shares, and its own flags that stand for settings. */
class SettingsOptions {
    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            order = 90,
            description = "Change one setting; outranks --config.")
    private Map<String, String> assignments = new LinkedHashMap<>();

    @Option(
            names = "--config",
            paramLabel = "FILE",
            order = 91,
            description = "A HOCON file of settings; outranks --preset.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = "--preset",
            paramLabel = "NAME",
            order = 92,
            description = "A named group of settings. There are " + Settings.PRESETS + ".")
    private List<String> presets = new ArrayList<>();

    private final FlagGroup[] groups;
    private final Map<SettingFlag, OptionSpec> options = new LinkedHashMap<>();

    SettingsOptions(FlagGroup... groups) {
        this.groups = groups;
    }

    @Spec
    void declareFlags(CommandSpec mixin) {
        for (FlagGroup group : groups) {
            int order = group.order;
            for (SettingFlag flag : group.flags) {
                OptionSpec option = optionFor(flag).order(order++).build();
                options.put(flag, option);
                mixin.addOption(option);
            }
        }
    }

    private static OptionSpec.Builder optionFor(SettingFlag flag) {
        OptionSpec.Builder option = OptionSpec.builder(flag.names().toArray(String[]::new))
                .paramLabel(flag.label())
                .description(flag.help().replace("%", "%%"));
        return switch (flag.kind()) {
            case TEXT, ITEM -> option.type(String.class);
            case NUMBER -> option.type(Double.class);
            case WHOLE -> option.type(Integer.class);
            case PERCENT -> option.type(String.class).converters(text -> text.replaceFirst("\\s*%$", ""));
            case TOGGLE -> option.type(Boolean.class);
            case REPEATED -> option.type(List.class).auxiliaryTypes(String.class);
            case LIST -> option.type(List.class).auxiliaryTypes(String.class).splitRegex(",");
        };
    }

    /** Returns what was given for a flag that can be repeated. */
    List<String> values(String flag) {
        return options.values().stream()
                .filter(option -> option.longestName().equals(flag))
                .flatMap(option -> option.originalStringValues().stream())
                .toList();
    }

    boolean given(String flag) {
        return options.values().stream()
                .anyMatch(option -> option.longestName().equals(flag) && option.getValue() != null);
    }

    /** The presets, the files, the assignments and the flags, each on top of those before. */
    Settings settings() {
        return settings(List.of());
    }

    /** The same, with some files that the command found itself beneath those that the user named. */
    Settings settings(List<String> foundFiles) {
        Settings settings = Settings.defaults();
        for (String preset : presets) {
            settings = settings.withPreset(preset);
        }
        for (String file : Stream.concat(foundFiles.stream(), files.stream()).toList()) {
            settings = settings.withFile(Storage.standalone(), file);
        }
        for (Map.Entry<String, String> assignment : assignments.entrySet()) {
            settings = settings.with(assignment.getKey().strip(), assignment.getValue());
        }
        for (Map.Entry<SettingFlag, OptionSpec> option : options.entrySet()) {
            SettingFlag flag = option.getKey();
            Object value = option.getValue().getValue();
            if (value != null) {
                settings = settings.with(flag.key(), flag.kind() == FlagKind.ITEM ? List.of(value) : value);
            }
        }
        return settings;
    }
}
