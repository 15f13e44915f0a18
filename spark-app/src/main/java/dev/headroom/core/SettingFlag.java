package dev.headroom.core;

import java.util.Arrays;
import java.util.List;

/**
 * A flag of the command line that stands for a setting.
 *
 * @param usage its names and then its value's label, if it takes one, such as {@code --zone ZONE}
 */
public record SettingFlag(String usage, FlagKind kind, String key, String help) {
    public List<String> names() {
        return Arrays.stream(usage.split(" "))
                .filter(word -> word.startsWith("--"))
                .toList();
    }

    public String label() {
        return usage.substring(usage.lastIndexOf(' ') + 1);
    }
}
