package dev.headroom.model;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.headroom.core.Settings;
import dev.headroom.core.Warning;
import dev.headroom.core.WarningCondition;
import dev.headroom.core.WarningTally;
import dev.headroom.result.Reconciliation;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where the tables came from, and what a reader must know before trusting them.
 *
 * @param joinWarnings about all the telemetry and jobs together
 * @param reconciliation null without telemetry, and in a store from before it was kept
 */
public record Provenance(
        List<Ingestion> ingestions,

        @JsonDeserialize(contentUsing = EarlierWarnings.Reader.class)
        List<Warning> joinWarnings,

        @Nullable Reconciliation reconciliation)
        implements Serializable {
    private static final int REJECTS_SHOWN = 3;

    public Provenance(List<Ingestion> ingestions, List<Warning> joinWarnings) {
        this(ingestions, joinWarnings, null);
    }

    public Provenance withWarnings(List<Warning> more) {
        return new Provenance(
                ingestions, Stream.concat(joinWarnings.stream(), more.stream()).toList(), reconciliation);
    }

    /**
     * The form that a manifest keeps, whose size does not depend on the number of appends.
     *
     * @param inputs the counts of all inputs, which the last reading gets
     */
    public Provenance condensed(List<InputCounts> inputs) {
        Map<String, List<Ingestion>> byKind = new LinkedHashMap<>();
        withoutOutdated()
                .forEach(reading -> byKind.computeIfAbsent(reading.kind(), kind -> new ArrayList<>())
                        .add(reading));
        List<Ingestion> latest = requireNonNull(
                byKind.remove(ingestions.get(ingestions.size() - 1).kind()));
        List<Ingestion> merged = new ArrayList<>();
        byKind.values().forEach(readings -> merged.add(Ingestion.merged(readings, List.of())));
        merged.add(Ingestion.merged(latest, inputs));
        return new Provenance(merged, joinWarnings, reconciliation);
    }

    public Provenance withReconciliation(@Nullable Reconciliation other) {
        return new Provenance(ingestions, joinWarnings, other);
    }

    public List<String> sources() {
        return ingestions.stream()
                .flatMap(ingestion -> ingestion.sources().stream())
                .distinct()
                .toList();
    }

    public boolean synthetic() {
        return ingestions.stream().anyMatch(Ingestion::synthetic);
    }

    public boolean relativeTimes() {
        return ingestions.stream().anyMatch(Ingestion::relativeTimes);
    }

    /** The zone of days and months: the user's, else the trace's own, else UTC. */
    public ZoneId zone(Settings settings) {
        return settings.zone().orElseGet(this::ownZone);
    }

    private ZoneId ownZone() {
        return ingestions.stream()
                .map(Ingestion::zone)
                .filter(Objects::nonNull)
                .findFirst()
                .map(ZoneId::of)
                .orElse(ZoneOffset.UTC);
    }

    /** Each file once, however often it was given. */
    public List<InputCounts> inputs() {
        Map<String, InputCounts> distinct = new LinkedHashMap<>();
        ingestions.forEach(ingestion ->
                ingestion.inputs().forEach(input -> distinct.put(input.fingerprint() + input.role(), input)));
        return List.copyOf(distinct.values());
    }

    public long total(FileRole role, ToLongFunction<InputCounts> count) {
        return inputs().stream()
                .filter(input -> input.role() == role)
                .mapToLong(count)
                .sum();
    }

    public long rowsRejected() {
        return total(FileRole.JOBS, InputCounts::rowsRejected);
    }

    public long samplesDropped() {
        return inputs().stream().mapToLong(InputCounts::samplesDropped).sum();
    }

    /** The metrics that were not read, each with the most series that one file has of it. */
    public Map<String, Long> seriesPassedOver() {
        Map<String, Long> series = new TreeMap<>();
        inputs().stream()
                .map(InputCounts::seriesPassedOver)
                .filter(Objects::nonNull)
                .forEach(ofFile -> ofFile.forEach((metric, count) -> series.merge(metric, count, Math::max)));
        return series;
    }

    /** Returns the warnings that are true of the trace as it is now, for all its time. */
    public List<Warning> warnings() {
        WarningTally ofRows = new WarningTally();
        inputs().forEach(input -> input.warnings().forEach(ofRows::add));
        List<Warning> warnings = new ArrayList<>(synthetic() ? List.of(TraceWarning.SYNTHETIC.of()) : List.of());
        warnings.addAll(ofRows.toList());
        warnings.addAll(Ingestion.warnings(withoutOutdated()));
        warnings.addAll(ExportWindow.warnings(windows(), ownZone()));
        warnings.addAll(joinWarnings);
        boolean sampled = hasSamples();
        warnings.removeIf(warning -> warning.condition() == WarningCondition.WITH_TELEMETRY && !sampled);
        return List.copyOf(warnings);
    }

    private boolean hasSamples() {
        return inputs().stream().anyMatch(input -> input.samples() > 0);
    }

    /** Returns the readings without the warnings that other readings have made untrue for good. */
    private List<Ingestion> withoutOutdated() {
        boolean sampled = hasSamples();
        List<String> refuted = Ingestion.refuted(ingestions);
        Map<String, Instant> reach = new HashMap<>();
        windows().forEach(window -> reach.merge(window.cluster(), window.to(), ObjectUtils::max));
        List<Ingestion> readings = new ArrayList<>();
        for (Ingestion reading : ingestions) {
            List<Ingestion> later = ingestions.subList(readings.size() + 1, ingestions.size());
            readings.add(reading.with(reading.warnings().stream()
                    .filter(warning -> !refuted.contains(warning.code()) && !EarlierWarnings.isOutdated(warning, later))
                    .filter(warning -> switch (warning.condition()) {
                        case ALWAYS, WITH_TELEMETRY -> true;
                        case WITHOUT_TELEMETRY -> !sampled;
                        case UNTIL_NEXT_EXPORT -> warning.concerns(null, reach.get(warning.cluster()), null);
                    })
                    .toList()));
        }
        return readings;
    }

    private List<ExportWindow> windows() {
        return Ingestion.windows(ingestions);
    }

    /** Returns the time of the last line of a cluster's accounting logs, if any were read. */
    public Optional<Instant> logEnd(String cluster) {
        return windows().stream()
                .filter(window -> window.cluster().equals(cluster))
                .flatMap(window -> Stream.ofNullable(window.logEnd()))
                .max(Comparator.naturalOrder());
    }

    /** The times between a cluster's exports, of which {@link #warnings} tells. */
    public List<Span> exportGaps(String cluster) {
        return ExportWindow.gaps(windows().stream()
                        .filter(window -> window.cluster().equals(cluster))
                        .toList())
                .stream()
                .map(gap -> new Span(gap.from().toEpochMilli(), gap.to().toEpochMilli()))
                .toList();
    }

    /** The first few unreadable rows, each on a line of its own. */
    public String firstRejects(FileRole role) {
        return inputs().stream()
                .filter(input -> input.role() == role)
                .flatMap(input -> input.firstRejects().stream())
                .sorted(InputCounts.BY_FILE)
                .limit(REJECTS_SHOWN)
                .collect(Collectors.joining("\n  ", "\n  ", ""));
    }
}
