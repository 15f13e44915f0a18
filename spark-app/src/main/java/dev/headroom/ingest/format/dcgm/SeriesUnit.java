package dev.headroom.ingest.format.dcgm;

import dev.headroom.model.Metric;
import java.util.List;
import java.util.Optional;

/** A unit in which exporters write a quantity. */
enum SeriesUnit {
    RATIO("", 1),
    PERCENT("%", 100),
    BYTES("B", 1 << 20),
    KIB("KiB", 1 << 10),
    MIB("MiB", 1),
    GIB("GiB", 1.0 / (1 << 10)),
    WATTS("W", 1),
    MILLIWATTS("mW", 1e3),
    KILOWATTS("kW", 1e-3),
    /** The value is the id of the job that holds the device. */
    JOB_ID("", 1),
    NONE("", 1);

    private final String symbol;
    private final double perMetricUnit;

    SeriesUnit(String symbol, double perMetricUnit) {
        this.symbol = symbol;
        this.perMetricUnit = perMetricUnit;
    }

    static List<SeriesUnit> of(Metric metric) {
        return switch (metric) {
            case GPU_UTIL, GR_ENGINE_ACTIVE, SM_ACTIVE, ENCODER_UTIL, DECODER_UTIL -> List.of(RATIO, PERCENT);
            case MEMORY_USED_MIB, MEMORY_FREE_MIB, MEMORY_TOTAL_MIB -> List.of(BYTES, KIB, MIB, GIB);
            case POWER_WATTS -> List.of(WATTS, MILLIWATTS, KILOWATTS);
            case HELD -> List.of(RATIO, JOB_ID);
            case DEVICE_INFO -> List.of(NONE);
        };
    }

    /** The unit that a cell or a header names, if the metric can have it. */
    static Optional<SeriesUnit> written(String symbol, Metric metric) {
        return of(metric).stream()
                .filter(unit -> unit.symbol.equalsIgnoreCase(symbol))
                .findFirst();
    }

    /** Whether programs write only whole numbers in it, so that a comma can only set off thousands. */
    boolean whole() {
        return this == BYTES || this == MIB || this == MILLIWATTS || this == JOB_ID;
    }

    double perMetricUnit() {
        return perMetricUnit;
    }

    double inMetricUnits(double value) {
        return value / perMetricUnit;
    }
}
