package dev.headroom.ingest.format.dcgm;

import dev.headroom.ingest.format.dcgm.Sighting.Kind;
import dev.headroom.model.Metric;
import java.io.Serializable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The metrics whose values show another unit than their names do, on each host.
 *
 * @param percent those named as ratios that are read as percents, each as {@link #key} gives it
 * @param unknown those whose values are all dropped, zeros too, since zeros alone would pass for an idle GPU
 */
record UnitCheck(Set<String> percent, Set<String> unknown) implements Serializable {
    static final UnitCheck NONE = new UnitCheck(Set.of(), Set.of());

    /** DCGM's markers for a blank 32-bit value start here. */
    private static final double FIRST_BLANK = 0x7FFF_FFF0;

    static String key(String metric, String host) {
        return metric + "@" + host;
    }

    /** Returns what a value of this metric and host must be divided by to get the metric's unit; NaN to drop it. */
    double divisor(SeriesField field, String host) {
        String key = key(field.name(), host);
        return unknown.contains(key)
                ? Double.NaN
                : (percent.contains(key) ? SeriesUnit.PERCENT : field.unit()).perMetricUnit();
    }

    /** Tells what a value says of its unit. Returns null if it says nothing, as 0 and DCGM's blank markers do. */
    static @Nullable Kind judge(SeriesField field, double value) {
        Metric metric = field.metric();
        if (!(value > 0) || (value >= FIRST_BLANK && value <= Integer.MAX_VALUE)) {
            return null;
        }
        if (metric.isUtilization() || metric.isVideo()) {
            if (field.unit() == SeriesUnit.RATIO) {
                return value < 1 ? Kind.VALUES_FIT : value >= 2 && value <= 100 ? Kind.VALUES_TOO_LARGE : null;
            }
            // Smaller fractions of a percent are common in the averages of an idle GPU.
            return value > 1 ? Kind.VALUES_FIT : value > 0.5 && value < 1 ? Kind.VALUES_TOO_SMALL : null;
        }
        double stored = field.unit().inMetricUnits(value);
        if (metric.possible(stored)) {
            return stored < 1 ? Kind.VALUES_TOO_SMALL : Kind.VALUES_FIT;
        }
        SeriesUnit smallest = metric == Metric.POWER_WATTS ? SeriesUnit.MILLIWATTS : SeriesUnit.BYTES;
        return metric.possible(smallest.inMetricUnits(value)) ? Kind.VALUES_TOO_LARGE : null;
    }
}
