package dev.headroom.store;

import dev.headroom.core.Json;
import dev.headroom.model.InputCounts;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * A row of the table {@code inputs}: a file or DataFrame that the store holds.
 *
 * @param key unique in the table
 * @param checksum of all its bytes; null for a DataFrame, and for a file that a store of format 1 or 2 took in
 * @param reader identifies the build and the settings that read it; null if the checksum is null
 * @param generation the commit that took it in
 * @param counts a JSON array of what became of its rows
 * @param counted whether the manifest's totals include the counts, which they do not for a copy of another file
 */
public record InputRow(
        String key,
        String file,
        long bytes,
        String fingerprint,
        @Nullable String checksum,
        @Nullable String reader,
        int generation,
        String counts,
        boolean counted) {

    /** The file's name and its folder's. Readers take hosts and clusters from these, and nothing from the rest of a path. */
    static String shortName(String file) {
        return file.substring(file.lastIndexOf('/', file.lastIndexOf('/') - 1) + 1);
    }

    /** @param counts those of one input */
    static InputRow withoutChecksum(List<InputCounts> counts, int generation) {
        InputCounts first = counts.get(0);
        return new InputRow(
                shortName(first.file()) + "@" + first.fingerprint(),
                first.file(),
                first.bytes(),
                first.fingerprint(),
                null,
                null,
                generation,
                json(counts),
                true);
    }

    InputRow withCounted(boolean inTotals) {
        return new InputRow(key, file, bytes, fingerprint, checksum, reader, generation, counts, inTotals);
    }

    static String json(List<InputCounts> counts) {
        return Uncheck.apply(Json.mapper()::writeValueAsString, counts);
    }

    List<InputCounts> parsedCounts() {
        return List.of(Uncheck.get(() -> Json.mapper().readValue(counts, InputCounts[].class)));
    }
}
