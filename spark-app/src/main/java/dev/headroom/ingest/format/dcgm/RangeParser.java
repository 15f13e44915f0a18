package dev.headroom.ingest.format.dcgm;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Message;
import dev.headroom.core.Text;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.TimeReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Streams answers of Prometheus's query API and VictoriaMetrics' export, holding one series at a time. A row is a series. */
final class RangeParser {
    private static final Pattern SIGNS = Pattern.compile(
            "(?i)\"(resultType|errorType)\"\\s*:|\"metric\"\\s*:\\s*\\{|\"values\"\\s*:\\s*\\[\\s*\\[\\s*\\d{10}");
    private static final int MESSAGE_LENGTH = 300;

    private final String file;
    private final JsonParser json;
    private final ParseOutput<Sighting> out;
    private final SeriesFeeds feeds;
    private long[] times = new long[1024];
    private double[] values = new double[1024];
    private int points;
    private int brokenPoints;

    /** VictoriaMetrics gives the values and their times as two arrays. These count what was read of each. */
    private int bareValues;

    private int bareTimes = -1;

    /** The places of its nulls, which say that the series has ended and are no samples. */
    private final BitSet stale = new BitSet();

    private RangeParser(String file, JsonParser json, SeriesIdentifier naming, ParseOutput<Sighting> out) {
        this.file = file;
        this.json = json;
        this.out = out;
        feeds = new SeriesFeeds(file, naming, out);
    }

    static boolean recognises(String head) {
        String start = head.stripLeading();
        return (start.startsWith("{") || start.startsWith("["))
                && SIGNS.matcher(start).find();
    }

    static SplitParser<Sighting> of(SeriesIdentifier naming) {
        SplitParser<Sighting> document = (in, out) -> {
            try (JsonParser json = in.json()) {
                RangeParser parser = new RangeParser(in.split().file(), json, naming, out);
                while (json.nextToken() != null) {
                    Json.forEachObject(json, parser::readObject);
                }
            }
        };
        return SplitParser.whole(document, "", "result");
    }

    /** A response, or a bare series, as jq and promtool write them. */
    private void readObject() throws IOException {
        long line = json.currentLocation().getLineNr();
        Map<String, String> labels = null;
        boolean hasPoints = false;
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            String name = json.currentName().toLowerCase(Locale.ROOT);
            json.nextToken();
            switch (name) {
                case "data", "result" -> Json.forEachObject(json, this::readObject);
                case "metric" -> labels = readLabels();
                case "values", "value" -> {
                    readPoints(name.equals("values"));
                    hasPoints = true;
                }
                case "timestamps" -> readTimes();
                case "error" -> refuseError(line, json.getValueAsString(""));
                case "warnings" -> noteWarning(json.<JsonNode>readValueAsTree().path(0));
                case "ispartial" -> notePartial(json.getValueAsBoolean());
                default -> {}
            }
            json.skipChildren();
        }
        if (labels != null && hasPoints) {
            addSeries(line, labels);
        } else if (labels != null || hasPoints) {
            out.reject(line, "the series has no " + (hasPoints ? "labels" : "values"), String.valueOf(labels));
        }
        points = 0;
        brokenPoints = 0;
        bareValues = 0;
        bareTimes = -1;
        stale.clear();
    }

    private void refuseError(long line, String error) {
        if (!error.isEmpty()) {
            throw new InputException(file + ", line " + line + ": Prometheus answered with an error, not data: "
                    + Text.printable(Text.shorten(error, MESSAGE_LENGTH))
                    + "\nA week at a time, in steps of a minute, stays within its limit of points:"
                    + TelemetryCommands.RANGE_QUERY);
        }
    }

    /** VictoriaMetrics answers with success even when a storage node is away. */
    private void notePartial(boolean partial) {
        if (partial) {
            out.note(TelemetryWarning.PARTIAL_ANSWERS.of());
        }
    }

    private void noteWarning(JsonNode first) {
        if (!first.isMissingNode()) {
            out.note(TelemetryWarning.PROMETHEUS_WARNED.of().example(Message.quoted(first.asText(""))));
        }
    }

    private @Nullable Map<String, String> readLabels() throws IOException {
        if (json.currentToken() != JsonToken.START_OBJECT) {
            return null;
        }
        Map<String, String> labels = new LinkedHashMap<>();
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            String name = json.currentName();
            json.nextToken();
            labels.put(name, json.getValueAsString(""));
            json.skipChildren();
        }
        return labels;
    }

    private void readPoints(boolean several) throws IOException {
        if (!several || json.currentToken() != JsonToken.START_ARRAY) {
            readPoint();
            return;
        }
        while (json.nextToken() != JsonToken.END_ARRAY) {
            if (json.currentToken().isScalarValue() && points == 0) {
                makeRoom(bareValues);
                stale.set(bareValues, json.currentToken() == JsonToken.VALUE_NULL);
                values[bareValues++] = TelemetryValues.number(json.getText());
            } else {
                readPoint();
            }
        }
    }

    private void readTimes() throws IOException {
        bareTimes = 0;
        if (json.currentToken() == JsonToken.START_ARRAY) {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                makeRoom(bareTimes);
                double time = json.currentToken().isScalarValue() ? TelemetryValues.number(json.getText()) : Double.NaN;
                // The sink drops a sample whose time is before 1970.
                times[bareTimes++] = Double.isNaN(time) ? -1 : Math.round(TimeReader.unixMillis(time));
                json.skipChildren();
            }
        }
    }

    private void makeRoom(int index) {
        if (index == times.length) {
            times = Arrays.copyOf(times, 2 * index);
            values = Arrays.copyOf(values, 2 * index);
        }
    }

    private void readPoint() throws IOException {
        double seconds = Double.NaN;
        double value = Double.NaN;
        int length = 0;
        if (json.currentToken() == JsonToken.START_ARRAY) {
            for (; json.nextToken() != JsonToken.END_ARRAY; length++) {
                value = json.currentToken().isScalarValue() ? TelemetryValues.number(json.getText()) : Double.NaN;
                seconds = length == 0 ? value : seconds;
                json.skipChildren();
            }
        }
        json.skipChildren();
        if (length != 2 || Double.isNaN(seconds)) {
            brokenPoints++;
            return;
        }
        makeRoom(points);
        times[points] = Math.round(1000 * seconds);
        values[points++] = value;
    }

    private void addSeries(long line, Map<String, String> given) {
        try {
            if (bareTimes >= 0 && (bareTimes != bareValues || points > 0)) {
                throw new BadRow("the series has " + Text.count(bareValues + points, "value") + " for "
                        + Text.count(bareTimes, "timestamp"));
            }
            String metric = given.entrySet().stream()
                    .filter(label -> label.getKey().equalsIgnoreCase("__name__")
                            && !label.getValue().isBlank())
                    .map(label -> label.getValue().strip())
                    .findFirst()
                    .orElse(null);
            SeriesFeeds.Feed feed = feeds.open(metric, given).orElse(null);
            if (feed == null) {
                out.skip(SeriesFeeds.OTHER_METRIC);
                return;
            }
            for (int i = 0; i < Math.max(points, bareTimes); i++) {
                if (bareTimes < 0 || !stale.get(i)) {
                    feed.add(times[i], values[i]);
                }
            }
            feed.close();
            out.dropValues(brokenPoints + (bareTimes < 0 ? bareValues : 0));
            out.countRow();
        } catch (BadRow e) {
            out.reject(line, e.reason(), given.toString());
        }
    }
}
