package dev.headroom.core;

import java.util.Arrays;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Messages are written with the command line's flags. A program or a notebook has settings instead. */
public final class SettingNames {
    /** The collector is only a command, so its flags stay. Of a flag in several groups, the first counts. */
    static final Map<String, String> BY_FLAG = Arrays.stream(FlagGroup.values())
            .filter(group -> group != FlagGroup.COLLECT)
            .flatMap(group -> group.flags.stream())
            .collect(Collectors.toMap(flag -> flag.names().get(0), SettingFlag::key, (first, later) -> first));

    private static final Map<String, String> OTHERS = Map.of(
            "--set ", "the setting ",
            "--append", "the mode APPEND",
            "--overwrite", "the mode OVERWRITE",
            "--input", "the input",
            "--flex", "the study's folder",
            "--simulation", "the simulation's folder",
            "--site", "the site file");

    /** Indented lines are commands or rows of the input, and quotes hold users' text: both stay as they are. */
    private static final Pattern FLAG =
            Pattern.compile("(?m)^  .*|--set |(?<!\\w)'[^'\\n]*'|`[^`\\n]*`|(?<![\\w/-])--[a-z][a-z-]*(?![\\w=-])");

    private SettingNames() {}

    public static String inPlaceOfFlags(String message) {
        return FLAG.matcher(message)
                .replaceAll(found -> Matcher.quoteReplacement(nameFor(found.group(), message.substring(found.end()))));
    }

    private static String nameFor(String found, String rest) {
        // Flex's --baseline is a setting, which messages give with its value; compare's is an argument.
        if (found.equals("--baseline") && !rest.startsWith(" fifo") && !rest.startsWith(" observed")) {
            return "a baseline trace";
        }
        return BY_FLAG.getOrDefault(found, OTHERS.getOrDefault(found, found));
    }
}
