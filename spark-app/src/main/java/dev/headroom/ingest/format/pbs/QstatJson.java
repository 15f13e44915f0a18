package dev.headroom.ingest.format.pbs;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.files.SplitInput;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.format.RunTime;
import dev.headroom.ingest.format.pbs.PbsEntry.Kind;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.Lines;
import dev.headroom.model.Attempt;
import dev.headroom.model.JobState;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads {@code qstat -f -F json}, one job at a time.
 *
 * @param linePerValue whether the file is laid out as qstat writes it, so that its faults can be mended
 */
record QstatJson(PbsSettings rules, boolean linePerValue) implements SplitParser<PbsEntry> {
    private static final Pattern MARKS = Pattern.compile("\"(pbs_version|pbs_server|Job_Owner)\"\\s*:");
    private static final Map<String, String> LOG_KEYS =
            Map.of("Job_Name", "jobname", "Account_Name", "account", "Job_Owner", "user");
    private static final String DELETED = "91";
    private static final String COMPLETED = "92";
    private static final String FAILED = "93";
    private static final ObjectReader LENIENT = Json.mapper()
            .reader()
            .withFeatures(
                    JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER,
                    JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
                    JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS,
                    JsonReadFeature.ALLOW_LEADING_DECIMAL_POINT_FOR_NUMBERS,
                    JsonReadFeature.ALLOW_TRAILING_DECIMAL_POINT_FOR_NUMBERS);

    static boolean recognises(InputFile file) {
        return file.firstLine().strip().startsWith("{")
                && MARKS.matcher(file.head()).find();
    }

    @Override
    public void parse(SplitInput in, ParseOutput<PbsEntry> out) throws IOException {
        JsonParser json =
                linePerValue ? LENIENT.createParser(new QstatMender(Lines.of(in))) : LENIENT.createParser(in.stream());
        // Listings that were appended to one file follow each other.
        while (json.nextToken() != null) {
            expectObject(json, in);
            while (json.nextToken() == JsonToken.FIELD_NAME) {
                String name = json.currentName();
                json.nextToken();
                if (name.equals("Jobs")) {
                    expectObject(json, in);
                    readJobs(json, out);
                } else {
                    json.skipChildren();
                }
            }
        }
    }

    private static void expectObject(JsonParser json, SplitInput in) {
        if (json.currentToken() != JsonToken.START_OBJECT) {
            throw new InputException(
                    in.split().file() + ", line " + json.currentTokenLocation().getLineNr()
                            + ": this is not what qstat -f -F json writes, an object whose Jobs are keyed by id");
        }
    }

    private void readJobs(JsonParser json, ParseOutput<PbsEntry> out) throws IOException {
        Set<String> arrays = new HashSet<>();
        Set<String> withSubjobs = new HashSet<>();
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            String id = json.currentName().strip();
            long line = json.currentTokenLocation().getLineNr();
            json.nextToken();
            PbsJob job = new PbsJob(id, values(Json.mapper().readTree(json)), rules);
            if (id.contains("[")) {
                (PbsJob.isArray(id) ? arrays : withSubjobs).add(id.substring(0, id.indexOf('[')));
            }
            try {
                read(job, out);
            } catch (BadRow e) {
                out.reject(line, e.reason(), id);
            }
        }
        arrays.removeAll(withSubjobs);
        arrays.forEach(array -> out.note(PbsWarning.PBS_NO_SUBJOBS.of()));
    }

    private static Map<String, String> values(JsonNode job) {
        Map<String, String> values = new HashMap<>();
        job.properties().forEach(field -> {
            if (field.getValue().isValueNode()) {
                values.put(LOG_KEYS.getOrDefault(field.getKey(), field.getKey()), text(field.getValue()));
            }
        });
        for (String group : List.of("Resource_List", "resources_used")) {
            job.path(group)
                    .properties()
                    .forEach(field -> values.put(group + "." + field.getKey(), text(field.getValue())));
        }
        values.computeIfPresent("user", (key, owner) -> owner.replaceFirst("@[^@]*$", ""));
        return values;
    }

    private static String text(JsonNode value) {
        return Cells.trim(value.asText(""));
    }

    private void read(PbsJob job, ParseOutput<PbsEntry> out) {
        String state = job.get("job_state").toUpperCase(Locale.ROOT);
        if (PbsJob.isArray(job.id()) || state.equals("M")) {
            out.skip(state.equals("M") ? "moved to another server" : "array");
            return;
        }
        if (!PbsJob.isJob(job.id())) {
            throw BadRow.value("the key", job.id(), "a job id such as 7.server");
        }
        Attempt attempt = switch (state) {
            case "Q", "H", "W", "T" -> job.waiting().build();
            case "R", "E", "S", "U" ->
                job.started(job.time("stime"), null).state(JobState.RUNNING).build();
            case "F", "X" -> finished(job);
            default -> throw BadRow.value("job_state", state, "a state of PBS's, such as Q, R or F");
        };
        out.row(new PbsEntry(Kind.LISTED, job.id(), 0, null, true, attempt));
        if (attempt.gpuJob()
                && attempt.runSeconds() == null
                && !attempt.state().unfinished()
                && attempt.state() != JobState.CANCELLED) {
            out.note(RunTime.UNKNOWN);
        }
        if (attempt.gpuJob() && Cells.number(job.get("run_count")) > (attempt.startTime() == null ? 0 : 1)) {
            out.note(PbsWarning.PBS_RERUNS.of());
        }
    }

    private static Attempt finished(PbsJob job) {
        Instant start = job.time("stime");
        Instant end = job.time("obittime");
        if (end == null) {
            end = start == null ? job.time("mtime") : job.endOfWalltime(start);
        }
        JobState outcome = job.outcome();
        boolean explained = outcome != JobState.UNKNOWN && outcome != JobState.FAILED;
        JobState state = switch (job.get("substate")) {
            case DELETED ->
                explained && outcome != JobState.COMPLETED && !outcome.mayRunAgain() ? outcome : JobState.CANCELLED;
            case COMPLETED -> outcome == JobState.UNKNOWN ? JobState.COMPLETED : outcome;
            case FAILED -> explained ? outcome : JobState.FAILED;
            default -> outcome;
        };
        return job.started(start, end).state(state).build();
    }
}
