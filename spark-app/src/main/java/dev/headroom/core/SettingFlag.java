package dev.headroom.core;

import java.util.Arrays;
import java.util.List;

/**
 * A flag of the command line that stands for a setting.
 *
 * @param usage its names and then its value's label, if it takes one, such as {@code --zone ZONE}
 */
public record SettingFlag(String usage, Kind kind, String key, String help) {
    /** What a flag takes. */
    public enum Kind {
        TEXT,
        NUMBER,
        WHOLE,
        /** A number, with or without the sign. */
        PERCENT,
        TOGGLE,
        /** A list with an item for each time that the flag is given. */
        REPEATED,
        /** The same, also split at commas. */
        LIST,
        /** One item, which may hold commas, for a setting that is a list. */
        ITEM;

        SettingFlag flag(String usage, String key, String help) {
            return new SettingFlag(usage, this, key, help);
        }
    }

    public List<String> names() {
        return Arrays.stream(usage.split(" "))
                .filter(word -> word.startsWith("--"))
                .toList();
    }

    public String label() {
        return usage.substring(usage.lastIndexOf(' ') + 1);
    }
}
