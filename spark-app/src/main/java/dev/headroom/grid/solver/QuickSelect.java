package dev.headroom.grid.solver;

/** Finds an order statistic in linear time. Prices tie often, so each round sets the pivot's equals aside. */
final class QuickSelect {
    private QuickSelect() {}

    /** The value at {@code rank} (from 0) among the first {@code length} values, which are reordered. */
    static double select(double[] values, int length, int rank) {
        int low = 0;
        int high = length;
        while (true) {
            double pivot = median(values[low], values[(low + high) >>> 1], values[high - 1]);
            int below = low;
            int above = high;
            int i = low;
            while (i < above) {
                double value = values[i];
                if (value < pivot) {
                    values[i++] = values[below];
                    values[below++] = value;
                } else if (value > pivot) {
                    values[i] = values[--above];
                    values[above] = value;
                } else {
                    i++;
                }
            }
            if (rank < below) {
                high = below;
            } else if (rank >= above) {
                low = above;
            } else {
                return pivot;
            }
        }
    }

    private static double median(double a, double b, double c) {
        if (a < b) {
            return b < c ? b : a < c ? c : a;
        }
        return a < c ? a : b < c ? c : b;
    }
}
