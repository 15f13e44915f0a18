package dev.headroom.store;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.InputException;
import dev.headroom.core.Storage;
import dev.headroom.distributed.ParquetTable.Part;
import dev.headroom.model.Provenance;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One committed state of a store.
 *
 * @param generation 1 for the first commit; the manifest with the highest one is the store's state
 * @param tables for each table, the Parquet files that hold it
 * @param sampleDates for each file of samples, the UTC dates in it; null in format 1
 * @param join null in format 1
 * @param checksums for each file's name, its {@linkplain FileChecksums checksum}; null in formats 1 and 2
 */
record Manifest(
        int formatVersion,
        int generation,
        Map<String, List<Part>> tables,
        Provenance provenance,
        @Nullable Map<String, List<String>> sampleDates,
        @Nullable JoinState join,
        @Nullable Map<String, String> checksums) {
    static final int FORMAT_VERSION = 3;
    static final String JOBS = "jobs";
    static final String ATTEMPTS = "attempts";
    static final String SAMPLES = "samples";
    static final String CAPACITY = "capacity";
    static final String REJECTS = "rejects";
    static final String INPUTS = "inputs";
    static final String WORK = "work";
    static final String NODES = "nodes";
    static final String JOIN_NOTES = "join_notes";
    static final List<String> PUBLIC_TABLES = List.of(JOBS, ATTEMPTS, SAMPLES, CAPACITY, REJECTS, INPUTS);
    private static final Pattern FILE_NAME = Pattern.compile("manifest-(\\d{6,9})\\.json");

    List<Part> parts(String table) {
        return tables.getOrDefault(table, List.of());
    }

    long rows(String table) {
        return parts(table).stream().mapToLong(Part::rows).sum();
    }

    /** Manifests of formats 1 and 2 have no checksum, so a name that was damaged shows only as a missing field. */
    boolean isComplete() {
        return tables != null
                && tables.containsKey(JOBS)
                && (formatVersion > 2 || tables.keySet().containsAll(List.of(ATTEMPTS, SAMPLES, CAPACITY, REJECTS)))
                && tables.values().stream().flatMap(List::stream).allMatch(part -> part.path() != null)
                && provenance != null
                && provenance.ingestions() != null
                && (sampleDates == null
                        || parts(SAMPLES).stream().map(Part::path).allMatch(sampleDates::containsKey));
    }

    /** Formats 1 and 2 list every input file of every ingest in the manifest. */
    boolean listsInputs() {
        return formatVersion < 3;
    }

    /** Format 1 has a row of packed bytes for each day of a series. */
    boolean packsSamples() {
        return formatVersion == 1;
    }

    static String sampleFolder(String month) {
        return SAMPLES + "/month=" + month;
    }

    Set<String> dates(List<Part> samples) {
        return samples.stream().flatMap(part -> datesOf(part).stream()).collect(Collectors.toSet());
    }

    /** The files of samples that have any of these dates. */
    List<Part> samplesOn(Set<String> dates) {
        return parts(SAMPLES).stream()
                .filter(part -> !Collections.disjoint(dates, datesOf(part)))
                .toList();
    }

    /** Format 1 has a folder for each date. */
    List<String> datesOf(Part samples) {
        String path = samples.path();
        return sampleDates != null
                ? requireNonNull(sampleDates.get(path))
                : List.of(path.substring(path.indexOf('=') + 1, path.lastIndexOf('/')));
    }

    static Path file(Path store, int generation) {
        return new Path(store, String.format(Locale.ROOT, "manifest-%06d.json", generation));
    }

    /** Returns the number of the latest manifest, or 0 if there is no store. */
    static int latestGeneration(Storage storage, Path store) {
        return generations(storage, store).max().orElse(0);
    }

    static IntStream generations(Storage storage, Path store) {
        return storage.list(store).stream()
                .map(entry -> FILE_NAME.matcher(entry.getPath().getName()))
                .filter(Matcher::matches)
                .mapToInt(name -> Integer.parseInt(name.group(1)));
    }

    /** The file may be of any size, as it grew with every append in format 2. */
    static Manifest read(Storage storage, Path store, int generation) {
        Path file = file(store, generation);
        try (InputStream in = storage.open(file)) {
            return ManifestText.read(in.readAllBytes(), file);
        } catch (IOException e) {
            throw InputException.cannot("read " + Storage.display(file), e);
        }
    }
}
