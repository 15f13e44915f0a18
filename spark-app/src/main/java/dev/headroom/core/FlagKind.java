package dev.headroom.core;

/** What a flag takes. */
public enum FlagKind {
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
