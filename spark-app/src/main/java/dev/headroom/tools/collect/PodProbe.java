package dev.headroom.tools.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.core.Json;
import dev.headroom.core.Text;
import dev.headroom.ingest.format.claw.PackagePart;
import dev.headroom.ingest.format.kubernetes.KubernetesSource;
import dev.headroom.ingest.format.kubernetes.PodExcerpt;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lists the pods that may hold GPUs, and keeps each state of one when it is first seen and, if it runs, when it is last
 * seen.
 */
final class PodProbe implements Probe {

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
                if (PodExcerpt.mayHoldGpus(pod)) {
                    pods.add(PodExcerpt.of(pod, privacy::name));
                }
            }
            return pods;
        } catch (IOException e) {
            throw unreadable;
        }
    }
}
