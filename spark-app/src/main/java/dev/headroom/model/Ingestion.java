package dev.headroom.model;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.headroom.core.Warning;
import dev.headroom.core.WarningTally;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One reading of raw files or, in a store, all the readings that followed the same rules.
 *
 * @param sources the formats' names
 * @param zone the zone in which the cluster keeps its days, where the user or the trace names one
 * @param relativeTimes whether times count from an arbitrary origin, so that dates and times of day mean nothing
 * @param warnings those that are not about the rows of one file
 * @param refuted the codes of the warnings that its input shows to be untrue of the whole; null in formats 1 and 2
 * @param windows those of the schedulers' exports; null in stores that are older than this field
 * @param exporters the DaemonSets, as namespace/name, whose pods were seen to be exporters; null in formats 1 and 2
 */
public record Ingestion(
        List<String> sources,
        List<InputCounts> inputs,
        Map<String, Object> settings,
        @Nullable String zone,
        boolean relativeTimes,
        boolean synthetic,

        @JsonDeserialize(contentUsing = EarlierWarnings.Reader.class)
        List<Warning> warnings,

        @Nullable List<String> refuted,
        @Nullable List<ExportWindow> windows,
        @Nullable List<String> exporters)
        implements Serializable {

    /** A file of this name marks the data beside it as synthetic. */
    public static final String SYNTHETIC_MARKER = "SYNTHETIC.txt";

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

    Ingestion with(List<Warning> others) {
        return new Ingestion(
                sources, inputs, settings, zone, relativeTimes, synthetic, others, refuted, windows, exporters);
    }

    /** Returns it without the settings that are named. */
    public Ingestion without(Predicate<String> key) {
        Map<String, Object> kept = new TreeMap<>(settings);
        kept.keySet().removeIf(key);
        return new Ingestion(
                sources, inputs, kept, zone, relativeTimes, synthetic, warnings, refuted, windows, exporters);
    }

    /** Readings of one kind as one, with the last one's settings. */
    static Ingestion merged(List<Ingestion> readings, List<InputCounts> inputs) {
        Ingestion last = readings.get(readings.size() - 1);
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
                warnings(readings),
                refuted(readings),
                ExportWindow.merged(windows(readings)),
                exporters(readings));
    }

    static List<Warning> warnings(List<Ingestion> readings) {
        WarningTally tally = new WarningTally();
        readings.forEach(reading -> reading.warnings.forEach(tally::addAgain));
        return tally.toList();
    }

    static List<String> refuted(List<Ingestion> readings) {
        return readings.stream()
                .map(Ingestion::refuted)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .distinct()
                .sorted()
                .toList();
    }

    static List<ExportWindow> windows(List<Ingestion> readings) {
        return readings.stream()
                .map(Ingestion::windows)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    public static List<String> exporters(List<Ingestion> readings) {
        return readings.stream()
                .map(Ingestion::exporters)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .distinct()
                .sorted()
                .toList();
    }
}
