package dev.headroom.grid.offer;

import java.util.List;

/** Classes of jobs by a measure. Each holds the values up to and including its bound, and the last all the rest. */
record JobClasses(List<Double> bounds, List<String> names) {
    static final JobClasses SIZES = new JobClasses(List.of(1.0, 8.0, 64.0), List.of("1", "2-8", "9-64", "over 64"));
    static final JobClasses LENGTHS = new JobClasses(
            List.of(9e5, 6 * 3.6e6, 24 * 3.6e6), List.of("up to 15 min", "15 min to 6 h", "6 to 24 h", "over 24 h"));

    int of(double value) {
        int index = 0;
        while (index < bounds.size() && value > bounds.get(index)) {
            index++;
        }
        return index;
    }

    int count() {
        return names.size();
    }
}
