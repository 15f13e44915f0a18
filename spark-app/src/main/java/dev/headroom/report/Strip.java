package dev.headroom.report;

/** A small chart of means over equal steps of time, without axes. A step without samples is a break. */
final class Strip {
    private Strip() {}

    /** {@code full} is the value at the top. */
    static Html of(String description, ChartColour tone, double[] values, double full) {
        StringBuilder known = new StringBuilder();
        StringBuilder missing = new StringBuilder();
        for (int from = 0; from < values.length; ) {
            boolean gap = Double.isNaN(values[from]);
            int to = from;
            StringBuilder path =
                    (gap ? missing : known).append('M').append(from).append(" 100");
            long drawn = -1;
            for (; to < values.length && Double.isNaN(values[to]) == gap; to++) {
                // Zero keeps a thin line, so that it differs from a break.
                long top = gap ? 0 : Math.round(97 * (1 - Math.min(1, full > 0 ? values[to] / full : 0)));
                if (top != drawn) {
                    path.append('H').append(to).append('V').append(top);
                    drawn = top;
                }
            }
            path.append('H').append(to).append("V100Z");
            from = to;
        }
        return Html.of(
                "<svg class='strip' role='img' aria-label='{}' viewBox='0 0 {} 100' preserveAspectRatio='none'><path class='area {}' d='{}'/><path class='gap' d='{}'/></svg>",
                description,
                values.length,
                tone.cssClass(),
                known,
                missing);
    }
}
