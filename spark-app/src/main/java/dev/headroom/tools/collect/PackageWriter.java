package dev.headroom.tools.collect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Outputs;
import dev.headroom.core.Storage;
import dev.headroom.ingest.format.claw.PackagePart;
import dev.headroom.ingest.format.claw.RunManifest;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Writes one run into a folder of its own, so that runs and nodes can share a package. Samples are appended and
 * flushed one at a time, and all else appears whole or not at all.
 */
final class PackageWriter implements AutoCloseable {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final Storage storage;
    private final Path folder;
    private final String host;
    private final Instant started;
    private final Duration duration;
    private final boolean pseudonymised;
    private final Map<PackagePart, FSDataOutputStream> logs = new EnumMap<>(PackagePart.class);
    private final Map<PackagePart, Integer> writes = new EnumMap<>(PackagePart.class);
    private final Map<String, String> faults = new TreeMap<>();
    private boolean labelledByProcess;
    private RunManifest.@Nullable Period sacctPeriod;

    PackageWriter(Storage storage, Path root, String host, Duration duration, boolean pseudonymised) {
        this.storage = storage;
        this.host = host;
        this.duration = duration;
        this.pseudonymised = pseudonymised;
        started = Instant.now();
        folder = new Path(
                root,
                host.replaceAll("[^\\w-]", "_") + "-" + STAMP.format(started) + "-"
                        + ProcessHandle.current().pid());
        if (storage.status(root).isPresent() && !storage.isFolder(root)) {
            throw new InputException(
                    "cannot write the package " + Storage.display(root) + ": it is a file, not a folder");
        }
        // Nothing is made until there is something to keep, but a place that cannot be written is refused now.
        try (Outputs trial = new Outputs(storage)) {
            trial.write(new Path(folder, RunManifest.FILE), "");
        }
    }

    /** Adds lines to the part's log, which begins with the header. */
    synchronized void append(PackagePart part, String header, String lines) {
        Path file = new Path(folder, part.fileName(1));
        try {
            boolean first = count(part) == 1;
            if (first) {
                logs.put(part, storage.create(file));
            }
            FSDataOutputStream log = requireNonNull(logs.get(part));
            log.write((first ? header + lines : lines).getBytes(UTF_8));
            log.hflush();
        } catch (IOException e) {
            throw InputException.cannot("write " + Storage.display(file), e);
        }
    }

    /** Adds a whole file. */
    void add(PackagePart part, byte[] content) {
        storage.replace(new Path(folder, part.fileName(count(part))), out -> out.write(content));
    }

    private synchronized int count(PackagePart part) {
        if (writes.isEmpty()) {
            describe(null);
        }
        return writes.merge(part, 1, Integer::sum);
    }

    /** Whether this is the part's first fault. */
    synchronized boolean noteFault(PackagePart part, String cause) {
        boolean first = faults.putIfAbsent(part.label(), cause) == null;
        if (first && !writes.isEmpty()) {
            describe(null);
        }
        return first;
    }

    synchronized void noteLabelsByProcess() {
        if (!labelledByProcess) {
            labelledByProcess = true;
            describe(null);
        }
    }

    /** States the time of which the pages of sacct hold every job. */
    synchronized void noteSacctPeriod(Instant from, Instant to) {
        sacctPeriod = new RunManifest.Period(from, to);
    }

    /** How many samples or files of each part there are. */
    synchronized Map<PackagePart, Integer> writes() {
        return new EnumMap<>(writes);
    }

    private void describe(@Nullable Instant finished) {
        storage.replace(
                new Path(folder, RunManifest.FILE),
                Json.pretty(new RunManifest(
                        RunManifest.FORMAT,
                        RunManifest.VERSION,
                        host,
                        started.toString(),
                        finished == null ? null : finished.toString(),
                        duration.toMillis() / 1000.0,
                        pseudonymised,
                        labelledByProcess,
                        faults,
                        sacctPeriod)));
    }

    @Override
    public synchronized void close() {
        try {
            for (FSDataOutputStream log : logs.values()) {
                log.close();
            }
        } catch (IOException e) {
            throw InputException.cannot("write " + Storage.display(folder), e);
        }
        if (!writes.isEmpty()) {
            describe(Instant.now());
        }
    }
}
