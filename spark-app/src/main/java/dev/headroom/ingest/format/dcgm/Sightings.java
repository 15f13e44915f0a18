package dev.headroom.ingest.format.dcgm;

import dev.headroom.core.Message;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.Summary;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.format.dcgm.Sighting.Kind;
import dev.headroom.model.JobTag;
import dev.headroom.result.InputPath;
import java.io.Serializable;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Adds up the parsers' sightings, and corrects the samples by what only the whole input shows. */
final class Sightings implements Summary<Sighting, Sightings> {
    private static final long serialVersionUID = 1L;

    private final Map<Kind, Set<String>> pods = new EnumMap<>(Kind.class);
    private final Map<String, Map<String, Values>> byMetricAndHost = new TreeMap<>();

    /** How many values of a metric on a host suit its unit, and how many do not. */
    private record Values(long fit, long tooSmall, long tooLarge) implements Serializable {
        Values plus(Values other) {
            return new Values(fit + other.fit, tooSmall + other.tooSmall, tooLarge + other.tooLarge);
        }

        /** One value alone may be a fault of the reading. */
        boolean mostlyTooLarge() {
            return tooLarge > Math.max(1, fit);
        }
    }

    /**
     * Parses telemetry. If the values of a metric show another unit than its name, parses it once more.
     *
     * @param inputPath null to let the labels decide
     */
    static void parse(
            ParseRunner runner, @Nullable InputPath inputPath, Function<UnitCheck, Records<Sighting>> parsing) {
        Runnable undo = runner.undoPoint();
        Sightings seen = parsing.apply(UnitCheck.NONE).summarize(Sightings::new);
        UnitCheck units = seen.units(runner);
        if (!units.equals(UnitCheck.NONE)) {
            undo.run();
            seen = parsing.apply(units).summarize(Sightings::new);
        }
        seen.forgetExporters(runner, inputPath);
    }

    @Override
    public void add(Sighting one) {
        switch (one.kind()) {
            case POD, EXPORTED_POD, EXPORTER_POD -> pods(one.kind()).add(one.name());
            case VALUES_FIT -> add(one.name(), one.host(), new Values(one.count(), 0, 0));
            case VALUES_TOO_SMALL -> add(one.name(), one.host(), new Values(0, one.count(), 0));
            case VALUES_TOO_LARGE -> add(one.name(), one.host(), new Values(0, 0, one.count()));
        }
    }

    private void add(String metric, String host, Values values) {
        byMetricAndHost.computeIfAbsent(metric, any -> new TreeMap<>()).merge(host, values, Values::plus);
    }

    private Set<String> pods(Kind kind) {
        return pods.computeIfAbsent(kind, any -> new HashSet<>());
    }

    @Override
    public void merge(Sightings other) {
        other.pods.forEach((kind, names) -> pods(kind).addAll(names));
        other.byMetricAndHost.forEach((metric, hosts) -> hosts.forEach((host, values) -> add(metric, host, values)));
    }

    /** Hosts may run different versions of an exporter, so each is judged by itself where its values can tell. */
    private UnitCheck units(ParseRunner runner) {
        ExporterTable table = ExporterSettings.of(runner.settings());
        Set<String> percent = new HashSet<>();
        Set<String> unknown = new HashSet<>();
        byMetricAndHost.forEach((metric, hosts) -> {
            Values all = hosts.values().stream().reduce(Values::plus).orElseThrow();
            boolean tooSmall = all.fit == 0 && all.tooSmall > 0;
            if (!tooSmall && hosts.values().stream().noneMatch(Values::mostlyTooLarge)) {
                return;
            }
            boolean ratio = table.isRatio(metric);
            hosts.forEach((host, values) -> {
                if (tooSmall || values.mostlyTooLarge() || values.fit == 0) {
                    (ratio ? percent : unknown).add(UnitCheck.key(metric, host));
                }
            });
            runner.warn((ratio ? TelemetryWarning.RATIO_IN_PERCENT : TelemetryWarning.OTHER_UNIT)
                    .of(Message.quoted(metric)));
        });
        return new UnitCheck(percent, unknown);
    }

    /** Where Prometheus renamed the workload's label to exported_pod, an idle GPU's only pod is the exporter. */
    private void forgetExporters(ParseRunner runner, @Nullable InputPath inputPath) {
        if (pods(Kind.EXPORTED_POD).isEmpty()) {
            return;
        }
        Set<String> exporters = new HashSet<>(pods(Kind.POD));
        exporters.removeAll(pods(Kind.EXPORTED_POD));
        InputPath unlabelled = inputPath != null ? inputPath : InputPath.DCGM;
        runner.relabel(key -> {
            JobTag job = key.job();
            return job != null && exporters.contains(job.id()) ? key.withJob(unlabelled, null) : key;
        });
        runner.addExporters((pods(Kind.EXPORTER_POD).isEmpty() ? exporters : pods(Kind.EXPORTER_POD))
                .stream().map(JobTag::daemonSetOf).collect(Collectors.toSet()));
    }
}
