package dev.headroom.grid.study;

import dev.headroom.grid.workload.SheddablePower;

/**
 * A run in the baseline, with its times in steps. One that rounding left with no step has {@code start == end}.
 *
 * @param oversize set aside, as larger than the cluster
 * @param turnaroundMinutes from submission to end, before rounding
 * @param power what pausing it sheds, in the subject's power unit
 */
record PlacedRun(
        int subject,
        boolean oversize,
        long submit,
        long start,
        long end,
        double turnaroundMinutes,
        double size,
        double power,
        SheddablePower.Origin origin,
        boolean pausable) {

    long duration() {
        return end - start;
    }

    boolean studied() {
        return !oversize && end > start;
    }
}
