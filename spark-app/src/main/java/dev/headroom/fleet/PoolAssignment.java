package dev.headroom.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.model.GpuNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Gives groups of jobs, and nodes, to pools. docs/fleet.md has the rules. */
final class PoolAssignment {
    final List<PoolMembers> pools = new ArrayList<>();

    /** The nodes that never had a job and belong to no pool. */
    final PoolMembers spare = new PoolMembers(null);

    /** Starts with the stated pools, and gives each the groups of its partitions or, without any, of its models. */
    private List<JobGroup> claim(List<Pool> stated, List<JobGroup> groups) {
        stated.forEach(pool -> pools.add(new PoolMembers(pool)));
        List<PoolMembers> byModel = byModel();
        List<JobGroup> rest = new ArrayList<>();
        for (JobGroup group : groups) {
            only(pools, pool -> requireNonNull(pool.stated).partitions().contains(group.partition()))
                    .or(() -> ofModel(byModel, group.model()))
                    .ifPresentOrElse(pool -> pool.add(group), () -> rest.add(group));
        }
        return rest;
    }

    private List<PoolMembers> byModel() {
        return pools.stream()
                .filter(pool -> requireNonNull(pool.stated).partitions().isEmpty())
                .toList();
    }

    /** A site file lists every pool. Jobs without a model go where the other jobs on their nodes or partition went. */
    static PoolAssignment ofSite(List<Pool> stated, List<JobGroup> groups) {
        PoolAssignment found = new PoolAssignment();
        List<JobGroup> rest = found.claim(stated, groups);
        List<PoolMembers> byModel = found.byModel();
        List<Runnable> additions = new ArrayList<>();
        for (JobGroup group : rest) {
            only(
                            byModel,
                            pool -> group.model().isEmpty()
                                    && (stated.size() == 1
                                            || (group.hosts().isEmpty()
                                                    ? pool.sharesPartition(group)
                                                    : pool.hosts
                                                            .keySet()
                                                            .containsAll(group.hosts()
                                                                    .keySet()))))
                    .ifPresent(pool -> additions.add(() -> pool.add(group)));
        }
        additions.forEach(Runnable::run);
        return found;
    }

    /** Infers one cluster's pools, beside those that are stated. */
    static PoolAssignment ofCluster(List<Pool> stated, List<JobGroup> groups) {
        PoolAssignment found = new PoolAssignment();
        List<JobGroup> rest = found.claim(stated, groups);
        found.infer(rest.stream().filter(group -> !group.partition().isEmpty()).toList(), JobGroup::partition);
        rest.removeIf(group -> !group.partition().isEmpty());
        found.infer(rest.stream().filter(group -> !group.model().isEmpty()).toList(), JobGroup::model);
        found.infer(rest.stream().filter(group -> group.model().isEmpty()).toList(), JobGroup::cluster);
        return found;
    }

    /** Groups that share a name or nodes are one pool. Groups that reach into several earlier pools are in none. */
    private void infer(List<JobGroup> groups, Function<JobGroup, String> name) {
        List<PoolMembers> earlier = List.copyOf(pools);
        for (PoolMembers linked : linked(groups, name)) {
            JobGroup first = linked.groups.get(0);
            List<PoolMembers> touched = earlier.stream()
                    .filter(pool -> linked.groups.stream()
                            .anyMatch(group -> pool.sharesNodes(group) || pool.sharesPartition(group)))
                    .toList();
            if (touched.isEmpty() && (earlier.isEmpty() || !first.partition().isEmpty() || !linked.hosts.isEmpty())) {
                pools.add(linked);
            } else {
                only(touched.isEmpty() ? earlier : touched, any -> true)
                        .or(() -> touched.isEmpty() ? ofModel(earlier, first.model()) : Optional.empty())
                        .ifPresent(pool -> linked.groups.forEach(pool::add));
            }
        }
    }

    private static List<PoolMembers> linked(List<JobGroup> groups, Function<JobGroup, String> name) {
        List<PoolMembers> sets = new ArrayList<>();
        for (JobGroup group : groups) {
            List<PoolMembers> met = sets.stream()
                    .filter(set -> set.sharesNodes(group)
                            || set.groups.stream().map(name).anyMatch(name.apply(group)::equals))
                    .toList();
            PoolMembers joined = met.isEmpty() ? new PoolMembers(null) : met.get(0);
            met.stream().skip(1).forEach(other -> other.groups.forEach(joined::add));
            joined.add(group);
            sets.removeAll(met);
            sets.add(joined);
        }
        return sets;
    }

    /**
     * Gives each node to the pool whose jobs ran on it.
     *
     * @param unused tells the nodes that no record names. Each belongs with the only pool of its model
     */
    void place(List<GpuNode> nodes, Predicate<GpuNode> unused) {
        nodes.forEach(node ->
                only(pools, pool -> pool.hosts.containsKey(node.host())).ifPresent(pool -> pool.nodes.add(node)));
        Map<String, Optional<PoolMembers>> byModel = new HashMap<>();
        for (GpuNode node : nodes.stream().filter(unused).toList()) {
            byModel.computeIfAbsent(requireNonNullElse(node.gpuModel(), ""), model -> ofModel(pools, model))
                    // Work on a node that the pool's records do not name is somebody else's.
                    .filter(pool -> node.occupied().isEmpty() || pool.hosts.isEmpty())
                    .or(() -> Optional.of(spare).filter(any -> node.occupied().isEmpty()))
                    .ifPresent(pool -> pool.nodes.add(node));
        }
    }

    /** The most exact name wins: "A100-80GB" comes before "A100" for an A100-SXM4-80GB. */
    private static Optional<PoolMembers> ofModel(List<PoolMembers> pools, String model) {
        if (model.isEmpty()) {
            return Optional.empty();
        }
        List<String> stated = pools.stream()
                .flatMap(pool -> Stream.ofNullable(pool.stated))
                .flatMap(pool -> pool.models().stream())
                .toList();
        return GpuNames.match(stated, model)
                .map(best -> only(pools, pool -> pool.models().contains(best)))
                .orElseGet(() ->
                        only(pools, pool -> pool.models().stream().anyMatch(own -> GpuNames.alike(own, model))));
    }

    private static Optional<PoolMembers> only(List<PoolMembers> pools, Predicate<PoolMembers> wanted) {
        List<PoolMembers> found = pools.stream().filter(wanted).toList();
        return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }
}
