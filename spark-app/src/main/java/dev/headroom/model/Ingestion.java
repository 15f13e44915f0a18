package dev.headroom.model;

import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One reading of raw files or, in a store, all the readings that followed the same rules.
 *
 * @param sources the formats' names
 * @param zone the zone in which the cluster keeps its days, where the user or the trace names one
 * @param relativeTimes whether times count from an arbitrary origin, so that dates and times of day mean nothing
 * @param windows those of the schedulers' exports; null in stores that are older than this field
 */
public record Ingestion(
        List<String> sources,
        List<InputCounts> inputs,
        Map<String, Object> settings,
        @Nullable String zone,
        boolean relativeTimes,
        boolean synthetic,
        List<String> warnings,
        @Nullable List<ExportWindow> windows)
        implements Serializable {

    /** A file of this name marks the data beside it as synthetic. */
    public static final String SYNTHETIC_MARKER = "SYNTHETIC.txt";

    private static final int WARNINGS_KEPT = 40;

    /** The settings that say how files are read, without the one that names files. */
    public static Map<String, Object> rules(Map<String, Object> settings) {
        Map<String, Object> rules = new TreeMap<>(settings);
        rules.remove("input.telemetry");
        return rules;
    }

    /** Equal for readings that a store keeps as one. A number counts as its text, as JSON does not keep its type. */
    String kind() {
        return rules(settings) + " " + zone + " " + relativeTimes + " " + synthetic;
    }

    /** Readings of one kind as one, with the last one's settings and the latest warnings. */
    static Ingestion merged(List<Ingestion> readings, List<InputCounts> inputs) {
        Ingestion last = readings.get(readings.size() - 1);
        Set<String> warnings = new LinkedHashSet<>();
        readings.stream().flatMap(reading -> reading.warnings.stream()).forEach(warning -> {
            warnings.remove(warning);
            warnings.add(warning);
        });
        return new Ingestion(
                readings.stream()
                        .flatMap(reading -> reading.sources.stream())
                        .distinct()
                        .toList(),
                inputs,
                last.settings,
                last.zone,
                last.relativeTimes,
                last.synthetic,
                warnings.stream()
                        .skip(Math.max(0, warnings.size() - WARNINGS_KEPT))
                        .toList(),
                ExportWindow.merged(windows(readings)));
    }

    static List<ExportWindow> windows(List<Ingestion> readings) {
        return readings.stream()
                .map(Ingestion::windows)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .distinct()
                .toList();
    }
}
