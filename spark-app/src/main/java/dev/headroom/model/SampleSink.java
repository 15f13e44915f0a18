package dev.headroom.model;

import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Takes samples in any order and hands them on as packed series. It drops and counts impossible values. */
public final class SampleSink {
    private static final long FIRST_DAY = 0;
    private static final long LAST_DAY = LocalDate.of(2200, 1, 1).toEpochDay();

    private final Consumer<Series> consumer;
    private final Map<SeriesKey, Channel> channels = new LinkedHashMap<>();
    private long samples;
    private long dropped;

    public SampleSink(Consumer<Series> consumer) {
        this.consumer = consumer;
    }

    /** Keep the channel of a series that is fed often. */
    public Channel channel(SeriesKey key) {
        return channels.computeIfAbsent(key, Channel::new);
    }

    public void flush() {
        channels.values().forEach(Channel::flush);
    }

    public long samples() {
        return samples;
    }

    public long dropped() {
        return dropped;
    }

    /** The way into one series. */
    public final class Channel {
        private final SeriesKey key;
        private final SeriesPacker packer = new SeriesPacker();
        private long midnight;

        private Channel(SeriesKey key) {
            this.key = key;
        }

        /** Adds a value in the metric's own unit; NaN stands for one that is not a number. */
        public void add(long epochMillis, double value) {
            addUnits(epochMillis, key.metric().toUnits(value));
        }

        /** Adds what {@link Metric#toUnits} would give, for a parser that never makes a double. */
        public void addUnits(long epochMillis, int units) {
            if (epochMillis < midnight || epochMillis >= midnight + Series.DAY_MILLIS) {
                if (!startDay(Math.floorDiv(epochMillis, Series.DAY_MILLIS))) {
                    dropped++;
                    return;
                }
            }
            if (units == Series.MISSING) {
                dropped++;
            } else {
                samples++;
            }
            packer.add((int) (epochMillis - midnight), units);
        }

        /** Adds {@code units[from, to)}, each a step after the one before. */
        public void addUnits(long firstMillis, int stepMillis, int[] units, int from, int to) {
            for (int next = from; next < to; ) {
                long time = firstMillis + (long) (next - from) * stepMillis;
                addUnits(time, units[next++]);
                long leftOfDay = midnight + Series.DAY_MILLIS - 1 - time;
                if (packer.runsAt(stepMillis) && leftOfDay >= 0 && time >= midnight) {
                    int count = (int) Math.min(to - next, leftOfDay / stepMillis);
                    int missing = packer.extendRun(units, next, count);
                    dropped += missing;
                    samples += count - missing;
                    next += count;
                }
            }
        }

        private boolean startDay(long day) {
            boolean plausible = day >= FIRST_DAY && day <= LAST_DAY;
            if (plausible) {
                flush();
                midnight = day * Series.DAY_MILLIS;
            }
            return plausible;
        }

        /** Hands on what is left and frees the channel, for a series that is complete. */
        public void close() {
            flush();
            channels.remove(key);
        }

        private void flush() {
            if (!packer.isEmpty()) {
                consumer.accept(packer.drain(Series.dateOf(midnight / Series.DAY_MILLIS), key));
            }
        }
    }
}
