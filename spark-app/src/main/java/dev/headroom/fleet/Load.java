package dev.headroom.fleet;

import dev.headroom.core.Numbers;
import dev.headroom.model.Span;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * Adds up amounts that each hold for a time, such as the GPUs of runs, to a mean for each step of time. It keeps only
 * the changes of level, so a long run costs no more than a short one. They are whole numbers, so the order in which
 * amounts are added or merged does not matter.
 */
public final class Load implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final long HOUR_MILLIS = 3_600_000;
    private static final double UNITS_PER_AMOUNT = 1e11;
    private static final int STEPS_PER_BLOCK = 256;

    private final Span period;
    private final long stepMillis;
    private final Map<Long, long[]> changesByBlock = new HashMap<>();

    /** The steps start with the period, and the last may be shorter. What lies outside the period is left out. */
    public Load(Span period, long stepMillis) {
        this.period = period;
        this.stepMillis = stepMillis;
    }

    /** Creates a load in the hours of UTC, over all time. */
    public static Load hourly() {
        return new Load(new Span(-(HOUR_MILLIS << 30), HOUR_MILLIS << 30), HOUR_MILLIS);
    }

    public void add(Span time, double amount) {
        if (amount != 0 && time.from() < time.to()) {
            long units = Math.round(amount * UNITS_PER_AMOUNT);
            change(Math.max(time.from(), period.from()), units);
            change(Math.max(time.to(), period.from()), -units);
        }
    }

    /** A change within a step counts there for the rest of that step, and in full from the next. */
    private void change(long time, long units) {
        if (time < period.to()) {
            long step = (time - period.from()) / stepMillis;
            long end = start(step + 1);
            long now = Math.round((double) units * ((double) (end - time) / (double) (end - start(step))));
            block(step / STEPS_PER_BLOCK)[(int) (step % STEPS_PER_BLOCK)] += now;
            block((step + 1) / STEPS_PER_BLOCK)[(int) ((step + 1) % STEPS_PER_BLOCK)] += units - now;
        }
    }

    private long[] block(long index) {
        return changesByBlock.computeIfAbsent(index, any -> new long[STEPS_PER_BLOCK]);
    }

    private long start(long step) {
        return Math.min(period.to(), period.from() + step * stepMillis);
    }

    /** Adds a load of the same period and steps to this one. */
    public Load merge(Load other) {
        other.changesByBlock.forEach((index, theirs) -> {
            long[] own = block(index);
            Arrays.setAll(own, i -> own[i] + theirs[i]);
        });
        return this;
    }

    /** Returns each step's mean. It is zero outside the period. */
    public StepCurve curve() {
        TreeMap<Long, Double> means = new TreeMap<>(Map.of(Long.MIN_VALUE, 0.0));
        long level = 0;
        for (Map.Entry<Long, long[]> block : new TreeMap<>(changesByBlock).entrySet()) {
            for (int i = 0; i < STEPS_PER_BLOCK; i++) {
                if (block.getValue()[i] != 0) {
                    level += block.getValue()[i];
                    means.put(
                            start(block.getKey() * STEPS_PER_BLOCK + i),
                            Math.max(0, Numbers.tidy((double) level / UNITS_PER_AMOUNT)));
                }
            }
        }
        means.put(period.to(), 0.0);
        return new StepCurve(means);
    }
}
