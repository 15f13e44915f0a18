package dev.headroom.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Message;
import dev.headroom.core.Numbers;
import dev.headroom.core.Warning;
import dev.headroom.model.Capacity;
import dev.headroom.model.GpuNode;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Span;
import dev.headroom.result.FleetOrigin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the fleet from the first source that has pools: the site file, the given or stated sizes, or the records. */
public final class FleetFinder {
    private final Site site;
    private final List<JobGroup> groups;
    private final List<GpuNode> nodes;
    private final Predicate<GpuNode> unused;
    private final Span watched;

    private final List<Pool> pools = new ArrayList<>();
    private final Map<Fleet.Rule, String> poolByRule = new HashMap<>();
    private final Map<String, String> poolByHost = new HashMap<>();
    private final Map<String, Fleet.Total> totals = new TreeMap<>();
    private final Set<String> overlapping = new HashSet<>();
    private final List<Warning> warnings;
    private FleetOrigin origin = FleetOrigin.RECORDS;
    private StepCurve spare = StepCurve.ZERO;

    /** @param groups of every cluster and all time, so that no selection changes a pool */
    public FleetFinder(Site site, List<JobGroup> groups, List<GpuNode> nodes, List<Warning> warnings) {
        this.site = site;
        this.groups = groups;
        this.nodes = nodes;
        this.warnings = new ArrayList<>(warnings);
        Set<String> named = groups.stream()
                .flatMap(group -> group.hosts().keySet().stream())
                .collect(Collectors.toSet());
        // With several clusters, nothing tells whose such a node is.
        boolean alone = groups.stream().map(JobGroup::cluster).distinct().count() == 1;
        unused = node -> alone && !named.contains(node.host());
        watched = nodes.stream().map(GpuNode::extent).reduce(Span::spanning).orElse(Span.ALWAYS);
    }

    /** Tells whether the site file says which jobs belong to each pool, so that the records need not be read for it. */
    public static boolean listsPartitions(Site site) {
        List<Pool> pools = poolsOf(site);
        return !pools.isEmpty()
                && pools.stream().noneMatch(pool -> pool.partitions().isEmpty());
    }

    private static List<Pool> poolsOf(Site site) {
        return site.hardware().gpus().stream()
                .collect(Collectors.groupingBy(
                        gpus -> gpus.pool().toLowerCase(Locale.ROOT), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(entries -> new Pool(
                        entries.get(0).pool(),
                        null,
                        entries.stream()
                                .flatMap(gpus -> gpus.partitions().stream())
                                .distinct()
                                .toList(),
                        entries.stream().map(Site.Gpus::model).distinct().toList(),
                        StepCurve.constant(
                                entries.stream().mapToDouble(Site.Gpus::count).sum()),
                        FleetOrigin.SITE_FILE,
                        newest(entries, Site.Gpus::perGpuHour)
                                .orElse(site.prices().perGpuHour()),
                        newest(entries, Site.Gpus::purchasePrice).orElse(null)))
                .toList();
    }

    private static Optional<Double> newest(List<Site.Gpus> entries, Function<Site.Gpus, @Nullable Double> price) {
        return entries.stream()
                .filter(gpus -> price.apply(gpus) != null)
                .max(Comparator.comparingInt(gpus -> requireNonNullElse(gpus.year(), 0)))
                .map(price);
    }

    /** Returns the fleet, whose inferred sizes still need {@link Fleet#withPeaks}. Call it once. */
    public Fleet find(FleetSettings rules, JobSelection selection, CapacityFile file, List<Capacity> stated) {
        List<JobGroup> chosen = groups.stream()
                .filter(group ->
                        selection.cluster() == null || selection.cluster().equalsIgnoreCase(group.cluster()))
                .toList();
        Map<String, List<JobGroup>> byCluster =
                chosen.stream().collect(Collectors.groupingBy(JobGroup::cluster, TreeMap::new, Collectors.toList()));
        CapacityFile given = ofGpus(file, rules, byCluster.size());
        byCluster
                .keySet()
                .forEach(cluster ->
                        state(cluster, given.sizes(cluster, null, Capacity.Unit.GPUS), FleetOrigin.GIVEN_CAPACITY));
        // With one partition selected, a given size is that partition's.
        boolean onePool = rules.onePool() || (selection.partition() != null && !totals.isEmpty());
        if (site.hardware().gpus().isEmpty()) {
            byCluster.forEach((cluster, own) ->
                    addCluster(cluster, byCluster.size() > 1 ? cluster + "/" : "", own, given, stated));
        } else {
            totals.keySet().removeIf(any -> totals.size() < byCluster.size());
            addSite(chosen);
        }
        Map<Fleet.Rule, Double> prices = new HashMap<>();
        for (Pool pool : origin == FleetOrigin.SITE_FILE ? pools : List.<Pool>of()) {
            poolByRule.forEach((rule, name) -> {
                if (name.equals(pool.name()) && pool.perGpuHour() != null) {
                    prices.put(rule, pool.perGpuHour());
                }
            });
        }
        if (!onePool) {
            checkTotals();
        }
        Fleet.Facts facts =
                new Fleet.Facts(origin, totals, prices, site.prices().perGpuHour(), spare, overlapping, warnings);
        Fleet fleet = new Fleet(facts, pools, poolByRule, poolByHost);
        return onePool ? fleet.merged() : fleet;
    }

    private CapacityFile ofGpus(CapacityFile file, FleetSettings rules, int clusters) {
        List<CapacityFile.Entry> entries = new ArrayList<>(file.entries());
        entries.removeIf(
                entry -> entry.unit() == null ? rules.capacityIsOfCpuJobs() : entry.unit() != Capacity.Unit.GPUS);
        if (clusters > 1 && entries.removeIf(entry -> entry.cluster() == null)) {
            warnings.add(FleetWarning.CAPACITY_OF_WHICH_CLUSTER.of());
        }
        return new CapacityFile(entries);
    }

    private void state(String cluster, List<Capacity> sizes, FleetOrigin source) {
        if (!sizes.isEmpty()) {
            totals.putIfAbsent(cluster, new Fleet.Total(StepCurve.of(sizes), source));
        }
    }

    private void addSite(List<JobGroup> chosen) {
        origin = FleetOrigin.SITE_FILE;
        PoolAssignment found = PoolAssignment.ofSite(poolsOf(site), chosen);
        found.place(nodes, unused);
        for (PoolMembers members : found.pools) {
            Pool pool = requireNonNull(members.stated);
            add(pool, members, chosen);
            pool.partitions().forEach(partition -> poolByRule.put(new Fleet.Rule(null, partition, null), pool.name()));
        }
        if (pools.stream().anyMatch(pool -> pool.perGpuHour() != null)) {
            pools.stream()
                    .filter(pool -> pool.perGpuHour() == null)
                    .forEach(pool ->
                            warnings.add(FleetWarning.POOL_WITHOUT_PRICE.of().example(Message.quoted(pool.name()))));
        }
    }

    private void addCluster(
            String cluster, String prefix, List<JobGroup> own, CapacityFile given, List<Capacity> stated) {
        Map<String, StepCurve> sizes = given.pools(cluster, Capacity.Unit.GPUS);
        FleetOrigin source = sizes.isEmpty() ? FleetOrigin.TRACE : FleetOrigin.GIVEN_CAPACITY;
        if (sizes.isEmpty()) {
            List<Capacity> entries = stated.stream()
                    .filter(entry -> entry.cluster().equals(cluster) && entry.unit() == Capacity.Unit.GPUS)
                    .toList();
            state(cluster, entries, source);
            sizes = statedPools(entries);
        }
        List<Pool> named = new ArrayList<>();
        sizes.forEach((name, size) -> named.add(named(name, size, source, own)));
        origin = named.isEmpty() ? origin : Collections.min(List.of(origin, source));
        PoolAssignment found = PoolAssignment.ofCluster(named, own);
        found.place(nodes, unused);
        found.pools.removeIf(members -> members.groups.isEmpty()
                && requireNonNull(requireNonNull(members.stated).size()).max() == 0);
        Fleet.Total total = found.pools.size() == 1 && named.isEmpty() ? totals.get(cluster) : null;
        for (PoolMembers members : found.pools) {
            Pool pool = members.toPool(cluster, prefix, site.prices().perGpuHour(), watched);
            add(total == null ? pool : pool.withSize(total.size(), total.origin()), members, own);
            if (members.stated == null && !named.isEmpty()) {
                warnings.add(FleetWarning.POOL_SIZE_INFERRED
                        .of(source == FleetOrigin.TRACE ? Message.text("trace") : Message.of("{flex.capacity} file"))
                        .example(Message.quoted(pool.name())));
            }
        }
        if (named.isEmpty()) {
            spare = spare.plus(found.spare.size(watched));
        }
        if (found.pools.size() > 1
                && found.pools.stream()
                        .anyMatch(members ->
                                members.stated == null && members.hosts.isEmpty() && members.nodes.isEmpty())) {
            overlapping.add(cluster);
        }
    }

    /** A pool that an entry's list leaves out has no GPUs from that entry's time. */
    private static Map<String, StepCurve> statedPools(List<Capacity> entries) {
        Map<String, TreeMap<Long, Double>> sizes = new TreeMap<>();
        Set<Long> times = new HashSet<>();
        for (Capacity entry : entries) {
            long since = entry.since() == null ? Long.MIN_VALUE : entry.since().toEpochMilli();
            for (Capacity.PoolSize part : requireNonNullElse(entry.pools(), List.<Capacity.PoolSize>of())) {
                times.add(since);
                sizes.computeIfAbsent(part.pool(), any -> new TreeMap<>()).put(since, part.amount());
            }
        }
        Map<String, StepCurve> curves = new TreeMap<>();
        sizes.forEach((name, known) -> {
            times.forEach(since -> known.putIfAbsent(since, 0.0));
            curves.put(name, new StepCurve(known));
        });
        return curves;
    }

    /** A stated name is that of a partition, or of several with plus signs between them, or else that of a GPU model. */
    private static Pool named(String name, StepCurve size, FleetOrigin source, List<JobGroup> groups) {
        List<String> all = groups.stream()
                .map(JobGroup::partition)
                .filter(partition -> !partition.isEmpty())
                .distinct()
                .toList();
        List<String> partitions = all.contains(name)
                ? List.of(name)
                : all.stream()
                        .filter(partition -> Stream.of(name.split("\\+")).anyMatch(partition::equalsIgnoreCase))
                        .toList();
        boolean model = partitions.isEmpty() && groups.stream().anyMatch(group -> GpuNames.alike(name, group.model()));
        return new Pool(name, null, partitions, model ? List.of(name) : List.of(), size, source, null, null);
    }

    private void add(Pool found, PoolMembers members, List<JobGroup> candidates) {
        Pool pool = found;
        // A partition may have the name of a model, or of its cluster.
        while (pools.stream().map(Pool::name).anyMatch(pool.name()::equals)) {
            pool = new Pool(
                    pool.name() + "'",
                    pool.cluster(),
                    pool.partitions(),
                    pool.models(),
                    pool.size(),
                    pool.sizeOrigin(),
                    pool.perGpuHour(),
                    null);
        }
        String name = pool.name();
        pools.add(pool);
        members.nodes.forEach(node -> poolByHost.put(node.host(), name));
        for (JobGroup group : members.groups) {
            poolByRule.put(new Fleet.Rule(group.cluster(), group.partition(), group.model()), name);
            // A job that never ran, or whose attempts differ, may have a combination of names that no run has.
            Predicate<JobGroup> beside = other ->
                    other.cluster().equals(group.cluster()) && other.partition().equals(group.partition());
            if (candidates.stream().filter(beside).count()
                    == members.groups.stream().filter(beside).count()) {
                poolByRule.put(new Fleet.Rule(group.cluster(), group.partition(), null), name);
            }
        }
        if (pool.cluster() != null && members.groups.size() == candidates.size()) {
            poolByRule.put(new Fleet.Rule(pool.cluster(), null, null), name);
        }
    }

    private void checkTotals() {
        totals.forEach((cluster, total) -> {
            double most = pools.stream()
                    .filter(pool -> !pool.sizeOrigin().inferred()
                            && (pool.cluster() == null ? totals.size() == 1 : cluster.equals(pool.cluster())))
                    .map(pool -> requireNonNull(pool.size()))
                    .reduce(StepCurve.ZERO, StepCurve::plus)
                    .max();
            if (total.origin() == FleetOrigin.GIVEN_CAPACITY
                    && Numbers.below(total.size().max(), most)) {
                warnings.add(FleetWarning.POOLS_ABOVE_TOTAL
                        .of(most, total.size().max())
                        .in(cluster));
            }
        });
    }
}
