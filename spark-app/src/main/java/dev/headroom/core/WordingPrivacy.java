package dev.headroom.core;

/** How much a worded message hides. */
public enum WordingPrivacy {
    OPEN,
    /** A report that is passed on shows no folders and no rows of the input. */
    NO_PATHS,
    /** With pseudonyms it also shows no host, job, user, file or value of the input. */
    NO_NAMES
}
