package dev.headroom.tools.collect;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.ingest.format.claw.PackagePart;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Fetches a given period from sacct or Prometheus, and tells how far it got. */
public final class HistoryFetcher {
    private static final Duration STEP = Duration.ofDays(1);

    private final CollectSettings settings;
    private final Storage storage;
    private final Privacy privacy;

    /**
     * The outcome of a fetch.
     *
     * @param reached the package lacks nothing from the period's start up to this time
     * @param fault why the rest of the period is missing or incomplete
     */
    public record Fetched(
            Instant reached, boolean wroteFiles, @Nullable String fault) {}

    public HistoryFetcher(Settings given, Storage storage) {
        this.storage = storage;
        // A site may share one file of settings with its nodes, whose collect.only names their own tools.
        settings = CollectSettings.of(given.with("collect.only", List.of()));
        privacy = new Privacy(given, storage);
        if (privacy.hasRandomKey()) {
            throw new InputException("privacy.pseudonymise needs privacy.key or collect.pseudonym-key-file here;"
                    + " without one, a user would get a new pseudonym every hour");
        }
    }

    /** Returns sacct and, if it has an address, Prometheus, but neither if the settings skip it. */
    public List<PackagePart> sources() {
        return Stream.of(PackagePart.SACCT, PackagePart.PROMETHEUS)
                .filter(settings.wanted()::contains)
                .filter(part ->
                        part == PackagePart.SACCT || settings.prometheus().server() != null)
                .toList();
    }

    /** Writes a package into the folder. It asks for a day at a time, so a failure keeps the days before it. */
    public Fetched fetch(PackagePart source, Instant from, Instant to, Path folder) {
        Probe probe = source == PackagePart.SACCT
                ? new SacctProbe(settings.programs().sacct(), from, privacy)
                : ProbeThread.prometheus(settings.prometheus(), storage, from, privacy);
        Instant reached = from;
        String fault = null;
        try (PackageWriter out = new PackageWriter(storage, folder, source.label(), Duration.ZERO, privacy.on())) {
            for (Instant end = from; end.isBefore(to); ) {
                end = end.plus(STEP).isBefore(to) ? end.plus(STEP) : to;
                try {
                    probe.take(end, out);
                } catch (Unavailable e) {
                    fault = fault != null || e.kind() == Unavailable.Kind.EMPTY ? fault : e.cause();
                    if (e.kind() != Unavailable.Kind.EMPTY && e.kind() != Unavailable.Kind.PARTIAL) {
                        break;
                    }
                }
                reached = fault == null ? end : reached;
            }
            if (source == PackagePart.SACCT) {
                out.noteSacctPeriod(from, reached);
            }
            return new Fetched(reached, !out.writes().isEmpty(), fault);
        }
    }
}
