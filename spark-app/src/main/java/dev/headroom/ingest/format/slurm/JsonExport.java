package dev.headroom.ingest.format.slurm;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.files.SplitInput;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.text.BadRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.time.DurationFormatUtils;

/** Reads {@code sacct --json}, one job at a time. Later versions wrap numbers in objects and states in lists. */
record JsonExport(SacctSettings rules, int export) implements SplitParser<SacctEntry> {
    private static final List<Place> TIMES = List.of(
            new Place(SacctColumn.START, "/time/start"),
            new Place(SacctColumn.END, "/time/end"),
            new Place(SacctColumn.ELAPSED_RAW, "/time/elapsed"));
    /** Of two places for one column, the first with a value counts. */
    private static final List<Place> OF_JOB = List.of(
            new Place(SacctColumn.JOB_ID_RAW, "/job_id"),
            new Place(SacctColumn.CLUSTER, "/cluster"),
            new Place(SacctColumn.USER, "/user"),
            new Place(SacctColumn.USER, "/association/user"),
            new Place(SacctColumn.ACCOUNT, "/account"),
            new Place(SacctColumn.PARTITION, "/partition"),
            new Place(SacctColumn.JOB_NAME, "/name"),
            new Place(SacctColumn.NODE_LIST, "/nodes"),
            new Place(SacctColumn.SUBMIT, "/time/submission"),
            new Place(SacctColumn.ELIGIBLE, "/time/eligible"),
            new Place(SacctColumn.LIMIT_RAW, "/time/limit"),
            new Place(SacctColumn.ALLOC_TRES, "/tres/allocated"),
            new Place(SacctColumn.REQ_TRES, "/tres/requested"),
            new Place(SacctColumn.ADMIN_COMMENT, "/comment/administrator"));

    private static final Pattern MARKS = Pattern.compile(
            "\"(allocation_nodes|derived_exit_code|kill_request_user)\"\\s*:|openapi/(dbv|slurmdbd)|\"sacct\"");

    /** Where a record keeps a column's value. */
    private record Place(SacctColumn column, String pointer) {
        void copy(JsonNode record, SacctFields fields) {
            JsonNode value = record.at(pointer);
            fields.put(column, column.shape() == ValueShape.TRES ? tres(value) : text(value));
        }
    }

    static boolean recognises(InputFile file) {
        String head = file.head();
        return file.firstLine().strip().startsWith("{")
                && head.contains("\"jobs\"")
                && (MARKS.matcher(head).find() || (head.contains("\"tres\"") && head.contains("\"job_id\"")));
    }

    @Override
    public boolean splittable() {
        return false;
    }

    @Override
    public Set<String> jsonArrays() {
        return Set.of("jobs");
    }

    @Override
    public void parse(SplitInput in, ParseOutput<SacctEntry> out) throws IOException {
        JsonParser json = in.json();
        SacctRowReader reader = new SacctRowReader(rules, export);
        long position = in.split().start();
        // Exports that were appended to one file follow each other.
        while (json.nextToken() != null) {
            expect(json, JsonToken.START_OBJECT, in);
            while (json.nextToken() == JsonToken.FIELD_NAME) {
                String name = json.currentName();
                json.nextToken();
                if (name.equals("jobs")) {
                    expect(json, JsonToken.START_ARRAY, in);
                    while (json.nextToken() != JsonToken.END_ARRAY) {
                        long line = json.currentTokenLocation().getLineNr();
                        position = read(Json.mapper().readTree(json), line, position, reader, out);
                    }
                } else if (name.equals("errors")) {
                    JsonNode errors = Json.mapper().readTree(json);
                    errors.forEach(error -> out.note(SacctWarning.SACCT_ERRORS.of()));
                } else {
                    json.skipChildren();
                }
            }
        }
    }

    private static void expect(JsonParser json, JsonToken token, SplitInput in) {
        if (json.currentToken() != token) {
            throw new InputException(
                    in.split().file() + ", line " + json.currentTokenLocation().getLineNr()
                            + ": this is not what sacct --json writes, an object with a list of jobs");
        }
    }

    /** A job is read with all its steps or not at all. */
    private static long read(
            JsonNode job, long line, long position, SacctRowReader reader, ParseOutput<SacctEntry> out) {
        List<SacctRowReader.Reading> readings = new ArrayList<>();
        try {
            String id = id(job);
            readings.add(reader.read(jobFields(job, id), position));
            for (JsonNode step : job.path("steps")) {
                SacctFields fields = common(step, step.path("state"))
                        .put(SacctColumn.CLUSTER, text(job.path("cluster")))
                        .put(SacctColumn.JOB_ID, id + "." + stepName(step.path("step"), readings.size()))
                        .put(SacctColumn.USAGE_TOTAL, tres(step.at("/tres/requested/total")));
                readings.add(reader.read(fields, position + readings.size()));
            }
            readings.forEach(reading -> reading.writeTo(out));
        } catch (BadRow e) {
            out.reject(line, e.reason(), job.toString());
        }
        return position + readings.size();
    }

    private static SacctFields common(JsonNode record, JsonNode state) {
        SacctFields fields = new SacctFields();
        TIMES.forEach(place -> place.copy(record, fields));
        return state.isMissingNode() ? fields : fields.put(SacctColumn.STATE, state(state));
    }

    private static SacctFields jobFields(JsonNode job, String id) {
        JsonNode state = job.path("state");
        SacctFields fields =
                common(job, state.isObject() ? state.path("current") : state).put(SacctColumn.JOB_ID, id);
        OF_JOB.forEach(place -> place.copy(job, fields));
        String suspended = text(job.at("/time/suspended"));
        if (isSet(suspended)) {
            fields.put(
                    SacctColumn.SUSPENDED,
                    DurationFormatUtils.formatDuration(1000 * Long.parseLong(suspended), "d-HH:mm:ss"));
        }
        for (JsonNode resource : job.at("/tres/allocated")) {
            if (text(resource.path("type")).equals("energy")) {
                fields.put(SacctColumn.ENERGY, text(resource.path("count")));
            }
        }
        return fields;
    }

    /** The id as the text forms spell it, so that exports of both kinds can meet in a store. */
    private static String id(JsonNode job) {
        String array = text(job.at("/array/job_id"));
        String task = text(job.at("/array/task_id"));
        String range = text(job.at("/array/task"));
        String leader = text(job.at("/het/job_id"));
        String offset = text(job.at("/het/job_offset"));
        if (isSet(array) && !array.equals("0") && (isSet(task) || !range.isEmpty())) {
            return array + "_" + (range.isEmpty() ? task : "[" + range + "]");
        }
        return isSet(leader) && !leader.equals("0") && isSet(offset) ? leader + "+" + offset : text(job.path("job_id"));
    }

    private static boolean isSet(String number) {
        return number.matches("\\d{1,10}") && Long.parseLong(number) < SlurmTimes.NOT_SET;
    }

    /** The id is a number, a word, {@code 7.batch} or an object, depending on the version. */
    private static String stepName(JsonNode step, int index) {
        JsonNode id = step.path("id").isObject() ? step.at("/id/step_id") : step.path("id");
        String name = text(id).substring(text(id).indexOf('.') + 1);
        return name.matches("[\\w+]+") ? name : "unnamed" + index;
    }

    /** A state comes with its flags, two of which say more than it does. */
    private static String state(JsonNode state) {
        for (JsonNode flag : state) {
            if (text(flag).equals("REQUEUED") || text(flag).equals("RESIZING")) {
                return text(flag);
            }
        }
        return text(state.isArray() ? state.path(0) : state);
    }

    private static String tres(JsonNode resources) {
        List<String> items = new ArrayList<>();
        for (JsonNode resource : resources) {
            String name = text(resource.path("name"));
            items.add(text(resource.path("type")) + (name.isEmpty() ? "" : "/" + name) + "="
                    + text(resource.path("count")));
        }
        return String.join(",", items);
    }

    /** Empty for what is absent or not set. */
    private static String text(JsonNode value) {
        if (value.isObject()) {
            return value.path("set").asBoolean(true) && !value.path("infinite").asBoolean()
                    ? text(value.path("number"))
                    : "";
        }
        return value.isDouble() && value.canConvertToExactIntegral()
                ? Long.toString(value.longValue())
                : value.asText("").strip();
    }
}
