package dev.headroom.usage;

import static java.util.Objects.requireNonNull;

import dev.headroom.trace.Attempt;
import dev.headroom.trace.Placement;
import dev.headroom.trace.Series;
import dev.headroom.trace.SeriesKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/**
 * An attempt's hold on telemetry during one UTC day: on a node's GPUs, or on the series with its label.
 *
 * @param target the host, or the label
 * @param hosts for a label, the attempt's nodes, which settle a label that two clusters share
 * @param gpus for a host, the attempt's GPUs there; empty where the records do not say which
 * @param gpusPerNode 0 for a job without GPUs
 */
record Claim(
        String date,
        String target,
        String cluster,
        String jobId,
        String attemptId,
        long startMillis,
        long endMillis,
        List<String> hosts,
        List<String> gpus,
        double gpusPerNode) {

    /** One claim for each node and each day with samples, so that the join's cost follows the samples. */
    static List<Claim> onHosts(Attempt attempt, TreeSet<Long> sampledDays) {
        List<Claim> claims = new ArrayList<>();
        for (String date : dates(attempt, sampledDays)) {
            attempt.placements()
                    .forEach(placement -> claims.add(of(attempt, date, placement.host(), List.of(), placement.gpus())));
        }
        return claims;
    }

    static List<Claim> onLabel(Attempt attempt, TreeSet<Long> sampledDays) {
        String label = attempt.rawId();
        if (label == null) {
            return List.of();
        }
        List<String> hosts = attempt.placements().stream().map(Placement::host).toList();
        return dates(attempt, sampledDays).stream()
                .map(date -> of(attempt, date, label, hosts, List.of()))
                .toList();
    }

    private static List<String> dates(Attempt attempt, TreeSet<Long> sampledDays) {
        Instant start = attempt.startTime();
        Instant end = attempt.lastSeen();
        if (!attempt.ran() || attempt.gpus() <= 0 || start == null || end == null || end.isBefore(start)) {
            return List.of();
        }
        return sampledDays.subSet(day(start), true, day(end), true).stream()
                .map(Series::dateOf)
                .toList();
    }

    private static long day(Instant time) {
        return Math.floorDiv(time.toEpochMilli(), Series.DAY_MILLIS);
    }

    private static Claim of(Attempt attempt, String date, String target, List<String> hosts, List<String> gpus) {
        return new Claim(
                date,
                target,
                attempt.cluster(),
                attempt.jobId(),
                attempt.attemptId(),
                requireNonNull(attempt.startTime()).toEpochMilli(),
                requireNonNull(attempt.lastSeen()).toEpochMilli(),
                hosts,
                gpus,
                attempt.gpus() / Math.max(1, attempt.placements().size()));
    }

    boolean fits(SeriesKey key) {
        return key.cluster() == null || key.cluster().equals(cluster);
    }

    /** A sample that covers a whole step counts from the step in which the attempt starts. */
    Span span(SeriesKey key) {
        return new Span(
                key.stepMillis() == 0 ? startMillis : startMillis - Math.floorMod(startMillis, key.stepMillis()),
                endMillis);
    }
}
