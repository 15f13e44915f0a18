package dev.headroom.fleet;

import dev.headroom.core.ExactSum;
import dev.headroom.core.Numbers;
import dev.headroom.model.Capacity;
import dev.headroom.model.Span;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/** A quantity that changes in steps over time, such as a pool's size or its load. Times are epoch milliseconds. */
public final class StepCurve implements Serializable {
    private static final long serialVersionUID = 1L;

    public static final StepCurve ZERO = constant(0);

    private final TreeMap<Long, Double> valueSince = new TreeMap<>();

    /** Takes at least one value. The first also holds before its time. */
    StepCurve(SortedMap<Long, Double> values) {
        values.forEach((since, value) -> {
            if (valueSince.isEmpty() || !valueSince.lastEntry().getValue().equals(value)) {
                valueSince.put(valueSince.isEmpty() ? Long.MIN_VALUE : since, value);
            }
        });
    }

    public static StepCurve constant(double value) {
        return new StepCurve(new TreeMap<>(Map.of(Long.MIN_VALUE, value)));
    }

    /** Returns the size that one or more entries state. The earliest also holds before its date. */
    public static StepCurve of(List<Capacity> entries) {
        TreeMap<Long, Double> sizes = new TreeMap<>();
        entries.forEach(entry ->
                sizes.put(entry.since() == null ? Long.MIN_VALUE : entry.since().toEpochMilli(), entry.amount()));
        return new StepCurve(sizes);
    }

    /** Returns the curve within some spans, which are in order and do not overlap, and zero outside them. */
    public StepCurve during(List<Span> times) {
        TreeMap<Long, Double> inside = new TreeMap<>(Map.of(Long.MIN_VALUE, 0.0));
        for (Span time : times) {
            inside.put(time.from(), 1.0);
            inside.put(time.to(), 0.0);
        }
        inside.remove(Long.MAX_VALUE);
        return combine(new StepCurve(inside), (value, factor) -> value * factor);
    }

    public double at(long millis) {
        return valueSince.floorEntry(millis).getValue();
    }

    /** Returns {@link Long#MAX_VALUE} if there is none. */
    public long nextChange(long millis) {
        Long next = valueSince.higherKey(millis);
        return next == null ? Long.MAX_VALUE : next;
    }

    public double max() {
        return Collections.max(valueSince.values());
    }

    /** Returns the highest value in a span, or the value at its start if it has no length. */
    public double max(Span time) {
        return valueSince.subMap(time.from(), time.to()).values().stream().reduce(at(time.from()), Math::max);
    }

    /** Visits the stretches of a span in which the value stays the same, in order. */
    public void forEachPiece(Span time, ObjDoubleConsumer<Span> visit) {
        for (long from = time.from(); from < time.to(); ) {
            long to = Math.min(time.to(), nextChange(from));
            visit.accept(new Span(from, to), at(from));
            from = to;
        }
    }

    /** Returns the area under the curve, such as GPU-hours for a curve of GPUs. */
    public double hours(List<Span> times) {
        ExactSum sum = new ExactSum();
        times.forEach(time -> forEachPiece(time, (piece, value) -> sum.add(value * piece.hours())));
        return Numbers.tidy(sum.value());
    }

    /** Returns the mean over a span that has a length. */
    public double mean(Span time) {
        return nextChange(time.from()) >= time.to() ? at(time.from()) : hours(List.of(time)) / time.hours();
    }

    /** Returns the curve whose value at each time is computed from those of this curve and another. */
    public StepCurve combine(StepCurve other, DoubleBinaryOperator function) {
        TreeMap<Long, Double> values = new TreeMap<>(valueSince);
        values.putAll(other.valueSince);
        values.replaceAll((since, any) -> function.applyAsDouble(at(since), other.at(since)));
        return new StepCurve(values);
    }

    public StepCurve plus(StepCurve other) {
        return combine(other, Double::sum);
    }

    /** Returns the curve with so much more, or less, at all times. It stays at or above zero. */
    public StepCurve plus(double amount) {
        return combine(constant(amount), (value, added) -> Math.max(0, value + added));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StepCurve curve && valueSince.equals(curve.valueSince);
    }

    @Override
    public int hashCode() {
        return valueSince.hashCode();
    }

    @Override
    public String toString() {
        return valueSince.toString();
    }
}
