package dev.headroom.analysis.assessment;

import dev.headroom.model.Span;
import dev.headroom.store.CoveredPeriod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The time for which installed GPUs are counted. That is the period of the selected jobs. It reaches to the edge of a
 * window if the records go on beyond it, since a cluster that stands empty there is still installed.
 *
 * @param unwindowed the period of the same jobs without the window
 */
record InstalledTime(CoveredPeriod period, CoveredPeriod unwindowed, Span window) {
    private static final long HOUR_MILLIS = 3_600_000;
    private static final int MOST_INTERVALS = 100;
    private static final List<Long> ROUND_HOURS = List.of(1L, 3L, 6L, 12L, 24L, 48L, 168L);

    /** Returns the covered stretches of one cluster, or with null of all, in order. */
    List<Span> of(@Nullable String cluster) {
        BiPredicate<String, Boolean> own = (name, gpu) -> gpu && (cluster == null || cluster.equals(name));
        CoveredPeriod inside = period.only(own);
        List<Span> parts = new ArrayList<>(stretches(inside));
        for (Span recorded : stretches(unwindowed.only(own))) {
            parts.addAll(recorded.within(window).without(inside.span().stream().toList()));
        }
        parts.sort(Comparator.comparingLong(Span::from));
        return parts;
    }

    private static List<Span> stretches(CoveredPeriod covered) {
        return covered.span().map(span -> span.without(covered.gaps())).orElse(List.of());
    }

    /** Divides all of the time into few enough intervals for a chart. Each starts and ends on an hour of UTC. */
    List<Span> intervals() {
        List<Span> intervals = new ArrayList<>();
        of(null).stream().reduce(Span::spanning).ifPresent(all -> {
            long fewest = all.millis() / HOUR_MILLIS / MOST_INTERVALS + 1;
            long width = HOUR_MILLIS
                    * ROUND_HOURS.stream()
                            .filter(hours -> hours >= fewest)
                            .findFirst()
                            .orElse(fewest);
            for (long from = HOUR_MILLIS * Math.floorDiv(all.from(), HOUR_MILLIS); from < all.to(); from += width) {
                intervals.add(new Span(from, from + width));
            }
        });
        return intervals;
    }
}
