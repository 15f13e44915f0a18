package dev.headroom.ingest.format.kubernetes;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.core.Json;
import dev.headroom.core.Message;
import dev.headroom.core.Times;
import dev.headroom.ingest.files.JsonCutter;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.files.Split;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.format.kubernetes.PodRow.Place;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.model.Attempt;
import dev.headroom.model.JobState;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;

/** Streams pods: one or more lists, single pods, or the events of a watch. A row is a pod. */
final class PodListParser {
    private final JsonParser json;
    private final String cluster;
    private final ParseOutput<PodRow> out;
    /** Pods outside any list, as jq and a watch print them, form one. */
    private final PodListing loose = new PodListing();

    private PodListParser(JsonParser json, String cluster, ParseOutput<PodRow> out) {
        this.json = json;
        this.cluster = cluster;
        this.out = out;
    }

    /** For a file of this length, whose number tells it from the input's others. */
    static SplitParser<PodRow> of(String cluster, int file, long length) {
        SplitParser<PodRow> document = (in, out) -> {
            try (JsonParser json = in.json()) {
                new PodListParser(json, cluster, out).read(in.split(), file, length);
            }
        };
        return SplitParser.whole(document, "", JsonCutter.AT_TOP + "items");
    }

    /** Of a split's lists, only the first, the last and that of the loose pods can have parts in other splits. */
    private void read(Split split, int file, long length) throws IOException {
        boolean cut = !split.first() || split.end() < length;
        boolean resumed = JsonCutter.startsInObject(split);
        json.nextToken();
        while (json.hasCurrentToken()) {
            PodListing own = new PodListing();
            if (json.currentToken() == JsonToken.START_OBJECT) {
                readObject(loose, own);
            } else {
                readObjects(loose);
            }
            boolean last = json.nextToken() == null;
            if (resumed || (cut && last)) {
                own.asPart(file, split.start(), resumed ? Place.RESUMED : Place.OPENED)
                        .forEach(out::emit);
            } else {
                end(own);
            }
            resumed = false;
        }
        if (cut) {
            loose.asPart(file, split.start(), Place.LOOSE).forEach(out::emit);
        } else {
            end(loose);
        }
    }

    private void end(PodListing listing) {
        listing.ended().map(PodRow::complete).forEach(out::emit);
    }

    private void readObjects(PodListing around) throws IOException {
        Json.forEachObject(json, () -> {
            PodListing own = new PodListing();
            readObject(around, own);
            end(own);
        });
    }

    /** If the object is a list, its pods go to {@code own}. */
    private void readObject(PodListing around, PodListing own) throws IOException {
        long line = json.currentLocation().getLineNr();
        ObjectNode item = Json.mapper().createObjectNode();
        boolean wrapper = false;
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            String name = json.currentName();
            json.nextToken();
            if (name.equals("items") || name.equals("object")) {
                wrapper = true;
                readObjects(name.equals("items") ? own : around);
            } else {
                item.set(name, json.<JsonNode>readValueAsTree());
            }
        }
        if (wrapper) {
            Times.parseIso(item.path(KubernetesSource.LISTED_AT).asText(), ZoneOffset.UTC)
                    .ifPresent(own::see);
            return;
        }
        try {
            add(item, around);
        } catch (BadRow e) {
            out.reject(line, e.reason(), item.path("metadata").path("name").asText(""));
        }
    }

    /** A reject names only the pod, since its spec can hold secrets. */
    private void add(JsonNode item, PodListing listing) {
        Pod pod = Pod.of(item);
        boolean hasContainers = pod.spec().path("containers").isArray();
        String kind = item.path("kind").asText("Pod").strip();
        if (!kind.equalsIgnoreCase("Pod")) {
            // Only a pod has its containers directly in its spec.
            if (hasContainers) {
                out.note(PodWarning.PODS_OF_OTHER_KIND.of().example(Message.quoted(kind)));
            }
            out.skip("not a pod");
            return;
        }
        if (!hasContainers) {
            throw new BadRow("the pod has no spec.containers");
        }
        GpuRequest request = pod.request();
        Attempt attempt = pod.attempt(cluster, request).build();
        listing.see(pod.lastChange());
        pod.deletion().ifPresent(time -> listing.seeDeletion(pod.identity(), time));
        Instant start = pod.start();
        if (request.gpus() == 0) {
            noteUnknownGpus(pod, request);
        }
        if (pod.state() == JobState.RUNNING && start != null) {
            listing.hold(pod.identity(), attempt, start);
            out.countRow();
            if (attempt.gpuJob()) {
                out.note(PodWarning.PODS_RUNNING.of());
            }
        } else {
            out.row(PodRow.complete(attempt));
        }
    }

    private void noteUnknownGpus(Pod pod, GpuRequest request) {

        if (request.byMemory()) {
            out.note(PodWarning.POD_GPUS_UNKNOWN.of("ask for gpu-memory"));
        } else if (pod.hasDeviceClaims()) {
            out.note(PodWarning.POD_GPUS_UNKNOWN.of("use resource claims"));
        } else if (!request.unknownResources().isEmpty()) {
            out.note(PodWarning.POD_GPUS_UNKNOWN
                    .of(Message.of("ask for the unknown resource {examples}"))
                    .example(
                            Message.quoted(request.unknownResources().iterator().next())));
        }
    }
}
