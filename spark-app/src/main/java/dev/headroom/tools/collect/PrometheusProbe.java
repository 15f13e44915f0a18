package dev.headroom.tools.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.core.Json;
import dev.headroom.ingest.format.claw.PackagePart;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/** Copies the exporters' GPU series out of Prometheus in pages of time, from where it left off. */
final class PrometheusProbe implements Probe {
    private final Endpoint server;
    private final long stepSeconds;
    private final String query;
    private final Privacy privacy;
    private long nextSecond;
    private long pagePoints;
    private boolean foundSeries;
    private boolean pagePartial;

    PrometheusProbe(Endpoint server, CollectSettings.Prometheus settings, Instant from, Privacy privacy) {
        this.server = server;
        this.privacy = privacy;
        stepSeconds = settings.step().toSeconds();
        pagePoints = settings.pagePoints();
        // On a fixed grid, overlapping runs give the same samples, which then count once.
        nextSecond = Math.floorDiv(from.getEpochSecond(), stepSeconds) * stepSeconds;
        // A bare selector would repeat a series' last value for five minutes into every gap.
        query = "last_over_time({" + settings.exporters().matcher()
                + (settings.matchers() == null ? "" : "," + settings.matchers())
                + "}[" + (1000 * stepSeconds - 1) + "ms])";
    }

    @Override
    public PackagePart part() {
        return PackagePart.PROMETHEUS;
    }

    @Override
    public void take(Instant now, PackageWriter out) throws Unavailable {
        long usualPoints = pagePoints;
        Instant firstPartial = null;
        while (nextSecond <= now.getEpochSecond()) {
            long points = Math.min(pagePoints, 1 + (now.getEpochSecond() - nextSecond) / stepSeconds);
            try {
                page(nextSecond, nextSecond + (points - 1) * stepSeconds, out);
                firstPartial = pagePartial && firstPartial == null ? Instant.ofEpochSecond(nextSecond) : firstPartial;
                nextSecond += points * stepSeconds;
            } catch (Unavailable e) {
                if (e.kind() != Unavailable.Kind.TOO_LARGE || points == 1) {
                    // Small pages did not help, so the next turn does not begin with them.
                    pagePoints = usualPoints;
                    throw e;
                }
                pagePoints = points / 2;
            }
        }
        if (firstPartial != null) {
            throw new Unavailable(
                    Unavailable.Kind.PARTIAL,
                    server + " gave a partial answer, or warned that one may be incomplete, first for the page from "
                            + firstPartial + "; what it gave is kept");
        }
        if (!foundSeries) {
            throw new Unavailable(Unavailable.Kind.EMPTY, server + " has no GPU series in that period");
        }
    }

    private void page(long first, long last, PackageWriter out) throws Unavailable {
        byte[] answer = server.get(
                "/api/v1/query_range",
                "query=" + URLEncoder.encode(query, UTF_8) + "&start=" + first + "&end=" + last + "&step="
                        + stepSeconds);
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        int series;
        try (JsonParser in = Json.mapper().createParser(answer);
                JsonGenerator copy = Json.mapper().createGenerator(kept)) {
            copy.writeRaw("{\"status\":\"success\",\"data\":{\"resultType\":\"matrix\",\"result\":");
            series = copySeries(in, copy);
            copy.writeRaw(pagePartial ? "},\"isPartial\":true}\n" : "}}\n");
        } catch (IOException e) {
            series = -1;
        }
        if (series < 0) {
            throw new Unavailable(server + " does not answer as Prometheus does");
        }
        if (series > 0) {
            foundSeries = true;
            out.add(part(), kept.toByteArray());
        }
    }

    /** Holds one series at a time. Gives their number, or -1 if the answer has no result. */
    private int copySeries(JsonParser in, JsonGenerator copy) throws IOException {
        pagePartial = false;
        int count = -1;
        copy.writeStartArray();
        while (in.nextToken() != null) {
            if (in.currentToken() == JsonToken.START_ARRAY && "result".equals(in.currentName())) {
                for (count = 0; in.nextToken() == JsonToken.START_OBJECT; count++) {
                    JsonNode series = in.readValueAsTree();
                    Map<String, String> labels = new LinkedHashMap<>();
                    series.path("metric")
                            .fields()
                            .forEachRemaining(label ->
                                    labels.put(label.getKey(), label.getValue().asText()));
                    copy.writeObject(Map.of(
                            "metric",
                            privacy.labels(labels.getOrDefault("__name__", ""), labels),
                            "values",
                            series.path("values")));
                }
            } else if (in.currentToken() == JsonToken.START_ARRAY
                    && "warnings".equals(in.currentName())
                    && in.nextToken() != JsonToken.END_ARRAY) {
                pagePartial = true;
            } else if (in.currentToken() == JsonToken.VALUE_TRUE && "isPartial".equals(in.currentName())) {
                pagePartial = true;
            }
        }
        copy.writeEndArray();
        return count;
    }
}
