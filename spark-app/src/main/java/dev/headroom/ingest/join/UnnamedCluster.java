package dev.headroom.ingest.join;

import dev.headroom.model.Attempt;
import dev.headroom.model.Job;
import dev.headroom.store.RawTables;
import dev.headroom.store.RowKey;
import dev.headroom.store.Store;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the jobs that one export shows with a cluster's name and another without. Such a job belongs to the named
 * cluster, and counts once.
 */
final class UnnamedCluster {
    private UnnamedCluster() {}

    private static boolean standsBesideNamed(Set<String> clusters) {
        return clusters.size() > 1 && clusters.contains(Job.UNNAMED_CLUSTER);
    }

    /** Moves each record without a cluster to the cluster that has the same job. */
    static RawTables resolve(RawTables read) {
        return !standsBesideNamed(read.clusters())
                ? read
                : read.withAttempts(read.attempts()
                        .group(
                                Attempt::jobId,
                                Attempt.class,
                                ofId -> ofId.stream()
                                        .map(record -> namedTwin(record, ofId)
                                                .map(record::withCluster)
                                                .orElse(record))
                                        .toList()));
    }

    /** Tells whether an append would have to move a record, one of its own or one of the store's. */
    static boolean movesRecords(RawTables added, Set<String> addedKeys, Store store) {
        Set<String> clusters = new HashSet<>(added.clusters());
        clusters.addAll(store.clusters());
        if (!standsBesideNamed(clusters)) {
            return false;
        }
        Set<String> ids = addedKeys.stream().map(RowKey::jobIdOf).collect(Collectors.toSet());
        Set<String> keys = clusters.stream()
                .flatMap(cluster -> ids.stream().map(id -> RowKey.of(cluster, id)))
                .collect(Collectors.toSet());
        return store.attempts(keys)
                        .union(added.attempts())
                        .group(
                                Attempt::jobId,
                                Attempt.class,
                                ofId -> ofId.stream()
                                        .filter(record ->
                                                namedTwin(record, ofId).isPresent())
                                        .toList())
                        .count()
                > 0;
    }

    private static Optional<String> namedTwin(Attempt record, List<Attempt> ofItsId) {
        if (!record.cluster().equals(Job.UNNAMED_CLUSTER)) {
            return Optional.empty();
        }
        return ofItsId.stream()
                .filter(other -> !other.cluster().equals(Job.UNNAMED_CLUSTER) && sameJob(record, other))
                .map(Attempt::cluster)
                .min(Comparator.naturalOrder());
    }

    private static boolean sameJob(Attempt first, Attempt second) {
        if (first.submitTime() != null && second.submitTime() != null) {
            return first.submitTime().equals(second.submitTime());
        }
        return first.startTime() != null && first.startTime().equals(second.startTime());
    }
}
