package dev.headroom.tools.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.core.Json;
import dev.headroom.core.Text;
import dev.headroom.ingest.format.claw.PackagePart;
import dev.headroom.ingest.format.kubernetes.KubernetesSource;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Lists the pods that ask for GPUs, and keeps each state of one when it is first seen and, if it runs, when it is last
 * seen. Only named fields are copied: a pod's environment, arguments, annotations and messages can hold secrets.
 */
final class PodProbe implements Probe {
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
    private static final Pattern GPU_RESOURCE = Pattern.compile("\"(nvidia|amd)\\.com/(gpu|mig-)");

    private final ExternalCommand kubectl;
    private final Privacy privacy;
    private Set<JsonNode> lastSeen = Set.of();
    private Instant lastTime = Instant.EPOCH;
    private Set<JsonNode> lastWritten = Set.of();

    PodProbe(ExternalCommand kubectl, Privacy privacy) {
        this.kubectl = kubectl;
        this.privacy = privacy;
    }

    @Override
    public PackagePart part() {
        return PackagePart.KUBECTL;
    }

    @Override
    public void take(Instant now, PackageWriter out) throws Unavailable {
        advanceTo(gpuPods(kubectl.run(Map.of(), "get", "pods", "--all-namespaces", "-o", "json")), now, out);
    }

    @Override
    public void finish(PackageWriter out) {
        advanceTo(Set.of(), lastTime, out);
    }

    private void advanceTo(Set<JsonNode> pods, Instant now, PackageWriter out) {
        List<JsonNode> gone = lastSeen.stream()
                .filter(pod -> !pods.contains(pod) && !lastWritten.contains(pod))
                .filter(pod -> pod.at("/status/phase").asText().equals("Running"))
                .toList();
        List<JsonNode> fresh =
                pods.stream().filter(pod -> !lastSeen.contains(pod)).toList();
        String lists = list(gone, lastTime) + list(fresh, now);
        if (!lists.isEmpty()) {
            out.add(part(), lists.getBytes(UTF_8));
        }
        lastSeen = pods;
        lastWritten = Set.copyOf(fresh);
        lastTime = now;
    }

    private static String list(List<JsonNode> pods, Instant time) {
        ObjectNode list = Json.mapper()
                .createObjectNode()
                .put("apiVersion", "v1")
                .put("kind", "PodList")
                .put(KubernetesSource.LISTED_AT, time.toString());
        list.putArray("items").addAll(pods);
        return pods.isEmpty() ? "" : list + "\n";
    }

    private Set<JsonNode> gpuPods(byte[] answer) throws Unavailable {
        Unavailable unreadable = new Unavailable(Text.quote(kubectl.path()) + " printed no list of pods");
        try (JsonParser in = Json.mapper().createParser(answer)) {
            while (in.nextToken() != JsonToken.START_ARRAY || !"items".equals(in.currentName())) {
                if (in.currentToken() == null) {
                    throw unreadable;
                }
            }
            Set<JsonNode> pods = new LinkedHashSet<>();
            while (in.nextToken() == JsonToken.START_OBJECT) {
                JsonNode pod = in.readValueAsTree();
                JsonNode spec = pod.path("spec");
                if (GPU_RESOURCE
                                .matcher(spec.findValues("resources").toString())
                                .find()
                        || !spec.path("resourceClaims").isEmpty()) {
                    pods.add(reduced(pod));
                }
            }
            return pods;
        } catch (IOException e) {
            throw unreadable;
        }
    }

    private JsonNode reduced(JsonNode pod) {
        ObjectNode kept = Json.mapper().createObjectNode().put("kind", "Pod");
        JsonNode given = pod.path("metadata");
        ObjectNode metadata = only(given, "uid", "creationTimestamp")
                .put("name", privacy.name(given.path("name").asText()))
                .put("namespace", privacy.name(given.path("namespace").asText("default")));
        ObjectNode labels = metadata.putObject("labels");
        given.path("labels")
                .fields()
                .forEachRemaining(label ->
                        labels.put(label.getKey(), privacy.name(label.getValue().asText())));
        ArrayNode owners = metadata.putArray("ownerReferences");
        given.path("ownerReferences")
                .forEach(owner -> owners.addObject()
                        .put("name", privacy.name(owner.path("name").asText())));

        ObjectNode spec = only(pod.path("spec"), "nodeName", "activeDeadlineSeconds");
        spec.set("nodeSelector", only(pod.at("/spec/nodeSelector"), "nvidia.com/gpu.product"));
        for (String list : List.of("containers", "initContainers", "resourceClaims")) {
            ArrayNode items = spec.putArray(list);
            pod.path("spec").path(list).forEach(item -> items.add(only(item, "resources", "restartPolicy")));
        }
        kept.set("metadata", metadata);
        kept.set("spec", spec);
        JsonNode status = pod.path("status").deepCopy();
        prune(status);
        return status.isMissingNode() ? kept : kept.set("status", status);
    }

    private static ObjectNode only(JsonNode from, String... fields) {
        ObjectNode kept = Json.mapper().createObjectNode();
        Stream.of(fields).filter(from::has).forEach(field -> kept.set(field, from.get(field)));
        return kept;
    }

    private static void prune(JsonNode status) {
        if (status instanceof ObjectNode object) {
            object.retain(STATUS_FIELDS);
        }
        status.forEach(PodProbe::prune);
    }
}
