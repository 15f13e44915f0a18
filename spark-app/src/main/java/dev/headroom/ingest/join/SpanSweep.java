package dev.headroom.ingest.join;

import dev.headroom.model.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;

/** Cuts time at every start and end of some things. */
final class SpanSweep {
    /** Something that lasts. */
    interface Interval {
        Span span();
    }

    private SpanSweep() {}

    /** Visits, in order, each piece of time in which something lasts, with all that do. The list is reused. */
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
