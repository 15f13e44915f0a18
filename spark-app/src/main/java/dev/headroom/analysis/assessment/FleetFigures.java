package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.assessment.PoolTotals.Figure;
import dev.headroom.core.Message;
import dev.headroom.core.Numbers;
import dev.headroom.core.Sums;
import dev.headroom.core.Warning;
import dev.headroom.distributed.Records;
import dev.headroom.fleet.Fleet;
import dev.headroom.fleet.FleetWarning;
import dev.headroom.fleet.Pool;
import dev.headroom.fleet.StepCurve;
import dev.headroom.ingest.join.OverCapacity;
import dev.headroom.model.GpuNode;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Span;
import dev.headroom.result.FleetOrigin;
import dev.headroom.result.FleetUse;
import dev.headroom.result.PoolUse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets the pools' sums against their sizes. */
final class FleetFigures {
    private static final int HOSTS_NAMED = 20;
    private static final int MOST_IMBALANCES = 3;

    /** With more of the hours in no pool, a pool that looks free may not be. */
    private static final double MOST_UNASSIGNED = 0.05;

    /** A large job can wait in a pool that has this share free. */
    private static final double MOST_FREE_WHEN_FULL = 0.5;

    private final Fleet fleet;
    private final FleetTotals totals;
    private final PoolTotals all;
    private final InstalledTime time;
    private final JobSelection selection;
    private final List<Span> intervals;

    FleetFigures(Fleet fleet, FleetTotals totals, InstalledTime time, JobSelection selection) {
        this.fleet = fleet;
        this.totals = totals;
        this.time = time;
        this.selection = selection;
        all = totals.all();
        intervals = time.intervals();
    }

    private boolean filtered() {
        return selection.byOwner()
                || selection.partition() != null
                || !selection.states().isEmpty();
    }

    /** Returns null unless all of the pool's jobs are selected, since the others would count as free GPUs. */
    private @Nullable StepCurve sizeOf(Pool pool) {
        boolean whole = selection.partition() == null
                || pool.partitions().equals(List.of(selection.partition()))
                || (pool.sizeOrigin() == FleetOrigin.GIVEN_CAPACITY && fleet.origin() != FleetOrigin.GIVEN_CAPACITY);
        return whole && !selection.byOwner() && selection.states().isEmpty() ? pool.size() : null;
    }

    private List<Pool> shown() {
        return fleet.pools().stream()
                .filter(pool -> totals.of(pool.name()).sums.of(Figure.ALLOCATED) > 0
                        || (!filtered() && installedHours(pool) > 0))
                .toList();
    }

    private double installedHours(Pool pool) {
        return pool.size() == null ? 0 : pool.size().hours(time.of(pool.cluster()));
    }

    /** Returns the pools, those that held the most first. */
    List<PoolUse> pools() {
        return shown().stream()
                .map(pool -> use(pool.name(), List.of(pool), totals.of(pool.name())))
                .sorted(Comparator.comparingDouble(PoolUse::gpuHoursAllocated)
                        .reversed()
                        .thenComparing(PoolUse::name))
                .toList();
    }

    /** Returns the parts whose sizes add up to that of the cluster. */
    private List<Pool> wholes() {
        return filtered()
                ? shown()
                : fleet.merged().pools().stream()
                        .filter(whole -> !time.of(whole.cluster()).isEmpty())
                        .toList();
    }

    /** Returns the GPUs of the whole cluster, unless they are unknown or inferred. */
    Optional<StepCurve> statedSize() {
        List<Pool> wholes = wholes();
        return wholes.stream()
                        .anyMatch(whole ->
                                sizeOf(whole) == null || whole.sizeOrigin().inferred())
                ? Optional.empty()
                : wholes.stream().map(whole -> requireNonNull(whole.size())).reduce(StepCurve::plus);
    }

    FleetUse whole(List<GpuNode> nodes, AssessSettings settings) {
        boolean unassigned = totals.inNoPool.sums.of(Figure.ALLOCATED) > 0;
        return new FleetUse(
                fleet.origin(),
                use("all", wholes(), all),
                unassigned ? use("none", List.of(), totals.inNoPool) : null,
                manyInNoPool() ? List.of() : imbalances(settings.imbalance()),
                filtered() ? null : emptyNodes(nodes, settings.privacy().pseudonymise));
    }

    private boolean manyInNoPool() {
        return totals.inNoPool.sums.of(Figure.ALLOCATED) > MOST_UNASSIGNED * all.sums.of(Figure.ALLOCATED);
    }

    private PoolUse use(String name, List<Pool> parts, PoolTotals own) {
        List<Span> covered = time.of(parts.size() == 1 ? parts.get(0).cluster() : null);
        boolean sized = !parts.isEmpty() && !covered.isEmpty() && parts.stream().allMatch(part -> sizeOf(part) != null);
        StepCurve size = sized
                ? parts.stream()
                        .map(part -> requireNonNull(part.size()).during(time.of(part.cluster())))
                        .reduce(StepCurve.ZERO, StepCurve::plus)
                : null;
        StepCurve held = own.held.curve();
        Double installed = size == null ? null : size.hours(covered);
        boolean partial = manyInNoPool() && !own.equals(all);
        Double unallocated =
                installed == null || partial ? null : Math.max(0, Numbers.tidy(installed - held.hours(intervals)));
        Sums<Figure> sums = own.sums;
        boolean empty = sums.of(Figure.ALLOCATED) == 0 && totals.inNoPool.sums.of(Figure.ALLOCATED) == 0;
        Double price = parts.size() == 1 ? parts.get(0).perGpuHour() : null;
        return new PoolUse(
                name,
                /* partitions= */ own.equals(all)
                        ? List.of()
                        : parts.stream()
                                .flatMap(part -> part.partitions().stream())
                                .toList(),
                /* gpuModels= */ parts.stream()
                        .flatMap(part -> part.models().stream())
                        .distinct()
                        .toList(),
                /* gpus= */ size == null ? null : size.max(),
                /* sizeOrigin= */ sized
                        ? Collections.max(parts.stream().map(Pool::sizeOrigin).toList())
                        : null,
                /* jobs= */ sums.count(Figure.JOBS),
                /* gpuHoursInstalled= */ installed,
                /* gpuHoursUnallocated= */ unallocated,
                /* gpuHoursAllocated= */ sums.of(Figure.ALLOCATED),
                /* gpuHoursMeasured= */ sums.of(Figure.MEASURED),
                /* gpuHoursUsed= */ empty ? Double.valueOf(0) : sums.ifAny(Figure.MEASURED, Figure.USED),
                /* meanWaitSeconds= */ own.waits.count() == 0 ? null : own.waits.mean(),
                /* p90WaitSeconds= */ own.waits.count() == 0 ? null : own.waits.percentile(0.9),
                /* perGpuHour= */ price,
                /* allocatedCost= */ empty
                        ? Numbers.product(0.0, price)
                        : sums.ifAny(Figure.PRICED, Figure.ALLOCATED_COST),
                /* unusedCost= */ sums.ifAny(Figure.PRICED_AND_MEASURED, Figure.UNUSED_COST),
                /* unallocatedCost= */ price == null && unallocated != null && own.equals(all)
                        ? unallocatedCostOfPools()
                        : Numbers.product(unallocated, price),
                /* occupancy= */ partial ? List.of() : occupancy(covered, size, held, own.waiting.curve()));
    }

    /** Returns null unless every job is in a pool, and every pool has a size and a price. */
    private @Nullable Double unallocatedCostOfPools() {
        List<PoolUse> pools = pools();
        return totals.inNoPool.sums.of(Figure.ALLOCATED) == 0
                        && pools.stream().allMatch(pool -> pool.unallocatedCost() != null)
                ? pools.stream()
                        .mapToDouble(pool -> requireNonNull(pool.unallocatedCost()))
                        .sum()
                : null;
    }

    private List<PoolUse.Occupancy> occupancy(
            List<Span> covered, @Nullable StepCurve size, StepCurve held, StepCurve waiting) {
        List<PoolUse.Occupancy> means = new ArrayList<>();
        for (Span interval : intervals) {
            List<Span> parts = covered.stream()
                    .map(interval::within)
                    .filter(part -> part.millis() > 0)
                    .toList();
            double hours = parts.stream().mapToDouble(Span::hours).sum();
            if (!parts.isEmpty()) {
                means.add(new PoolUse.Occupancy(
                        Instant.ofEpochMilli(parts.get(0).from()),
                        Instant.ofEpochMilli(parts.get(parts.size() - 1).to()),
                        size == null ? null : Numbers.tidy(size.hours(parts) / hours),
                        Numbers.tidy(held.hours(List.of(interval)) / hours),
                        Numbers.tidy(waiting.hours(List.of(interval)) / hours)));
            }
        }
        return means;
    }

    private List<FleetUse.Imbalance> imbalances(ImbalanceSettings rules) {
        List<Pool> sized = shown().stream().filter(pool -> sizeOf(pool) != null).toList();
        return sized.stream()
                .filter(pool -> waits(pool).count() > 0
                        && waits(pool).mean() > 0
                        && !Numbers.below(waits(pool).mean(), rules.leastWaitSeconds()))
                .sorted(Comparator.comparingDouble(
                        pool -> -waits(pool).mean() * (double) waits(pool).count()))
                .flatMap(full -> imbalance(full, sized, rules).stream())
                .limit(MOST_IMBALANCES)
                .toList();
    }

    private DurationPercentiles waits(Pool pool) {
        return totals.of(pool.name()).waits;
    }

    /** Finds the pool that had the most GPUs free in the hours in which the jobs of a full pool waited. */
    private Optional<FleetUse.Imbalance> imbalance(Pool full, List<Pool> pools, ImbalanceSettings rules) {
        List<Span> queueing = new ArrayList<>();
        StepCurve waiting = totals.of(full.name()).waiting.curve();
        for (Span covered : time.of(full.cluster())) {
            waiting.forEachPiece(covered, (piece, gpus) -> {
                if (gpus > 0) {
                    queueing.add(piece);
                }
            });
        }
        ToDoubleFunction<Pool> installed = pool -> requireNonNull(pool.size()).hours(queueing);
        ToDoubleFunction<Pool> free = pool -> installed.applyAsDouble(pool)
                - totals.of(pool.name()).held.curve().hours(queueing);
        ToDoubleFunction<Pool> freeShare =
                pool -> requireNonNullElse(Numbers.ratio(free.applyAsDouble(pool), installed.applyAsDouble(pool)), 0.0);
        // Jobs that wait in a pool that is not full are held by limits, and another pool would not help them.
        if (queueing.isEmpty() || freeShare.applyAsDouble(full) > MOST_FREE_WHEN_FULL) {
            return Optional.empty();
        }
        return pools.stream()
                .filter(other -> Objects.equals(other.cluster(), full.cluster()))
                .filter(other -> freeShare.applyAsDouble(other)
                        > Math.max(rules.leastFreeShare(), freeShare.applyAsDouble(full)))
                .max(Comparator.comparingDouble(free))
                .map(other -> {
                    PoolTotals.Movable movable = totals.of(full.name())
                            .movableTo(requireNonNull(other.size()).max());
                    return new FleetUse.Imbalance(
                            full.name(),
                            other.name(),
                            waits(full).mean(),
                            free.applyAsDouble(other)
                                    / queueing.stream().mapToDouble(Span::hours).sum(),
                            movable.jobs,
                            movable.gpuHours.value(),
                            movable.best.toList());
                });
    }

    /** A node counts only if the telemetry shows it for at least half of the period. */
    private FleetUse.@Nullable EmptyNodes emptyNodes(List<GpuNode> nodes, boolean hideNames) {
        List<Span> covered = time.of(null);
        StepCurve inPeriod = StepCurve.constant(1).during(covered);
        double half = inPeriod.hours(covered) / 2;
        List<GpuNode> empty = nodes.stream()
                .filter(node -> node.gpus() > 0 && (selection.cluster() == null || fleet.poolOf(node) != null))
                .filter(node -> inPeriod.hours(node.occupied()) == 0 && inPeriod.hours(node.seen()) > half)
                .sorted(Comparator.comparing(GpuNode::host))
                .toList();
        return empty.isEmpty()
                ? null
                : new FleetUse.EmptyNodes(
                        empty.size(),
                        empty.stream().mapToInt(GpuNode::gpus).sum(),
                        empty.stream()
                                .mapToDouble(node -> node.gpus() * inPeriod.hours(node.seen()))
                                .sum(),
                        empty.stream()
                                .map(GpuNode::host)
                                .limit(hideNames ? 0 : HOSTS_NAMED)
                                .toList(),
                        empty.stream()
                                .flatMap(node -> Stream.ofNullable(fleet.poolOf(node)))
                                .map(Pool::name)
                                .distinct()
                                .sorted()
                                .toList());
    }

    /** @param jobs the selected ones, which are read again only to name those of an hour that is over capacity */
    List<Warning> warnings(Records<Job> jobs) {
        List<Warning> warnings = new ArrayList<>(fleet.warnings());
        Sums<Figure> none = totals.inNoPool.sums;
        if (none.of(Figure.ALLOCATED) > 0) {
            boolean unpriced = fleet.priced() && Numbers.below(none.of(Figure.PRICED), none.of(Figure.ALLOCATED));
            Warning warning = FleetWarning.JOBS_IN_NO_POOL
                    .of(none.of(Figure.ALLOCATED), unpriced ? ", and every cost leaves their GPU-hours out" : "")
                    .times(none.count(Figure.JOBS_WITH_HOURS));
            for (String name : totals.unmatchedNames.toList()) {
                warning = warning.example(
                        name.isEmpty()
                                ? Message.text("without a partition or model")
                                : Message.of("in {}", Message.quoted(name)));
            }
            warnings.add(warning);
        }
        if (all.sums.of(Figure.RUNS_WITHOUT_START) == 0) {
            warnings.addAll(overCapacity(jobs));
        }
        return warnings;
    }

    /** Checks the sizes that the user gave. Those that a trace states were checked when it was read. */
    private List<Warning> overCapacity(Records<Job> jobs) {
        Fleet pools = fleet;
        List<Pool> wholes = fleet.merged().pools();
        List<Warning> warnings = new ArrayList<>(
                wholes.size() == 1 ? overCapacity(wholes.get(0), all, Message.text(""), jobs) : List.of());
        for (Pool pool : warnings.isEmpty() ? shown() : List.<Pool>of()) {
            Message where = Message.of(", in the pool {}", Message.quoted(pool.name()));
            warnings.addAll(overCapacity(
                    pool, totals.of(pool.name()), where, jobs.filter(job -> pool.equals(pools.poolOf(job)))));
        }
        return warnings;
    }

    private static List<Warning> overCapacity(Pool pool, PoolTotals own, Message where, Records<Job> jobs) {
        boolean site = pool.sizeOrigin() == FleetOrigin.SITE_FILE;
        return pool.size() == null || !(site || pool.sizeOrigin() == FleetOrigin.GIVEN_CAPACITY)
                ? List.of()
                : OverCapacity.warnings(
                        own.held, pool.size(), site ? "site file lists" : "given capacity allows", where, jobs);
    }
}
