package dev.headroom.source.dcgm;

import dev.headroom.trace.Metric;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The DCGM fields that are read, with the names of their twins in nvidia-smi. */
enum Field {
    GPU_UTIL("DCGM_FI_DEV_", Metric.GPU_UTIL, 100, "utilization.gpu"),
    GR_ENGINE_ACTIVE("DCGM_FI_PROF_", Metric.GR_ENGINE_ACTIVE, 1),
    SM_ACTIVE("DCGM_FI_PROF_", Metric.SM_ACTIVE, 1),
    FB_USED("DCGM_FI_DEV_", Metric.MEMORY_USED_MIB, 1, "memory.used"),
    FB_FREE("DCGM_FI_DEV_", Metric.MEMORY_FREE_MIB, 1, "memory.free"),
    FB_TOTAL("DCGM_FI_DEV_", Metric.MEMORY_TOTAL_MIB, 1, "memory.total"),
    POWER_USAGE("DCGM_FI_DEV_", Metric.POWER_WATTS, 1, "power.draw", "power.draw.average", "power.draw.instant");

    private final String prefix;
    private final Metric metric;
    private final double divisor;
    private final List<String> smiNames;

    Field(String prefix, Metric metric, double divisor, String... smiNames) {
        this.prefix = prefix;
        this.metric = metric;
        this.divisor = divisor;
        this.smiNames = List.of(smiNames);
    }

    /** By its full name in DCGM, in any case. */
    static Optional<Field> named(String name) {
        return Arrays.stream(values())
                .filter(field -> field.dcgmName().equalsIgnoreCase(name))
                .findFirst();
    }

    /** The one field that a text such as {@code march-gpu_util.json} mentions. */
    static Optional<Field> mentionedIn(String text) {
        String words = "_" + text.toUpperCase(Locale.ROOT).replaceAll("[^A-Z]+", "_") + "_";
        List<Field> mentioned = Arrays.stream(values())
                .filter(field -> words.contains("_" + field.name() + "_"))
                .toList();
        return mentioned.size() == 1 ? Optional.of(mentioned.get(0)) : Optional.empty();
    }

    String dcgmName() {
        return prefix + name();
    }

    /** The best first. */
    List<String> smiNames() {
        return smiNames;
    }

    Metric metric() {
        return metric;
    }

    double inMetricUnits(double value) {
        return value / divisor;
    }
}
