package dev.headroom.model;

import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Takes the seeds, dates, counters, versions and hashes off a job's name. It runs for every job, so it uses no regex. */
public final class NameStem {
    private static final int SHORTEST_HASH = 6;

    /** Most jobs share a few names. Threads may overwrite each other's entries, which only costs a repeat. */
    private static final @Nullable Known[] RECENT = new Known[1024];

    private record Known(String name, String stem) {}

    private NameStem() {}

    /** Returns {@code ppo_lr_seed} for {@code ppo_lr1e-4_seed7}. A name that is only a number stays whole. */
    public static String of(String name) {
        int slot = Math.floorMod(name.hashCode(), RECENT.length);
        Known known = RECENT[slot];
        if (known == null || !known.name.equals(name)) {
            known = new Known(name, stem(name));
            RECENT[slot] = known;
        }
        return known.stem;
    }

    private static String stem(String name) {
        int firstDigit = 0;
        while (firstDigit < name.length() && !isDigit(name, firstDigit)) {
            firstDigit++;
        }
        if (firstDigit == name.length()) {
            return name;
        }
        StringBuilder stem = new StringBuilder(name.length());
        for (int from = 0; from < name.length(); ) {
            int start = from;
            while (start < name.length() && !Character.isLetterOrDigit(name.charAt(start))) {
                start++;
            }
            int end = start;
            while (end < name.length() && Character.isLetterOrDigit(name.charAt(end))) {
                end++;
            }
            String word =
                    isHash(name, start, end) || isVersion(name, start, end) ? "" : withoutNumbers(name, start, end);
            if (!word.isEmpty()) {
                stem.append(name, stem.isEmpty() && from > 0 ? start : from, start)
                        .append(word);
            }
            from = end;
        }
        return stem.isEmpty() ? name : stem.toString();
    }

    /** A number with a one-letter unit stays, as in {@code 70b} and {@code 3d}, since it tells programs apart. */
    private static String withoutNumbers(String name, int start, int end) {
        StringBuilder word = new StringBuilder(end - start);
        for (int at = start; at < end; ) {
            if (!isDigit(name, at)) {
                word.append(name.charAt(at++));
                continue;
            }
            int number = at;
            while (isDigit(name, at)) {
                at++;
            }
            // The e of 1e-4, and the T and Z of 2026-03-02T10Z, belong to the number.
            if (at < end
                    && "eET".indexOf(name.charAt(at)) >= 0
                    && isDigit(name, name.startsWith("-", at + 1) ? at + 2 : at + 1)) {
                at++;
            } else if (at + 1 == end && name.charAt(at) == 'Z') {
                at++;
            } else if (at + 1 == end) {
                word.append(name, number, at);
            }
        }
        return word.toString();
    }

    private static boolean isVersion(String name, int start, int end) {
        return start < end && name.charAt(start) == 'v' && StringUtils.isNumeric(name.substring(start + 1, end));
    }

    private static boolean isHash(String name, int start, int end) {
        boolean digits = false;
        for (int at = start; at < end; at++) {
            if (Character.digit(name.charAt(at), 16) < 0) {
                return false;
            }
            digits |= isDigit(name, at);
        }
        return digits && end - start >= SHORTEST_HASH;
    }

    private static boolean isDigit(String name, int at) {
        return at < name.length() && name.charAt(at) >= '0' && name.charAt(at) <= '9';
    }
}
