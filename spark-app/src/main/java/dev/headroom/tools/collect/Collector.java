package dev.headroom.tools.collect;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.ingest.format.claw.PackagePart;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One run: finds the tools that are there, and asks them once or for a period. */
public final class Collector {
    private final Set<PackagePart> named;
    private final Consumer<String> log;
    private final Duration duration;
    private final List<ProbeThread> threads;
    private final PackageWriter out;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final CountDownLatch firstRound;
    private final Map<PackagePart, String> failed = new ConcurrentSkipListMap<>();

    /** Checks the settings and the place to write. {@code log} takes progress and warnings, from several threads. */
    public Collector(Settings settings, Storage storage, String output, Consumer<String> log) {
        this.log = log;
        CollectSettings given = CollectSettings.of(settings);
        named = given.named();
        duration = given.timing().duration();
        String host = Optional.ofNullable(given.node().host()).orElseGet(Collector::ownHost);
        Privacy privacy = new Privacy(settings, storage);
        threads = ProbeThread.all(given, storage, host, privacy);
        firstRound = new CountDownLatch(threads.size());
        out = new PackageWriter(storage, storage.path(output), host, duration, privacy.on());
    }

    /** The kernel's name is the one that Slurm and DCGM use, and needs no name server. */
    private static String ownHost() {
        try {
            Path name = Path.of("/proc/sys/kernel/hostname");
            return Files.exists(name)
                    ? Files.readString(name).strip()
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            throw InputException.cannot("find this node's name (give it with --set input.host=NAME)", e);
        }
    }

    /** Gives how many samples or files of each part it wrote. If there are none, it fails and leaves nothing. */
    public Map<PackagePart, Integer> run() {
        long end = System.nanoTime() + duration.toNanos();
        try (out) {
            List<CompletableFuture<Void>> running = threads.stream()
                    .map(thread -> CompletableFuture.runAsync(
                            () -> follow(thread, end), task -> new Thread(task, "collect").start()))
                    .toList();
            await(firstRound, Long.MAX_VALUE);
            if (out.writes().isEmpty() && failed.keySet().containsAll(parts())) {
                stop();
            }
            CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            throw InputException.behind(e).map(RuntimeException.class::cast).orElse(e);
        }
        if (out.writes().isEmpty()) {
            throw new InputException(
                    "found nothing to collect; run this on a GPU node, where sacct or kubectl works, or with --prometheus"
                            + failed.entrySet().stream()
                                    .map(fault -> "\n  " + fault.getKey().label() + ": " + fault.getValue())
                                    .collect(Collectors.joining()));
        }
        return out.writes();
    }

    private List<PackagePart> parts() {
        return threads.stream()
                .flatMap(thread -> thread.probes().stream())
                .map(Probe::part)
                .toList();
    }

    /** Ends the period now. Each tool is asked a last time, so that the jobs' records cover the samples. */
    public void stop() {
        stopped.countDown();
    }

    private void follow(ProbeThread thread, long end) {
        List<Probe> present = new ArrayList<>(thread.probes());
        boolean sound = false;
        try {
            long due = System.nanoTime();
            try {
                present.removeIf(probe -> !take(probe, true));
            } finally {
                firstRound.countDown();
            }
            for (boolean last = duration.isZero(); !last && !present.isEmpty(); ) {
                // A round that ran late is not made up for.
                long interval = thread.interval().toNanos();
                due += interval * (1 + (System.nanoTime() - due) / interval);
                last = await(stopped, Math.min(due, end) - System.nanoTime()) || due >= end;
                present.forEach(probe -> take(probe, false));
            }
            present.forEach(probe -> probe.finish(out));
            sound = true;
        } finally {
            if (!sound) {
                stop();
            }
        }
    }

    /** Whether the tool is worth asking again. */
    private boolean take(Probe probe, boolean first) {
        PackagePart part = probe.part();
        try {
            probe.take(Instant.ofEpochMilli(System.currentTimeMillis()), out);
            if (first) {
                log.accept("Found " + part.label());
            }
            return true;
        } catch (Unavailable e) {
            failed.putIfAbsent(part, e.cause());
            if (first && e.kind() == Unavailable.Kind.ABSENT && !named.contains(part)) {
                log.accept("No " + part.label() + ": " + e.cause());
                return false;
            }
            if (out.noteFault(part, e.cause())) {
                log.accept("warning: cannot read " + part.label() + ": " + e.cause());
            }
            return true;
        }
    }

    /** Whether the latch opened in time. */
    private static boolean await(CountDownLatch latch, long nanos) {
        try {
            return latch.await(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }
}
