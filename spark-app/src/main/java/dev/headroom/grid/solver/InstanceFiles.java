package dev.headroom.grid.solver;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.grid.solver.Instance.Call;
import dev.headroom.grid.solver.Instance.Job;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Reads an instance from JSON, plain or gzipped. It streams, so an oversized one is refused before it fills memory. */
public final class InstanceFiles {
    static final int FORMAT_VERSION = 1;
    static final long MAX_BYTES = 256L << 20;

    private static final Set<String> HORIZON_FIELDS =
            Set.of("format_version", "steps", "step_minutes", "preemption_minutes");
    private static final Set<String> CALL_FIELDS = Set.of("start", "steps");
    private static final Set<String> JOB_FIELDS =
            Set.of("release", "deadline", "baseline_start", "duration", "size", "power");

    private final JsonParser parser;

    private InstanceFiles(JsonParser parser) {
        this.parser = parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
    }

    public static Instance read(Storage storage, Path file) {
        String name = Storage.display(file);
        if (storage.isFolder(file)) {
            throw new InputException(name + " is a folder; name the instance files in it");
        }
        InputStream raw = storage.open(file);
        try (raw;
                JsonParser parser = Json.mapper().createParser(limited(unzipped(raw)))) {
            return new InstanceFiles(parser).instance();
        } catch (InputException e) {
            throw new InputException(name + ": " + e.getMessage(), e);
        } catch (JsonProcessingException e) {
            throw Json.fault(name, e);
        } catch (EOFException e) {
            throw new InputException(name + ": the compressed data ends early; the file is probably cut short", e);
        } catch (IOException e) {
            throw InputException.cannot("read " + name, e);
        }
    }

    private static InputStream unzipped(InputStream raw) throws IOException {
        InputStream in = new BufferedInputStream(raw);
        in.mark(2);
        boolean zipped = (in.read() | in.read() << Byte.SIZE) == GZIPInputStream.GZIP_MAGIC;
        in.reset();
        return zipped ? new GZIPInputStream(in) : in;
    }

    private static InputStream limited(InputStream whole) {
        return new ProxyInputStream(whole) {
            private long bytes;

            @Override
            protected void afterRead(int count) {
                bytes += count;
                InstanceRules.checkLimit(bytes, MAX_BYTES, "bytes");
            }
        };
    }

    private Instance instance() throws IOException {
        if (parser.nextToken() == null) {
            throw new InputException("the file is empty");
        }
        expect(parser.hasToken(JsonToken.START_OBJECT), "an instance", "an object");
        Fields horizon = new Fields("");
        List<Double> capacity = null;
        List<Call> calls = null;
        List<Job> jobs = null;
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            switch (parser.currentName()) {
                case "capacity" ->
                    capacity = list(InstanceRules.MAX_STEPS, "steps", i -> number("capacity[" + i + "]"));
                case "calls" -> calls = list(InstanceRules.MAX_CALL_STEPS, "calls", this::call);
                case "jobs" -> jobs = list(InstanceRules.MAX_JOBS, "jobs", this::job);
                default -> horizon.readField(HORIZON_FIELDS);
            }
            if (horizon.optional("format_version", FORMAT_VERSION) != FORMAT_VERSION) {
                throw new InputException("format_version is " + horizon.whole("format_version")
                        + ", but this Headroom reads only version " + FORMAT_VERSION);
            }
        }
        if (parser.nextToken() != null) {
            throw new InputException("more JSON follows the instance; give each instance a file of its own");
        }
        return new Instance(
                horizon.whole("steps"),
                horizon.required("step_minutes"),
                horizon.required("preemption_minutes"),
                present(capacity, "capacity").stream()
                        .mapToDouble(value -> value)
                        .toArray(),
                present(calls, "calls"),
                present(jobs, "jobs"));
    }

    private Call call(int index) throws IOException {
        Fields call = object("call " + index, CALL_FIELDS);
        return new Call(call.whole("start"), call.whole("steps"));
    }

    private Job job(int index) throws IOException {
        Fields job = object("job " + index, JOB_FIELDS);
        return new Job(
                job.whole("release"),
                job.whole("deadline"),
                job.whole("baseline_start"),
                job.whole("duration"),
                job.required("size"),
                job.optional("power", job.required("size")));
    }

    private Fields object(String place, Set<String> names) throws IOException {
        expect(parser.hasToken(JsonToken.START_OBJECT), place, "an object");
        Fields fields = new Fields(place + ": ");
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            fields.readField(names);
        }
        return fields;
    }

    private interface Element<T> {
        T read(int index) throws IOException;
    }

    private <T> List<T> list(int limit, String counted, Element<T> element) throws IOException {
        String name = parser.currentName();
        expect(parser.nextToken() == JsonToken.START_ARRAY, name, "a list");
        List<T> list = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            InstanceRules.checkLimit(list.size() + 1L, limit, counted);
            list.add(element.read(list.size()));
        }
        return list;
    }

    private double number(String place) throws IOException {
        expect(parser.currentToken().isNumeric(), place, "a number");
        return parser.getDoubleValue();
    }

    private void expect(boolean met, String place, String kind) throws IOException {
        if (!met) {
            throw new InputException(place + " must be " + kind + ", not " + found());
        }
    }

    private String found() throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> "an object";
            case START_ARRAY -> "a list";
            case VALUE_STRING -> "the text " + Text.quote(parser.getText());
            default -> Text.quote(parser.getText());
        };
    }

    private static <T> T present(@Nullable T value, String place) {
        if (value == null) {
            throw new InputException(place + " is missing");
        }
        return value;
    }

    /** The numbers of one JSON object. Fields of other names are passed over. */
    private final class Fields {
        private final String place;
        private final Map<String, Double> values = new HashMap<>();

        Fields(String place) {
            this.place = place;
        }

        void readField(Set<String> names) throws IOException {
            String name = parser.currentName();
            parser.nextToken();
            if (names.contains(name)) {
                values.put(name, number(place + name));
            }
            parser.skipChildren();
        }

        double required(String name) {
            return present(values.get(name), place + name);
        }

        double optional(String name, double otherwise) {
            return values.getOrDefault(name, otherwise);
        }

        int whole(String name) {
            double value = required(name);
            if (Math.abs(value) > Integer.MAX_VALUE) {
                throw new InputException(place + name + " is too large: " + InstanceRules.plain(value));
            }
            if (value != Math.rint(value)) {
                throw new InputException(place + name + " must be a whole number, not " + InstanceRules.plain(value));
            }
            return (int) value;
        }
    }
}
