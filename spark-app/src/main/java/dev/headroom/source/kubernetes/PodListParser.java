package dev.headroom.source.kubernetes;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.core.Json;
import dev.headroom.source.BadRow;
import dev.headroom.source.Output;
import dev.headroom.source.Parser;
import dev.headroom.trace.Attempt;
import dev.headroom.trace.AttemptBuilder;
import dev.headroom.trace.JobState;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Streams pods: one or more lists, single pods, or the events of a watch. A row is a pod. */
final class PodListParser {
    private final JsonParser json;
    private final String cluster;
    private final Output<Attempt> out;
    private final List<Running> running = new ArrayList<>();
    private Instant latest = Instant.EPOCH;

    private record Running(AttemptBuilder attempt, Instant start) {}

    private PodListParser(JsonParser json, String cluster, Output<Attempt> out) {
        this.json = json;
        this.cluster = cluster;
        this.out = out;
    }

    static Parser<Attempt> of(String cluster) {
        return Parser.whole((in, out) -> {
            try (JsonParser json = in.json()) {
                PodListParser parser = new PodListParser(json, cluster, out);
                while (json.nextToken() != null) {
                    parser.readValue();
                    parser.finishList();
                }
            }
        });
    }

    private void readValue() throws IOException {
        if (json.currentToken() == JsonToken.START_ARRAY) {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                readValue();
            }
        } else if (json.currentToken() == JsonToken.START_OBJECT) {
            readObject();
        }
    }

    private void readObject() throws IOException {
        long line = json.currentLocation().getLineNr();
        ObjectNode item = Json.mapper().createObjectNode();
        boolean wrapper = false;
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            String name = json.currentName();
            json.nextToken();
            if (name.equals("items") || name.equals("object")) {
                wrapper = true;
                readValue();
            } else {
                item.set(name, json.<JsonNode>readValueAsTree());
            }
        }
        if (wrapper) {
            return;
        }
        try {
            add(item);
        } catch (BadRow e) {
            out.reject(line, e.reason(), item.path("metadata").path("name").asText(""));
        }
    }

    /** A reject names only the pod, since its spec can hold secrets. */
    private void add(JsonNode item) {
        if (!item.path("kind").asText("Pod").equals("Pod")) {
            out.skip("not a pod");
            return;
        }
        Pod pod = Pod.of(item);
        if (!pod.spec().path("containers").isArray()) {
            throw new BadRow("the pod has no spec.containers");
        }
        AttemptBuilder attempt = pod.attempt(cluster);
        Instant changed = pod.lastChange();
        latest = changed.isAfter(latest) ? changed : latest;
        Instant start = pod.start();
        if (pod.hasDeviceClaims() && GpuRequest.of(pod.spec()) == 0) {
            out.note("Pods that use resource claims ({n}) do not show their GPUs, so they count only as far as"
                    + " the telemetry shows them.");
            out.skip("resource claim");
        } else if (pod.state() == JobState.RUNNING && start != null) {
            running.add(new Running(attempt, start));
            out.countRow();
        } else {
            out.row(attempt.build());
        }
    }

    /** A list does not say when it was made, but it is no older than the latest time in it. */
    private void finishList() {
        for (Running pod : running) {
            Attempt attempt =
                    pod.attempt().runSeconds(Pod.seconds(pod.start(), latest)).build();
            if (attempt.gpuJob()) {
                out.note("A pod that was still running counts until its last sample or the latest time in the list of"
                        + " pods, whichever is later.");
            }
            out.emit(attempt);
        }
        running.clear();
    }
}
