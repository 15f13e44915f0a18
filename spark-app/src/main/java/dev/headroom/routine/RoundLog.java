package dev.headroom.routine;

import dev.headroom.core.InputException;
import dev.headroom.core.Warning;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gathers what a round has to tell. A step that fails is noted here, and the round goes on. */
final class RoundLog {
    final Set<String> faults = new LinkedHashSet<>();
    final List<Warning> warnings = new ArrayList<>();

    /** The warnings of the results that the round wrote, which are worded already. */
    final Set<String> resultWarnings = new LinkedHashSet<>();

    final List<String> reports = new ArrayList<>();
    int notices;

    /** Runs a step, and tells whether it ended without an input fault. A fault of Headroom's own is thrown on. */
    boolean attempt(String action, Runnable step) {
        try {
            step.run();
            return true;
        } catch (Exception e) {
            if (InputException.behind(e).isEmpty()) {
                throw e;
            }
            fail(action, reason(e));
            return false;
        }
    }

    void fail(String action, String reason) {
        faults.add("could not " + action + ": " + reason);
    }

    static String reason(Exception failure) {
        return InputException.behind(failure)
                .map(InputException::withFlags)
                .orElseGet(() -> failure.toString().lines().findFirst().orElse(""));
    }
}
