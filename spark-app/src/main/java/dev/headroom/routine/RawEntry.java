package dev.headroom.routine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Outputs;
import dev.headroom.core.Storage;
import dev.headroom.ingest.format.claw.RunManifest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * A raw file or folder, as it was just before an append. Most are the folders of single runs of the collector.
 *
 * @param files those with any content
 * @param complete whether its writer has ended, so that it will not change again
 */
record RawEntry(Path path, List<Path> files, boolean complete) {
    /** A writer that never said that it has finished is taken for dead after this time past its planned end. */
    private static final Duration SILENCE = Duration.ofDays(1);

    static RawEntry of(Storage storage, FileStatus entry, Instant now) {
        // The manifest is read first: once it says that the run has finished, the list of files is final.
        JsonNode manifest = manifest(storage, new Path(entry.getPath(), RunManifest.FILE));
        List<FileStatus> files = new ArrayList<>();
        addFiles(storage, entry, files);
        Instant changed = Instant.ofEpochMilli(
                files.stream().mapToLong(FileStatus::getModificationTime).max().orElse(entry.getModificationTime()));
        Duration planned = Duration.ofSeconds(manifest.path("duration_seconds").asInt());
        return new RawEntry(
                entry.getPath(),
                files.stream()
                        .filter(file -> file.getLen() > 0)
                        .map(FileStatus::getPath)
                        .toList(),
                manifest.path("finished").isTextual()
                        || changed.plus(planned).plus(SILENCE).isBefore(now));
    }

    /** Returns an empty node for a manifest that is missing or damaged. The ingest reports the damage. */
    private static JsonNode manifest(Storage storage, Path file) {
        try {
            return Json.mapper().readTree(storage.readText(file));
        } catch (IOException | InputException e) {
            return Json.mapper().missingNode();
        }
    }

    private static void addFiles(Storage storage, FileStatus entry, List<FileStatus> files) {
        if (entry.isDirectory()) {
            storage.list(entry.getPath()).forEach(child -> addFiles(storage, child, files));
        } else if (!Outputs.isDraft(entry.getPath())) {
            files.add(entry);
        }
    }

    /** Tells whether the file system gives all its bytes. If not, a failed ingest says nothing about its content. */
    boolean isReadable(Storage storage) {
        for (Path file : files) {
            try (InputStream in = storage.open(file)) {
                in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException | InputException e) {
                return false;
            }
        }
        return true;
    }

    String name() {
        return Storage.display(path);
    }
}
