package dev.headroom.analysis.routine;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Storage;
import java.time.Instant;
import java.time.YearMonth;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What one round of the routine hands to the next, in {@code routine.json}.
 *
 * @param nextMonth the first month whose report is still to be written, such as 2026-03
 * @param collectedUntil for each source, the time up to which the store holds its data
 * @param lastSuccess when the last round without a fault ended
 */
public record RoutineState(
        int formatVersion,
        String nextMonth,
        Map<String, Instant> collectedUntil,
        @Nullable Instant lastSuccess) {
    /** How a user gets rid of a state that is wrong. */
    public static final String RESTART = "remove the file, and the routine goes on from its last monthly report";

    private static final int FORMAT_VERSION = 1;

    public static RoutineState startingWith(YearMonth month) {
        return new RoutineState(FORMAT_VERSION, month.toString(), Map.of(), null);
    }

    public static RoutineState read(Storage storage, Path file) {
        String damaged = Storage.display(file) + " is damaged; " + RESTART;
        try {
            JsonNode json = Json.mapper().readTree(storage.readText(file));
            int version = json.path("format_version").asInt();
            if (version > FORMAT_VERSION) {
                throw new InputException(Storage.display(file) + " has format " + version
                        + ", and this Headroom reads up to format " + FORMAT_VERSION + "; use a newer one");
            }
            if (version < 1
                    || !json.path("next_month").asText().matches("\\d{4}-(0[1-9]|1[0-2])")
                    || !json.path("collected_until").isObject()) {
                throw new InputException(damaged);
            }
            RoutineState state = Json.mapper().treeToValue(json, RoutineState.class);
            if (state.collectedUntil.containsValue(null)) {
                throw new InputException(damaged);
            }
            return state;
        } catch (JsonProcessingException e) {
            throw new InputException(damaged, e);
        }
    }

    public YearMonth month() {
        return YearMonth.parse(nextMonth);
    }

    public RoutineState withMonth(YearMonth month) {
        return new RoutineState(formatVersion, month.toString(), collectedUntil, lastSuccess);
    }

    /** Moves a source's position forward, and never back. */
    public RoutineState withCollected(String source, Instant until) {
        Map<String, Instant> positions = new TreeMap<>(collectedUntil);
        positions.merge(source, until, (old, given) -> given.isAfter(old) ? given : old);
        return new RoutineState(formatVersion, nextMonth, positions, lastSuccess);
    }

    public RoutineState withSuccess(Instant time) {
        return new RoutineState(formatVersion, nextMonth, collectedUntil, time);
    }
}
