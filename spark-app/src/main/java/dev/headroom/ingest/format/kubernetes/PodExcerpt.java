package dev.headroom.ingest.format.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.core.Json;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Copies from a pod exactly the fields that {@link Pod} reads, for the collector. The rest can hold secrets: a pod's
 * environment, arguments, other annotations and messages.
 */
public final class PodExcerpt {
    private static final Set<String> STATUS_FIELDS = Set.of(
            "phase",
            "reason",
            "startTime",
            "conditions",
            "type",
            "status",
            "lastTransitionTime",
            "containerStatuses",
            "initContainerStatuses",
            "state",
            "lastState",
            "running",
            "terminated",
            "waiting",
            "startedAt",
            "finishedAt");

    private PodExcerpt() {}

    /** Tells whether a pod may hold GPUs. Any extended resource may be a site's own name for one. */
    public static boolean mayHoldGpus(JsonNode item) {
        Pod pod = Pod.of(item);
        return pod.hasDeviceClaims()
                || pod.runsSlurmd()
                || GpuRequest.ANNOTATIONS.stream().anyMatch(pod.metadata().path("annotations")::has)
                || pod.spec().findValues("resources").stream()
                        .flatMap(resources -> Stream.of(resources.path("limits"), resources.path("requests")))
                        .flatMap(amounts -> amounts.properties().stream())
                        .anyMatch(amount -> amount.getKey().contains("/"));
    }

    /** @param rename gives the pseudonym of a name, or the name itself */
    public static JsonNode of(JsonNode item, UnaryOperator<String> rename) {
        Pod pod = Pod.of(item);
        ObjectNode kept =
                Json.mapper().createObjectNode().put("kind", item.path("kind").asText("Pod"));
        kept.set("metadata", metadata(pod, rename));
        ObjectNode spec = only(pod.spec(), List.of("nodeName", "activeDeadlineSeconds"));
        spec.set("nodeSelector", only(pod.spec().path("nodeSelector"), List.of(Pod.PRODUCT_LABEL)));
        for (String list : List.of("containers", "initContainers", "resourceClaims")) {
            ArrayNode items = spec.putArray(list);
            pod.spec()
                    .path(list)
                    .forEach(entry -> items.add(only(
                            entry,
                            Pod.isSlurmd(entry)
                                    ? List.of("name", "resources")
                                    : List.of("resources", "restartPolicy"))));
        }
        kept.set("spec", spec);
        if (pod.status() instanceof ObjectNode given) {
            ObjectNode status = given.deepCopy();
            prune(status);
            kept.set("status", pod.rejected() ? status.put("message", Pod.REJECTED) : status);
        }
        return kept;
    }

    private static ObjectNode metadata(Pod pod, UnaryOperator<String> rename) {
        JsonNode given = pod.metadata();
        String name = given.path("name").asText();
        ObjectNode metadata = only(given, List.of("uid", "creationTimestamp", "deletionTimestamp"))
                // A Slurm worker's name is that of a host.
                .put("name", pod.runsSlurmd() ? name : rename.apply(name));
        metadata.put("namespace", rename.apply(given.path("namespace").asText("default")));
        metadata.set("annotations", only(given.path("annotations"), GpuRequest.ANNOTATIONS));
        ObjectNode labels = only(given.path("labels"), List.of(Pod.QUEUE_LABEL));
        given.path("labels").properties().stream()
                .filter(label -> Pod.NAME_LABELS.contains(label.getKey()) || GpuRequest.namesGroup(label.getKey()))
                .forEach(label ->
                        labels.put(label.getKey(), rename.apply(label.getValue().asText())));
        metadata.set("labels", labels);
        ArrayNode owners = metadata.putArray("ownerReferences");
        given.path("ownerReferences")
                .forEach(owner -> owners.addObject()
                        .put("name", rename.apply(owner.path("name").asText())));
        return metadata;
    }

    private static ObjectNode only(JsonNode from, List<String> fields) {
        ObjectNode kept = Json.mapper().createObjectNode();
        fields.stream().filter(from::has).forEach(field -> kept.set(field, from.get(field)));
        return kept;
    }

    private static void prune(JsonNode status) {
        if (status instanceof ObjectNode object) {
            object.retain(STATUS_FIELDS);
        }
        status.forEach(PodExcerpt::prune);
    }
}
