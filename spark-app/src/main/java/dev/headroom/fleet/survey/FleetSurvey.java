package dev.headroom.fleet.survey;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Settings;
import dev.headroom.core.Warning;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.Summary;
import dev.headroom.fleet.CapacityFile;
import dev.headroom.fleet.Fleet;
import dev.headroom.fleet.FleetFinder;
import dev.headroom.fleet.FleetSettings;
import dev.headroom.fleet.FleetWarning;
import dev.headroom.fleet.JobGroup;
import dev.headroom.fleet.Pool;
import dev.headroom.fleet.Site;
import dev.headroom.model.GpuNode;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Placement;
import dev.headroom.model.Span;
import dev.headroom.store.Store;
import dev.headroom.store.TraceTables;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the fleet of a trace. */
public final class FleetSurvey {
    private static final int MOST_GROUPS = 1000;

    /** The columns of an attempt that say where it ran. */
    private record Whereabouts(
            String cluster,
            @Nullable String partition,
            @Nullable String gpuModel,
            double gpus,
            @Nullable Instant startTime,
            @Nullable Double runSeconds,
            List<Placement> placements) {}

    private record GroupKey(String cluster, String partition, String model) implements Serializable {}

    private FleetSurvey() {}

    /** Returns the fleet with all its sizes. It reads the jobs once if a size must be inferred. */
    public static Fleet fleet(TraceTables tables, Settings settings, Site site) {
        Records<Job> jobs = tables.jobs();
        Pass pass = new Pass(jobs.scope());
        Supplier<Fleet> fleet = sized(pools(tables, settings, site), pass, jobs);
        pass.run("sizes of the pools");
        return fleet.get();
    }

    /**
     * Returns a fleet that knows each job's pool and price. Its inferred sizes hold only after {@link #sized}. It reads a
     * few columns of the attempts, unless the site file makes that needless.
     */
    public static Fleet pools(TraceTables tables, Settings settings, Site site) {
        FleetSettings rules = FleetSettings.of(settings);
        JobSelection selection = JobSelection.of(settings, tables.provenance());
        CapacityFile given = CapacityFile.of(rules, tables.jobs().scope().storage(), selection.zone());
        List<GpuNode> nodes = tables.nodes();
        Groups found = FleetFinder.listsPartitions(site)
                        && nodes.isEmpty()
                        && given.entries().isEmpty()
                ? new Groups()
                : whereabouts(tables).summarize(Groups::new);
        List<Warning> warnings =
                found.tooMany() ? List.of(FleetWarning.TOO_MANY_PARTITIONS.of(MOST_GROUPS)) : List.of();
        return new FleetFinder(site, found.toList(), nodes, warnings).find(rules, selection, given, tables.capacity());
    }

    /** Returns the {@linkplain #pools pools} for their prices alone; null, without reading a job, if the site has no prices. */
    public static @Nullable Fleet priced(TraceTables tables, Settings settings, Site site) {
        return site.prices().currency() == null ? null : pools(tables, settings, site);
    }

    /** Adds to a pass what the inferred sizes need. No window or filter may have been applied to the jobs. */
    public static Supplier<Fleet> sized(Fleet fleet, Pass pass, Records<Job> jobs) {
        if (fleet.pools().stream().noneMatch(pool -> pool.sizeOrigin().inferred())) {
            return () -> fleet;
        }
        Supplier<List<HeldGpus>> held = HeldGpus.of(
                pass,
                jobs,
                JobSelection.of(Settings.defaults(), ZoneOffset.UTC),
                job -> Optional.ofNullable(job.gpuHours() > 0 ? fleet.poolOf(job) : null)
                        .filter(pool -> pool.sizeOrigin().inferred())
                        .map(Pool::name));
        return () -> fleet.withPeaks(held.get().stream()
                .filter(pool -> pool.mostAtOnce() != null)
                .collect(Collectors.toMap(HeldGpus::name, pool -> requireNonNull(pool.mostAtOnce()))));
    }

    private static Records<Whereabouts> whereabouts(TraceTables tables) {
        return tables instanceof Store store
                ? store.attemptColumns(Whereabouts.class)
                : tables.attempts()
                        .map(
                                Whereabouts.class,
                                attempt -> new Whereabouts(
                                        attempt.cluster(),
                                        attempt.partition(),
                                        attempt.gpuModel(),
                                        attempt.gpus(),
                                        attempt.startTime(),
                                        attempt.runSeconds(),
                                        attempt.placements()));
    }

    /** Collects the nodes of each partition and GPU model. */
    private static final class Groups implements Summary<Whereabouts, Groups> {
        private static final long serialVersionUID = 1L;

        /** Spanning it with another span gives that span. */
        private static final Span NO_TIME = new Span(Long.MAX_VALUE, Long.MIN_VALUE);

        private final Map<GroupKey, Map<String, Span>> hostsByGroup = new HashMap<>();
        private final Set<String> clusters = new HashSet<>();

        @Override
        public void add(Whereabouts run) {
            if (run.gpus == 0 || run.runSeconds == null || run.runSeconds <= 0) {
                return;
            }
            clusters.add(run.cluster);
            if (!tooMany()) {
                Map<String, Span> hosts = hosts(new GroupKey(
                        run.cluster, requireNonNullElse(run.partition, ""), requireNonNullElse(run.gpuModel, "")));
                Span time = run.startTime == null
                        ? NO_TIME
                        : new Span(
                                run.startTime.toEpochMilli(),
                                run.startTime.toEpochMilli() + (long) (1000 * run.runSeconds));
                run.placements.forEach(placement -> hosts.merge(placement.host(), time, Span::spanning));
            }
        }

        private Map<String, Span> hosts(GroupKey group) {
            return hostsByGroup.computeIfAbsent(group, any -> new HashMap<>());
        }

        @Override
        public void merge(Groups other) {
            clusters.addAll(other.clusters);
            if (!tooMany()) {
                other.hostsByGroup.forEach((group, theirs) -> {
                    Map<String, Span> own = hosts(group);
                    theirs.forEach((host, time) -> own.merge(host, time, Span::spanning));
                });
            }
        }

        boolean tooMany() {
            return hostsByGroup.size() > MOST_GROUPS;
        }

        List<JobGroup> toList() {
            Stream<JobGroup> groups = tooMany()
                    ? clusters.stream().map(cluster -> new JobGroup(cluster, "", "", Map.of()))
                    : hostsByGroup.entrySet().stream()
                            .map(group -> new JobGroup(
                                    group.getKey().cluster,
                                    group.getKey().partition,
                                    group.getKey().model,
                                    group.getValue()));
            return groups.sorted(Comparator.comparing(JobGroup::cluster)
                            .thenComparing(JobGroup::partition)
                            .thenComparing(JobGroup::model))
                    .toList();
        }
    }
}
