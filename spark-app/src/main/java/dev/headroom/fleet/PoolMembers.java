package dev.headroom.fleet;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.model.GpuNode;
import dev.headroom.model.Span;
import dev.headroom.result.FleetOrigin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pool while it is being put together: what is stated of it, and the jobs and nodes found for it so far. */
final class PoolMembers {
    private static final int PARTITIONS_IN_NAME = 3;
    private static final long DAY_MILLIS = 86_400_000;

    /** Null for a pool that is inferred. */
    final @Nullable Pool stated;

    final List<JobGroup> groups = new ArrayList<>();
    final Map<String, Span> hosts = new HashMap<>();
    final List<GpuNode> nodes = new ArrayList<>();

    PoolMembers(@Nullable Pool stated) {
        this.stated = stated;
    }

    void add(JobGroup group) {
        groups.add(group);
        group.hosts().forEach((host, time) -> hosts.merge(host, time, Span::spanning));
    }

    boolean sharesNodes(JobGroup group) {
        return !Collections.disjoint(hosts.keySet(), group.hosts().keySet());
    }

    boolean sharesPartition(JobGroup group) {
        return !group.partition().isEmpty()
                && groups.stream().anyMatch(own -> own.partition().equals(group.partition()));
    }

    /** Returns the stated models, else those of its jobs and nodes. Of two spellings of one model, the longer stays. */
    List<String> models() {
        if (stated != null && !stated.models().isEmpty()) {
            return stated.models();
        }
        List<String> models = new ArrayList<>();
        Stream.concat(
                        groups.stream().map(JobGroup::model),
                        nodes.stream().map(node -> requireNonNullElse(node.gpuModel(), "")))
                .filter(model -> !model.isEmpty())
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()))
                .forEachOrdered(model -> {
                    if (models.stream().noneMatch(longer -> GpuNames.alike(longer, model))) {
                        models.add(model);
                    }
                });
        return List.copyOf(models);
    }

    private List<String> partitions() {
        return groups.stream()
                .map(JobGroup::partition)
                .filter(name -> !name.isEmpty())
                .distinct()
                .sorted()
                .toList();
    }

    /**
     * Returns the pool. An inferred size is still that of the telemetry alone. It has the origin {@code RECORDS} while
     * some of the pool's nodes have no telemetry.
     *
     * @param prefix goes before the name
     * @param watched the time that all the telemetry spans
     */
    Pool toPool(String cluster, String prefix, @Nullable Double perGpuHour, Span watched) {
        if (stated != null) {
            return new Pool(
                    prefix + stated.name(),
                    cluster,
                    partitions(),
                    models(),
                    stated.size(),
                    stated.sizeOrigin(),
                    perGpuHour,
                    null);
        }
        List<GpuNode> counted = nodes.stream().filter(node -> node.gpus() > 0).toList();
        boolean whole = !counted.isEmpty()
                && counted.stream()
                        .map(GpuNode::host)
                        .collect(Collectors.toSet())
                        .containsAll(hosts.keySet());
        return new Pool(
                prefix + name(cluster),
                cluster,
                partitions(),
                models(),
                counted.isEmpty() ? null : size(watched),
                whole ? FleetOrigin.TELEMETRY : FleetOrigin.RECORDS,
                perGpuHour,
                null);
    }

    private String name(String cluster) {
        List<String> names = partitions().isEmpty() ? models() : partitions();
        return names.isEmpty()
                ? Fleet.nameOfWhole(cluster)
                : names.size() > PARTITIONS_IN_NAME
                        ? names.get(0) + "+" + (names.size() - 1) + "-more"
                        : String.join("+", names);
    }

    /** A node counts from its first sample or run to its last. One that is there at an end of the telemetry stays beyond it. */
    StepCurve size(Span watched) {
        StepCurve size = StepCurve.ZERO;
        for (GpuNode node : nodes) {
            Span seen = node.extent();
            Span known = seen.spanning(hosts.get(node.host()));
            Span installed = new Span(
                    seen.from() <= watched.from() + DAY_MILLIS ? Long.MIN_VALUE : known.from(),
                    seen.to() >= watched.to() - DAY_MILLIS ? Long.MAX_VALUE : known.to());
            size = size.plus(StepCurve.constant(node.gpus()).during(List.of(installed)));
        }
        return size;
    }
}
