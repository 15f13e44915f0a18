package dev.headroom.usage;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.table.Keys;
import dev.headroom.trace.Series;
import dev.headroom.trace.SeriesKey;
import java.util.List;

/**
 * One day of one GPU or MIG slice, under one job label or none.
 *
 * @param utilization all dropped values where the device lacks the measure
 * @param others its memory and power
 * @param sharers for each utilization sample, how many jobs were labelled on the device; empty if never more than one
 * @param stepMillis the time that a sample stands for; 0 if unknown
 */
record DeviceDay(Series utilization, List<Series> others, byte[] sharers, int stepMillis) {

    SeriesKey key() {
        return utilization.key();
    }

    /** Tells apart the devices of one host. */
    static String device(SeriesKey key) {
        return Keys.of(
                key.inputPath().name(),
                requireNonNullElse(key.cluster(), ""),
                key.gpu(),
                requireNonNullElse(key.slice(), ""));
    }
}
