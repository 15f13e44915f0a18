package dev.headroom.ingest.join;

import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;

/** Finds a series' step: the time that one of its samples stands for. */
public final class SampleSteps {
    /** This many gaps of two alternating lengths show two overlapping exports, and not lost scrapes. */
    private static final int INTERLEAVED_GAPS = 12;

    private SampleSteps() {}

    /** Returns the median gap; 0 for fewer than two times. Two overlapping exports give the step of each, and not half. */
    public static int median(int[] times) {
        int[] gaps = new int[Math.max(0, times.length - 1)];
        Arrays.setAll(gaps, i -> times[i + 1] - times[i]);
        int from = 0;
        while (from + 1 < gaps.length) {
            int end = from + 2;
            while (end < gaps.length && gaps[end] == gaps[end - 2]) {
                end++;
            }
            boolean interleaved = end - from >= INTERLEAVED_GAPS && !similar(gaps[from], gaps[from + 1]);
            if (interleaved) {
                Arrays.fill(gaps, from, end, gaps[from] + gaps[from + 1]);
            }
            from = interleaved ? end : end - 1;
        }
        Arrays.sort(gaps);
        return gaps.length == 0 ? 0 : gaps[(gaps.length - 1) / 2];
    }

    /** Returns the median of some steps, given how often each was seen; 0 if there are none. */
    static int median(SortedMap<Integer, Long> countsByStep) {
        long remaining =
                countsByStep.values().stream().mapToLong(Long::longValue).sum();
        for (Map.Entry<Integer, Long> step : countsByStep.entrySet()) {
            remaining -= 2 * step.getValue();
            if (remaining <= 0) {
                return step.getKey();
            }
        }
        return 0;
    }

    private static boolean similar(int gap, int other) {
        return Math.abs(gap - other) <= Math.max(gap, other) / 100;
    }
}
