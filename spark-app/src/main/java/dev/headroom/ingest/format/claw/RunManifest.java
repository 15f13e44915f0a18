package dev.headroom.ingest.format.claw;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Message;
import dev.headroom.core.Text;
import dev.headroom.core.Times;
import dev.headroom.core.Warning;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.model.ExportWindow;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes one run of the collector, beside its files.
 *
 * @param finished null while it runs, and if it was killed
 * @param durationSeconds how long it was asked to sample; 0 for once
 * @param labelledByProcess whether some GPUs were given to jobs by the processes on them
 * @param faults for each {@linkplain PackagePart#label part} that was there but failed at least once, the first cause
 * @param sacctPeriod the time of which its pages hold every job; null if it does not say
 */
public record RunManifest(
        String format,
        int formatVersion,
        String host,
        String started,
        @Nullable String finished,
        double durationSeconds,
        boolean pseudonymised,
        boolean labelledByProcess,
        Map<String, String> faults,
        @Nullable Period sacctPeriod) {
    public static final String FILE = "claw.json";
    public static final String FORMAT = "headroom-claw";
    public static final int VERSION = 1;

    public record Period(Instant from, Instant to) {}

    /** Returns the window of some pages, widened to the period that this run states. Rows cannot show a quiet time. */
    ExportWindow widen(ExportWindow pages) {
        return sacctPeriod == null
                ? pages
                : pages.plus(new ExportWindow(pages.cluster(), sacctPeriod.from, sacctPeriod.to, 0));
    }

    static boolean isOne(InputFile file) {
        return file.firstLine().startsWith("{") && file.head().contains('"' + FORMAT + '"');
    }

    static RunManifest read(InputFile file) {
        try {
            JsonNode json = Json.mapper().readTree(file.head());
            if (json.path("format_version").asInt() != VERSION) {
                throw new InputException(file.name() + " has format version "
                        + Text.quote(json.path("format_version").asText()) + ", and this Headroom reads version "
                        + VERSION + "; use the Headroom that collected it, or a later one");
            }
            if (!json.path("faults").isObject() || !json.path("host").isTextual()) {
                throw new InputException(file.name() + " is damaged: it lacks the host or the list of faults");
            }
            JsonNode period = json.path("sacct_period");
            if (period.isObject()
                    && !(period.path("from").isTextual() && period.path("to").isTextual())) {
                throw new InputException(file.name() + " is damaged: sacct_period lacks its start or its end");
            }
            return Json.mapper().treeToValue(json, RunManifest.class);
        } catch (JsonProcessingException e) {
            throw Json.fault(file.name(), e);
        }
    }

    /** Tells this run from every other. */
    String title() {
        return ("the collector's run on " + host + " from " + started).replace('/', '-');
    }

    List<Warning> warnings() {
        Instant start = Times.parseIso(String.valueOf(started), ZoneOffset.UTC).orElse(null);
        Instant end = start == null ? null : Times.plusSeconds(start, durationSeconds);
        List<Warning> warnings = new ArrayList<>();
        if (finished == null) {
            warnings.add(CollectorWarning.COLLECTOR_UNFINISHED.of().during(start, end));
        }
        faults.forEach((label, cause) -> {
            PackagePart part = Stream.of(PackagePart.values())
                    .filter(known -> known.label().equals(label))
                    .findFirst()
                    .orElse(null);
            // These two are asked about the past, and the run does not record how far back.
            boolean history = part == PackagePart.SACCT || part == PackagePart.PROMETHEUS;
            warnings.add(CollectorWarning.COLLECTOR_FAULT
                    .of(part == null ? Message.quoted(label) : label)
                    .example(Message.of("{}: {}", Message.host(host), Message.worded(cause)))
                    .during(history ? null : start, end));
        });
        if (labelledByProcess) {
            warnings.add(CollectorWarning.COLLECTOR_BY_PROCESS.of().during(start, end));
        }
        return warnings;
    }
}
