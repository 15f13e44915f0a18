package dev.headroom.ingest.join;

import dev.headroom.model.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;

/** A sweep line: it cuts time at every start and end of a set of intervals. */
final class SpanSweep {
    /** Anything that has a start and an end. */
    interface Interval {
        Span span();
    }

    private SpanSweep() {}

    /** Visits each piece of time in order, with the intervals that cover it. The list is reused between visits. */
    static <T extends Interval> void forEachPiece(List<T> items, BiConsumer<Span, List<T>> visit) {
        List<T> waiting = new ArrayList<>(items);
        waiting.removeIf(item -> item.span().millis() <= 0);
        waiting.sort(Comparator.comparingLong(item -> item.span().from()));
        List<T> active = new ArrayList<>();
        int next = 0;
        long now = 0;
        while (next < waiting.size() || !active.isEmpty()) {
            now = active.isEmpty() ? waiting.get(next).span().from() : now;
            while (next < waiting.size() && waiting.get(next).span().from() == now) {
                active.add(waiting.get(next++));
            }
            long until = next < waiting.size() ? waiting.get(next).span().from() : Long.MAX_VALUE;
            for (T item : active) {
                until = Math.min(until, item.span().to());
            }
            visit.accept(new Span(now, until), active);
            long reached = until;
            active.removeIf(item -> item.span().to() == reached);
            now = reached;
        }
    }
}
