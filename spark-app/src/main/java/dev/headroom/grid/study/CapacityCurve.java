package dev.headroom.grid.study;

import dev.headroom.grid.replay.InstalledDevices;
import dev.headroom.grid.replay.policy.ClusterView;
import dev.headroom.model.Capacity;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A cluster's size over time. The first known size also holds before its date. */
public final class CapacityCurve implements InstalledDevices, Serializable {
    private static final long serialVersionUID = 1L;

    /** A job waits out a few days of reduced capacity, but must not block the queue until next year's machines. */
    private static final long PATIENCE_MILLIS = Duration.ofDays(7).toMillis();

    private final TreeMap<Long, Double> sizeSince = new TreeMap<>();

    /** From at least one entry. */
    public CapacityCurve(List<Capacity> entries) {
        entries.forEach(entry -> sizeSince.put(
                entry.since() == null ? Long.MIN_VALUE : entry.since().toEpochMilli(), entry.amount()));
        sizeSince.put(Long.MIN_VALUE, sizeSince.firstEntry().getValue());
    }

    private CapacityCurve(Map<Long, Double> sizes, double added) {
        sizes.forEach((since, size) -> sizeSince.put(since, Math.max(0, size + added)));
    }

    @Override
    public double at(long millis) {
        return sizeSince.floorEntry(millis).getValue();
    }

    @Override
    public long nextChange(long millis) {
        Long next = sizeSince.higherKey(millis);
        return next == null ? Long.MAX_VALUE : next;
    }

    @Override
    public boolean tooSmallFor(double size, long millis) {
        double least = size - ClusterView.TOLERANCE;
        return at(millis) < least
                && sizeSince.subMap(millis, true, millis + PATIENCE_MILLIS, true).values().stream()
                        .allMatch(amount -> amount < least);
    }

    /** With so many devices more, or fewer, at all times. */
    public CapacityCurve plus(double devices) {
        return new CapacityCurve(sizeSince, devices);
    }
}
