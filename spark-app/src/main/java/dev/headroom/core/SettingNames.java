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

    private static final Map<String, String> ARGUMENTS = Map.of(
            "--append", "the mode APPEND",
            "--overwrite", "the mode OVERWRITE",
            "--input", "the input",
            "--flex", "the study's folder",
            "--simulation", "the simulation's folder",
            "--site", "the site file");

    /** Indented lines are commands or rows of the input, and quotes hold users' text: both stay as they are. */
    private static final Pattern FLAG = Pattern.compile(
            "(?m)^  .*|(?<set>--set )|(?<!\\w)'[^'\\n]*'|`[^`\\n]*`|(?<![\\w/-])(?<flag>--[a-z][a-z-]*)(?![\\w=-])");

    private SettingNames() {}

    public static String inPlaceOfFlags(String message) {
        Matcher matcher = FLAG.matcher(message);
        return matcher.replaceAll(found -> Matcher.quoteReplacement(
                matcher.group("set") != null
                        ? "the setting "
                        : BY_FLAG.getOrDefault(found.group(), ARGUMENTS.getOrDefault(found.group(), found.group()))));
    }
}
