package dev.headroom.ingest.join;

import dev.headroom.model.GpuAccess;
import dev.headroom.model.Placement;
import dev.headroom.model.SeriesKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds one day's attempts by host, by label, and by the GPU that a group of pods shares. */
final class AttemptIndex {
    /** PBS writes its server after a job's id. */
    private static final Pattern WITH_SERVER = Pattern.compile("^(\\d+(?:\\[\\d+])?)\\..+");

    private final Map<String, List<Placed>> byHost = new HashMap<>();
    private final Map<String, List<AttemptDay>> byLabel = new HashMap<>();
    private final Map<String, List<AttemptDay>> byGroup = new HashMap<>();

    /** An attempt on one host, with its GPUs there if the record names them. */
    record Placed(AttemptDay attemptDay, List<String> gpus) {}

    AttemptIndex(List<AttemptDay> attemptDays) {
        for (AttemptDay attemptDay : attemptDays) {
            add(byLabel, attemptDay.label(), attemptDay);
            if (attemptDay.holds(GpuAccess.Kind.STAND_IN)) {
                continue;
            }
            attemptDay.groups().forEach(group -> add(byGroup, group, attemptDay));
            if (attemptDay.recorded() != null && (attemptDay.gpus() > 0 || attemptDay.access() != null)) {
                for (Placement placement : attemptDay.placements()) {
                    add(byHost, placement.host(), new Placed(attemptDay, placement.gpus()));
                }
            }
        }
    }

    private static <T> void add(Map<String, List<T>> index, String key, T item) {
        index.computeIfAbsent(key, absent -> new ArrayList<>(2)).add(item);
    }

    /** Returns the attempts that the records give GPUs on a host. */
    List<Placed> on(String host) {
        return byHost.getOrDefault(host, List.of());
    }

    List<AttemptDay> inGroup(String group) {
        return byGroup.getOrDefault(group, List.of());
    }

    /**
     * Returns the attempts that a label names. If clusters share a job id, the series' cluster or its host decides.
     * Prometheus and the scheduler may name one cluster differently, so the same id on the same host is enough.
     */
    List<AttemptDay> withLabel(String label, SeriesKey key) {
        List<AttemptDay> attemptDays = byLabel.get(label);
        if (attemptDays == null) {
            attemptDays = byLabel.getOrDefault(WITH_SERVER.matcher(label).replaceFirst("$1"), List.of());
        }
        List<AttemptDay> owners =
                attemptDays.stream().filter(attemptDay -> attemptDay.fits(key)).toList();
        if (clusters(owners) != 1) {
            owners = (owners.isEmpty() ? attemptDays : owners)
                    .stream()
                            .filter(attemptDay -> attemptDay.placements().stream()
                                    .anyMatch(placement -> placement.host().equals(key.host())))
                            .toList();
        }
        return clusters(owners) > 1 ? List.of() : owners;
    }

    private static long clusters(List<AttemptDay> attemptDays) {
        return attemptDays.stream().map(AttemptDay::cluster).distinct().count();
    }
}
