package dev.headroom.grid.workload;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Warning;
import dev.headroom.fleet.CapacityFile;
import dev.headroom.model.Capacity;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Checks that what {@code --capacity} says fits the workloads. */
record GivenCapacity(CapacityFile file) {
    /** One size cannot be meant for two clusters, or for both GPUs and CPUs. */
    void checkUnambiguous(List<ClusterWorkload.Key> keys) {
        for (CapacityFile.Entry entry : file.entries()) {
            List<ClusterWorkload.Key> meant = keys.stream()
                    .filter(key -> entry.covers(key.cluster())
                            && (entry.unit() == null || (entry.unit() == Capacity.Unit.GPUS) == key.gpu()))
                    .toList();
            if (meant.size() > 1) {
                throw new InputException(Message.of(
                        "{flex.capacity} could mean {}; choose with {select.cluster} and {flex.jobs},"
                                + " or give a file with the columns cluster and gpus, nodes or cpus",
                        meant.stream()
                                .limit(3)
                                .map(ClusterWorkload.Key::describe)
                                .collect(Collectors.joining(" or "))));
            }
        }
    }

    /** Refuses a file of which nothing was used, and gives warnings where a name may be misspelt. */
    List<Warning> checkUse(List<ClusterWorkload> workloads) {
        List<ClusterWorkload> unsized =
                workloads.stream().filter(this::passesOver).toList();
        if (unsized.size() == workloads.size()) {
            throw new InputException(lacks(unsized.get(0)));
        }
        List<Warning> warnings = new ArrayList<>();
        unsized.forEach(workload -> warnings.add(WorkloadWarning.CAPACITY_NOT_GIVEN.of(lacks(workload))));
        file.entries().stream()
                .filter(entry -> workloads.stream()
                        .noneMatch(workload -> entry.covers(workload.key().cluster())))
                .map(CapacityFile.Entry::cluster)
                .filter(Objects::nonNull)
                .distinct()
                .forEach(stranger ->
                        warnings.add(WorkloadWarning.CAPACITY_ROWS_UNUSED.of().example(Message.quoted(stranger))));
        return warnings;
    }

    private static Message lacks(ClusterWorkload workload) {
        return Message.of(
                "the {flex.capacity} file gives no {} for {}",
                workload.unit().label(),
                workload.key().describe());
    }

    /** Tells whether there are sizes, but none for this workload. */
    boolean passesOver(ClusterWorkload workload) {
        return !file.entries().isEmpty()
                && total(workload).isEmpty()
                && file.pools(workload.key().cluster(), workload.capacityUnit()).isEmpty();
    }

    /** Tells whether a column of this unit gives the cluster's size. */
    boolean names(String cluster, Capacity.Unit unit) {
        return file.entries().stream().anyMatch(entry -> entry.covers(cluster) && entry.unit() == unit);
    }

    List<Capacity> total(ClusterWorkload workload) {
        return file.sizes(workload.key().cluster(), null, workload.capacityUnit());
    }
}
