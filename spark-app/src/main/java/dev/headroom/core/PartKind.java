package dev.headroom.core;

/** What a part of a message holds. Stores hold these names, so none may change. */
public enum PartKind {
    TEXT,
    NUMBER,
    TIME,
    SETTING,
    ALTERNATIVES,
    HOST,
    JOB,
    USER,
    FILE,
    /** Any other text from the input. */
    QUOTED,
    /** Finished text, which may hold any name. */
    WORDED,
    COUNT,
    EXAMPLES,
    ROWS
}
