package dev.headroom.flex;

import java.time.Duration;
import java.util.Comparator;
import java.util.OptionalLong;
import java.util.PriorityQueue;

/** Starts jobs strictly in the order in which they are offered. It holds only the jobs that are running. */
final class Replay {
    /** A job waits out a few days of reduced capacity, but must not block the queue until next year's machines. */
    private static final long PATIENCE_MILLIS = Duration.ofDays(7).toMillis();

    private static final double TOLERANCE = 1e-6;

    private final CapacityCurve capacity;
    private final PriorityQueue<Running> running = new PriorityQueue<>(Comparator.comparingLong(Running::endMillis));
    private long nowMillis = Long.MIN_VALUE;
    private double load;

    private record Running(long endMillis, double size) {}

    Replay(CapacityCurve capacity) {
        this.capacity = capacity;
    }

    static boolean oversize(CapacityCurve capacity, double size, long millis) {
        return !capacity.reaches(size - TOLERANCE, millis, millis + PATIENCE_MILLIS);
    }

    /** When the next job starts; empty if it is larger than the cluster. */
    OptionalLong start(long submitMillis, long runMillis, double size) {
        nowMillis = Math.max(nowMillis, submitMillis);
        while (!oversize(capacity, size, nowMillis)) {
            while (!running.isEmpty() && running.element().endMillis() <= nowMillis) {
                load -= running.remove().size();
            }
            load = running.isEmpty() ? 0 : load;
            if (load + (size - TOLERANCE) <= capacity.at(nowMillis)) {
                running.add(new Running(nowMillis + runMillis, size));
                load += size;
                return OptionalLong.of(nowMillis);
            }
            long nextEnd =
                    running.isEmpty() ? Long.MAX_VALUE : running.element().endMillis();
            nowMillis = Math.min(nextEnd, capacity.nextChange(nowMillis));
        }
        return OptionalLong.empty();
    }
}
