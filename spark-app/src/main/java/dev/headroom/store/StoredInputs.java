package dev.headroom.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Build;
import dev.headroom.core.Settings;
import dev.headroom.distributed.SparkScope;
import dev.headroom.model.Ingestion;
import dev.headroom.model.InputCounts;
import dev.headroom.store.FileChecksums.Content;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the table {@code inputs} for one ingest. It tells which files the store holds already, and works out the rows
 * and the totals that the commit changes.
 */
public final class StoredInputs {
    private final SparkScope scope;
    private final @Nullable Store earlier;
    private final int generation;

    /** The stored rows that share a name or a fingerprint with an input of this ingest, by their keys. */
    private final Map<String, InputRow> related = new LinkedHashMap<>();

    private final Set<String> fingerprintsAsked = new HashSet<>();

    /** The checksums of the offered files that the store lacks, or that must be read again. */
    private final Map<OfferedFile, String> unread = new LinkedHashMap<>();

    private final Set<String> knownFingerprints = new HashSet<>();
    private final Map<String, InputRow> superseded = new LinkedHashMap<>();
    private String reader = "";

    /**
     * What a commit changes.
     *
     * @param replacedKeys those of the stored rows that go
     * @param outgrown the fingerprints of files that were stored while they were still being written
     * @param totals the counts of all inputs, for the manifest
     */
    record Change(List<InputRow> rows, Set<String> replacedKeys, Set<String> outgrown, List<InputCounts> totals) {}

    StoredInputs(SparkScope scope, @Nullable Store earlier, int generation) {
        this.scope = scope;
        this.earlier = earlier;
        this.generation = generation;
    }

    /** The store that is appended to; null for a new one. */
    public @Nullable Store earlier() {
        return earlier;
    }

    /** The stored counts of the files that this build has read before, byte for byte and under the same settings. */
    public Map<OfferedFile, List<InputCounts>> recognise(List<OfferedFile> files, Settings settings) {
        reader = Build.ID + "-"
                + Integer.toHexString(Ingestion.rules(settings.describe("input", "exporters"))
                        .toString()
                        .hashCode());
        find(
                files.stream().map(file -> InputRow.shortName(file.name())).collect(Collectors.toSet()),
                files.stream().map(OfferedFile::fingerprint).collect(Collectors.toSet()));
        Map<String, List<InputRow>> byName =
                related.values().stream().collect(Collectors.groupingBy(row -> InputRow.shortName(row.file())));
        Map<OfferedFile, List<InputRow>> candidates = new LinkedHashMap<>();
        files.forEach(file -> candidates.put(
                file, earlierVersions(file, byName.getOrDefault(InputRow.shortName(file.name()), List.of()))));
        Set<Content> wanted = new LinkedHashSet<>();
        candidates.forEach((file, rows) -> {
            wanted.add(new Content(file.path(), file.bytes()));
            rows.stream()
                    .filter(row -> row.checksum() != null)
                    .forEach(row -> wanted.add(new Content(file.path(), row.bytes())));
        });
        Map<Content, String> checksums = FileChecksums.of(scope, List.copyOf(wanted));
        Map<OfferedFile, List<InputCounts>> known = new HashMap<>();
        candidates.forEach((file, rows) -> {
            List<InputRow> contained = rows.stream()
                    .filter(row -> row.checksum() == null
                            || row.checksum().equals(checksums.get(new Content(file.path(), row.bytes()))))
                    .toList();
            Optional<InputRow> same = contained.stream()
                    .filter(row -> row.bytes() == file.bytes() && reader.equals(row.reader()))
                    .findFirst();
            if (same.isPresent()) {
                known.put(file, same.get().parsedCounts());
                knownFingerprints.add(file.fingerprint());
            } else {
                unread.put(file, requireNonNull(checksums.get(new Content(file.path(), file.bytes()))));
                contained.forEach(row -> superseded.put(row.key(), row));
            }
        });
        return known;
    }

    /** The rows that may be of this file, or of its beginning, as when a collector was still writing it. */
    private static List<InputRow> earlierVersions(OfferedFile file, List<InputRow> ofItsName) {
        Stream<InputRow> shorter = ofItsName.stream()
                .max(Comparator.comparingInt(InputRow::generation))
                .filter(row -> row.checksum() != null && row.bytes() < file.bytes())
                .stream();
        return Stream.concat(
                        shorter,
                        ofItsName.stream().filter(row -> row.fingerprint().equals(file.fingerprint())))
                .distinct()
                .toList();
    }

    private void find(Set<String> names, Set<String> fingerprints) {
        if (fingerprintsAsked.addAll(fingerprints) && earlier != null) {
            earlier.inputs(names, fingerprints).forEach(row -> related.put(row.key(), row));
        }
    }

    /** @param read the counts of all that this ingest was given */
    Change change(List<InputCounts> read) {
        List<InputRow> added = rows(read);
        find(Set.of(), added.stream().map(InputRow::fingerprint).collect(Collectors.toSet()));
        added.stream()
                .map(row -> related.get(row.key()))
                .filter(Objects::nonNull)
                .forEach(row -> superseded.put(row.key(), row));
        Set<String> counted = related.values().stream()
                .filter(row -> row.counted() && !superseded.containsKey(row.key()))
                .map(InputRow::fingerprint)
                .collect(Collectors.toCollection(HashSet::new));
        InputTotals totals = new InputTotals(
                earlier == null ? List.of() : earlier.provenance().inputs());
        superseded.values().stream()
                .filter(InputRow::counted)
                .forEach(row -> row.parsedCounts().forEach(totals::remove));
        Map<String, InputRow> rows = new LinkedHashMap<>();
        if (earlier != null) {
            earlier.inputsOfManifest().forEach(row -> rows.put(row.key(), row));
            rows.keySet().removeAll(superseded.keySet());
        }
        for (InputRow row : added) {
            if (!rows.containsKey(row.key())) {
                boolean first = counted.add(row.fingerprint());
                if (first) {
                    row.parsedCounts().forEach(totals::add);
                }
                rows.put(row.key(), row.withCounted(first));
            }
        }
        Set<String> outgrown = superseded.values().stream()
                .map(InputRow::fingerprint)
                .filter(fingerprint -> !counted.contains(fingerprint))
                .collect(Collectors.toSet());
        return new Change(List.copyOf(rows.values()), Set.copyOf(superseded.keySet()), outgrown, totals.toList());
    }

    /** A row for each file that was read now, and for each DataFrame. */
    private List<InputRow> rows(List<InputCounts> read) {
        Map<List<String>, List<InputCounts>> byInput = new LinkedHashMap<>();
        read.forEach(counts -> byInput.computeIfAbsent(
                        List.of(counts.file(), counts.fingerprint()), key -> new ArrayList<>())
                .add(counts));
        List<InputRow> rows = new ArrayList<>();
        unread.forEach((file, checksum) -> rows.add(new InputRow(
                InputRow.shortName(file.name()) + "@" + file.fingerprint() + "-" + checksum,
                file.name(),
                file.bytes(),
                file.fingerprint(),
                checksum,
                reader,
                generation,
                InputRow.json(requireNonNullElse(byInput.remove(List.of(file.name(), file.fingerprint())), List.of())),
                true)));
        byInput.values().stream()
                .filter(counts -> !knownFingerprints.contains(counts.get(0).fingerprint()))
                .forEach(counts -> rows.add(InputRow.withoutChecksum(counts, generation)));
        return rows;
    }
}
