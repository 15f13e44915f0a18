package dev.headroom.grid.solver;

/** What a schedule should make as large as it can. */
public enum Objective {
    /** The sum of the calls' sizes, which may favour some calls and starve others. */
    SUM,
    /** The size of the smallest call: what can be promised for every one. */
    FIRM
}
