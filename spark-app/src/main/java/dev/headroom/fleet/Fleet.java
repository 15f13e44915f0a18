package dev.headroom.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Message;
import dev.headroom.core.Numbers;
import dev.headroom.core.Warning;
import dev.headroom.model.GpuNode;
import dev.headroom.model.Job;
import dev.headroom.result.FleetOrigin;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pools of the selected clusters, and which jobs belong to each. Tasks can capture it. */
public final class Fleet implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Late ends make jobs overlap, so they may hold a little more than the telemetry shows. */
    private static final double ABOVE_TELEMETRY = 1.1;

    /** Selects jobs. Null stands for any name, and an empty string for none. */
    record Rule(
            @Nullable String cluster,
            @Nullable String partition,
            @Nullable String model) implements Serializable {}

    /** The stated size of a whole cluster. */
    record Total(StepCurve size, FleetOrigin origin) implements Serializable {}

    /**
     * What holds however the pools are sized or merged.
     *
     * @param totals by cluster
     * @param prices of a GPU-hour; a job without one pays {@code perGpuHour}
     * @param spare the GPUs of nodes that never had a job and belong to no pool
     * @param overlapping the clusters whose pools may share GPUs, since their records name no nodes
     */
    record Facts(
            FleetOrigin origin,
            Map<String, Total> totals,
            Map<Rule, Double> prices,
            @Nullable Double perGpuHour,
            StepCurve spare,
            Set<String> overlapping,
            List<Warning> warnings)
            implements Serializable {}

    private final Facts facts;
    private final Map<String, Pool> pools = new LinkedHashMap<>();
    private final Map<Rule, String> poolByRule;
    private final Map<String, String> poolByHost;

    Fleet(Facts facts, List<Pool> pools, Map<Rule, String> poolByRule, Map<String, String> poolByHost) {
        this.facts = facts;
        pools.forEach(pool -> this.pools.put(pool.name(), pool));
        this.poolByRule = poolByRule;
        this.poolByHost = poolByHost;
    }

    /** Says where the division into pools came from. Each pool says where its size came from. */
    public FleetOrigin origin() {
        return facts.origin;
    }

    public List<Pool> pools() {
        return List.copyOf(pools.values());
    }

    /** Returns the pool of a GPU job, or null if it is in none. */
    public @Nullable Pool poolOf(Job job) {
        return pools.get(find(poolByRule, job));
    }

    /** Returns null for a node that is in no pool. */
    public @Nullable Pool poolOf(GpuNode node) {
        return pools.get(poolByHost.get(node.host()));
    }

    /** Returns the price of its pool, else the site's. Merging the pools does not change it. */
    public @Nullable Double perGpuHour(Job job) {
        Double price = facts.prices.isEmpty() ? null : find(facts.prices, job);
        return price != null ? price : facts.perGpuHour;
    }

    /** Tells whether any GPU-hour has a price. */
    public boolean priced() {
        return facts.perGpuHour != null || !facts.prices.isEmpty();
    }

    private static <V> @Nullable V find(Map<Rule, V> rules, Job job) {
        String partition = requireNonNullElse(job.partition(), "");
        V found = rules.get(new Rule(job.cluster(), partition, requireNonNullElse(job.gpuModel(), "")));
        found = found != null ? found : rules.get(new Rule(null, partition, null));
        found = found != null ? found : rules.get(new Rule(job.cluster(), partition, null));
        found = found != null ? found : rules.get(new Rule(job.cluster(), null, null));
        return found != null ? found : rules.get(new Rule(null, null, null));
    }

    /** Returns a cluster's GPUs where the user or the trace states their number. It need not be the sum of the pools. */
    public Optional<StepCurve> total(String cluster) {
        return Optional.ofNullable(facts.totals.get(cluster)).map(Total::size);
    }

    /** Returns the fleet with one pool for each cluster, or one for a site file, which has all of its jobs. */
    public Fleet merged() {
        Map<Optional<String>, List<Pool>> byCluster = pools.values().stream()
                .collect(Collectors.groupingBy(
                        pool -> Optional.ofNullable(pool.cluster()), LinkedHashMap::new, Collectors.toList()));
        List<Pool> wholes = new ArrayList<>();
        Map<Rule, String> rules = new HashMap<>();
        Map<String, String> renamed = new HashMap<>();
        for (List<Pool> parts : byCluster.values()) {
            Pool whole = whole(parts);
            wholes.add(whole);
            rules.put(new Rule(whole.cluster(), null, null), whole.name());
            parts.forEach(part -> renamed.put(part.name(), whole.name()));
        }
        Map<String, String> hosts = new HashMap<>();
        poolByHost.forEach((host, pool) -> hosts.put(host, requireNonNull(renamed.get(pool))));
        Facts absorbed = new Facts(
                facts.origin, facts.totals, facts.prices, facts.perGpuHour, StepCurve.ZERO, Set.of(), facts.warnings);
        return new Fleet(absorbed, wholes, rules, hosts);
    }

    private Pool whole(List<Pool> parts) {
        Pool first = parts.get(0);
        String cluster = first.cluster();
        boolean adds = parts.stream().allMatch(part -> part.size() != null)
                && (cluster == null || !facts.overlapping.contains(cluster));
        Pool sum = new Pool(
                parts.size() == 1 ? first.name() : nameOfWhole(cluster),
                cluster,
                parts.stream()
                        .flatMap(part -> part.partitions().stream())
                        .distinct()
                        .sorted()
                        .toList(),
                parts.stream()
                        .flatMap(part -> part.models().stream())
                        .distinct()
                        .toList(),
                adds
                        ? parts.stream()
                                .map(part -> requireNonNull(part.size()))
                                .reduce(facts.spare, StepCurve::plus)
                        : null,
                Collections.max(parts.stream().map(Pool::sizeOrigin).toList()),
                common(parts, Pool::perGpuHour),
                common(parts, Pool::purchasePrice));
        List<Total> totals = cluster == null
                ? List.copyOf(facts.totals.values())
                : Stream.ofNullable(facts.totals.get(cluster)).toList();
        return totals.isEmpty()
                ? sum
                : sum.withSize(
                        totals.stream().map(Total::size).reduce(StepCurve.ZERO, StepCurve::plus), totals.get(0).origin);
    }

    static String nameOfWhole(@Nullable String cluster) {
        return cluster == null || cluster.equals(Job.UNNAMED_CLUSTER) ? "all" : cluster;
    }

    private static @Nullable Double common(List<Pool> parts, Function<Pool, @Nullable Double> price) {
        return parts.stream().map(price).distinct().count() == 1 ? price.apply(parts.get(0)) : null;
    }

    /** Returns the fleet with its inferred sizes settled, given the most GPUs that each pool's jobs held at once. */
    public Fleet withPeaks(Map<String, Double> mostHeld) {
        List<Pool> sized = new ArrayList<>();
        for (Pool pool : pools.values()) {
            Double peak = mostHeld.get(pool.name());
            boolean replaces = peak != null
                    && pool.sizeOrigin().inferred()
                    && (pool.size() == null
                            || peak
                                    > pool.size().max()
                                            * (pool.sizeOrigin() == FleetOrigin.TELEMETRY ? ABOVE_TELEMETRY : 1));
            sized.add(
                    replaces
                            ? pool.withSize(StepCurve.constant(Numbers.ceil(requireNonNull(peak))), FleetOrigin.RECORDS)
                            : pool.size() != null && pool.sizeOrigin().inferred()
                                    ? pool.withSize(pool.size(), FleetOrigin.TELEMETRY)
                                    : pool);
        }
        return new Fleet(facts, sized, poolByRule, poolByHost);
    }

    /** Returns the warnings about the pools. A caller that meets jobs in no pool adds {@link FleetWarning#JOBS_IN_NO_POOL}. */
    public List<Warning> warnings() {
        List<Warning> warnings = new ArrayList<>(facts.warnings);
        for (Pool pool : pools.values()) {
            if (pool.size() == null && pools.size() > 1) {
                warnings.add(FleetWarning.POOL_WITHOUT_SIZE.of().example(Message.quoted(pool.name())));
            }
        }
        return warnings;
    }
}
