package dev.headroom.grid.workload;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Warning;
import dev.headroom.fleet.Fleet;
import dev.headroom.fleet.Pool;
import dev.headroom.fleet.StepCurve;
import dev.headroom.model.Capacity;
import dev.headroom.result.FleetOrigin;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a workload its pools: those of the fleet for GPU jobs, and one for CPU jobs. */
public final class PoolFinder {
    /** Late ends make jobs overlap, so inferred sizes may add up to a little more than the cluster has. */
    private static final double ABOVE_TOTAL = 1.1;

    private final @Nullable Fleet fleet;
    private final boolean severalClusters;
    private final GivenCapacity given;
    private final List<Capacity> stated;
    private final @Nullable String partition;

    PoolFinder(
            @Nullable Fleet fleet,
            boolean severalClusters,
            GivenCapacity given,
            List<Capacity> stated,
            @Nullable String partition) {
        this.fleet = fleet;
        this.severalClusters = severalClusters;
        this.given = given;
        this.stated = stated;
        this.partition = partition;
    }

    /** Returns the whole cluster as one pool. */
    public WorkloadPools merged(ClusterWorkload workload) {
        Pool whole = workload.key().gpu() ? whole(workload) : cpuPool(workload);
        if (whole.size() == null || (whole.sizeOrigin().inferred() && given.passesOver(workload))) {
            throw noCapacity(workload);
        }
        return new WorkloadPools(
                List.of(whole), whole.size(), workload.key().gpu() ? fleet : null, true, inferred(List.of(whole)));
    }

    /** Returns the pools apart, unless their sizes are unknown or show that they share GPUs. */
    public WorkloadPools separate(ClusterWorkload workload) {
        List<Pool> pools = workload.key().gpu() ? poolsOf(workload) : List.of();
        if (pools.isEmpty()) {
            return merged(workload);
        }
        Pool whole = whole(workload);
        List<Pool> unsized = pools.stream().filter(pool -> pool.size() == null).toList();
        if (!unsized.isEmpty()) {
            Message lack = Message.of(
                    "no size is known for pool {}",
                    Message.quoted(unsized.get(0).name()));
            if (whole.size() == null && pools.size() > 1) {
                throw new InputException(Message.of(
                        "{}; give each pool's size with {fleet.site} or in a {flex.capacity} file with a column named"
                                + " pool, or the cluster's with {flex.capacity} N",
                        lack));
            }
            return mergedBecause(workload, lack);
        }
        boolean inferred = pools.stream().anyMatch(pool -> pool.sizeOrigin().inferred());
        if (whole.sizeOrigin().inferred() && given.passesOver(workload)) {
            throw noCapacity(workload);
        }
        StepCurve sum = WorkloadPools.sum(pools);
        StepCurve total = requireNonNullElse(whole.size(), sum);
        if (inferred && sum.max() > ABOVE_TOTAL * total.max()) {
            return mergedBecause(
                    workload,
                    Message.of(
                            "their inferred sizes add up to {} GPUs, and the cluster has {}", sum.max(), total.max()));
        }
        List<Warning> warnings = new ArrayList<>(requireNonNull(fleet).warnings());
        warnings.addAll(inferred(pools));
        return new WorkloadPools(pools, total.combine(sum, Math::max), fleet, false, warnings);
    }

    private WorkloadPools mergedBecause(ClusterWorkload workload, Message reason) {
        WorkloadPools one = merged(workload);
        return new WorkloadPools(
                one.pools(), one.total(), fleet, true, List.of(WorkloadWarning.POOLS_MERGED.of(reason)));
    }

    private static List<Warning> inferred(List<Pool> pools) {
        return pools.stream()
                .filter(pool -> pool.sizeOrigin().inferred())
                .map(pool -> WorkloadWarning.CAPACITY_INFERRED
                        .of(
                                pool.sizeOrigin() == FleetOrigin.TELEMETRY
                                        ? "from the GPUs that the telemetry shows"
                                        : "from the most GPUs that jobs held at once, which may be too few")
                        .example(Message.quoted(pool.name())))
                .toList();
    }

    private boolean onePartitionOfUnknownSize(ClusterWorkload workload) {
        return partition != null && given.total(workload).isEmpty();
    }

    /** One partition can be replayed alone only if no other shares its pools. */
    private List<Pool> poolsOf(ClusterWorkload workload) {
        List<Pool> pools = own(requireNonNull(fleet), workload);
        if (severalClusters
                && pools.stream().anyMatch(pool -> pool.cluster() == null)
                && given.total(workload).isEmpty()) {
            throw new InputException(Message.of(
                    "the site file does not say which cluster its GPUs belong to; choose one with {select.cluster}"));
        }
        if (!onePartitionOfUnknownSize(workload)) {
            return pools;
        }
        List<Pool> chosen = pools.stream()
                .filter(pool -> pool.partitions().stream().anyMatch(name -> name.equalsIgnoreCase(partition)))
                .toList();
        if (chosen.isEmpty()
                || chosen.stream().anyMatch(pool -> pool.partitions().size() > 1)) {
            throw noCapacity(workload);
        }
        return chosen;
    }

    private static List<Pool> own(Fleet fleet, ClusterWorkload workload) {
        return fleet.pools().stream()
                .filter(pool -> pool.cluster() == null
                        || pool.cluster().equals(workload.key().cluster()))
                .toList();
    }

    private Pool whole(ClusterWorkload workload) {
        List<Pool> parts = poolsOf(workload);
        if (onePartitionOfUnknownSize(workload)) {
            boolean sized = parts.stream().allMatch(pool -> pool.size() != null);
            return pool(
                    requireNonNull(partition),
                    sized ? WorkloadPools.sum(parts) : null,
                    parts.get(0).sizeOrigin());
        }
        if (severalClusters && !given.total(workload).isEmpty()) {
            return pool(workload.key().cluster(), StepCurve.of(given.total(workload)), FleetOrigin.GIVEN_CAPACITY);
        }
        return own(requireNonNull(fleet).merged(), workload).stream()
                .findFirst()
                .orElseThrow(() -> noCapacity(workload));
    }

    private Pool cpuPool(ClusterWorkload workload) {
        String cluster = workload.key().cluster();
        if (!given.total(workload).isEmpty()) {
            return pool("all", StepCurve.of(given.total(workload)), FleetOrigin.GIVEN_CAPACITY);
        }
        List<Capacity> entries = partition == null ? stated(cluster, workload.capacityUnit()) : List.of();
        return given.file().pools(cluster, workload.capacityUnit()).values().stream()
                .reduce(StepCurve::plus)
                .map(size -> pool("all", size, FleetOrigin.GIVEN_CAPACITY))
                .orElseGet(() -> pool("all", entries.isEmpty() ? null : StepCurve.of(entries), FleetOrigin.TRACE));
    }

    private static Pool pool(String name, @Nullable StepCurve size, FleetOrigin origin) {
        return new Pool(name, null, List.of(), List.of(), size, origin, null, null);
    }

    List<Capacity> stated(String cluster, Capacity.Unit unit) {
        return stated.stream()
                .filter(entry -> entry.cluster().equals(cluster) && entry.unit() == unit)
                .toList();
    }

    private InputException noCapacity(ClusterWorkload workload) {
        String lack = given.file().entries().isEmpty()
                ? "the trace states no capacity"
                : "neither trace nor file states their capacity";
        if (partition != null
                && !stated(workload.key().cluster(), workload.capacityUnit()).isEmpty()) {
            lack = "the trace states the whole cluster's capacity, not that of one partition";
        } else if (partition != null) {
            lack += " for this partition alone";
        }
        return new InputException(Message.of(
                "{}; give the number of {} with {flex.capacity} N, or by date with {flex.capacity} FILE",
                lack,
                workload.unit().symbol()));
    }
}
