package dev.headroom.core;

/** What must be so of the whole trace for a warning to be true. Stores hold these names. */
public enum WarningCondition {
    ALWAYS,
    WITH_TELEMETRY,
    WITHOUT_TELEMETRY,
    /** No export of its cluster reaches past its time. */
    UNTIL_NEXT_EXPORT
}
