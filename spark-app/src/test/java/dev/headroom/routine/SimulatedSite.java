package dev.headroom.routine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.headroom.analysis.routine.Round;
import dev.headroom.core.Json;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.ingest.format.claw.PackagePart;
import dev.headroom.ingest.format.claw.RunManifest;
import dev.headroom.tools.collect.HistoryFetcher;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/**
 * A cluster in Berlin with seeded jobs and one GPU a node, sampled every ten minutes. Some nodes have collectors that
 * write a folder an hour. The others are in a stand-in for Prometheus, on loopback, and a script stands in for sacct.
 */
final class SimulatedSite implements AutoCloseable {
    static final int HOUR = 3600;
    private static final int STEP = 600;
    private static final String SACCT = """
            #!/bin/sh
            [ -e "$0.down" ] && exit 1
            while [ $# -gt 0 ]; do case $1 in -S) from=$2 ;; -E) to=$2 ;; esac; shift; done
            echo "$from" >> "$0.calls"
            echo 'Cluster|JobID|JobIDRaw|User|Account|State|Submit|Start|End|ElapsedRaw|NodeList|AllocTRES|JobName'
            exec awk -v from="$from" -v to="$to" '$1 < to && $2 >= from { print $3 }' "$0.jobs"
            """;

    final Path folder;
    final Path home;
    final List<Job> jobs = new ArrayList<>();
    Settings settings;
    volatile boolean prometheusDown;
    volatile boolean prometheusPartial;

    private final Storage storage = Storage.standalone();
    private final int collectors;
    private final long start;
    private final HttpServer prometheus;
    private long writtenUntil;

    /** Times are Unix seconds. The utilization wanders around the percentage, unless that is 0. */
    record Job(int id, int node, long start, long end, int percent) {
        int percentAt(long time) {
            return percent == 0 ? 0 : percent + (int) ((time / STEP * 7 + id) % 21) - 10;
        }
    }

    /** @param start a full hour, at which the first jobs start */
    SimulatedSite(Path folder, int collectors, int scraped, Instant start, int hours) throws IOException {
        this.folder = folder;
        this.collectors = collectors;
        this.start = start.getEpochSecond();
        writtenUntil = this.start;
        home = Files.createDirectories(folder.resolve("home"));
        Random random = new Random(1);
        for (int node = 0; node < collectors + scraped; node++) {
            for (long time = this.start; time < this.start + (long) hours * HOUR; ) {
                long end = time + STEP * (6L + random.nextInt(150));
                int percent = jobs.size() % 5 == 0 ? 0 : 15 + random.nextInt(70);
                jobs.add(new Job(jobs.size() + 1, node, time, end, percent));
                time = end + STEP * (long) random.nextInt(4);
            }
        }
        prometheus = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        prometheus.createContext("/api/v1/query_range", this::answer);
        prometheus.start();
        Files.writeString(folder.resolve("sacct"), SACCT).toFile().setExecutable(true);
        Files.writeString(home.resolve("site.conf"), "prices { currency = EUR, per-kwh = 0.2, per-gpu-hour = 2 }");
        settings = withoutZone().with("input.zone", "Europe/Berlin");
    }

    Settings withoutZone() {
        return Settings.defaults()
                .with("collect.since", "1h")
                .with("collect.programs.sacct", folder.resolve("sacct").toString())
                .with(
                        "collect.prometheus.url",
                        "http://127.0.0.1:" + prometheus.getAddress().getPort())
                .with("collect.prometheus.step", "10m")
                .with("notices.min-gpu-hours", 1);
    }

    /** Lets the cluster work until a time. The collectors' folders of the current hour are left unfinished. */
    void advanceTo(Instant now) throws IOException {
        writeJobs(now.getEpochSecond());
        writtenUntil = writeSamples(home.resolve("claw"), writtenUntil, now.getEpochSecond());
    }

    Round round(SparkSession spark, Instant now) {
        try (Home locked = new Home(storage, home.toString())) {
            return Routine.run(spark, settings, locked, InstantSource.fixed(now));
        }
    }

    /** Writes all that the nodes and the sources had at a time into one folder. */
    Path everything(String name, Instant now) throws IOException {
        Path all = folder.resolve(name);
        writeJobs(now.getEpochSecond());
        writeSamples(all, start, now.getEpochSecond());
        for (PackagePart source : List.of(PackagePart.SACCT, PackagePart.PROMETHEUS)) {
            new HistoryFetcher(settings, storage)
                    .fetch(source, Instant.ofEpochSecond(start), now, storage.path(all.toString()));
        }
        return all;
    }

    /** Returns the GPU-hours that the jobs truly held in a window. */
    double hoursHeld(Instant from, Instant to) {
        return jobs.stream()
                        .mapToLong(job -> Math.max(
                                0, Math.min(job.end, to.getEpochSecond()) - Math.max(job.start, from.getEpochSecond())))
                        .sum()
                / (double) HOUR;
    }

    /** Takes the waiting notices away, as a site's mail command would, and returns their texts. */
    List<String> send() throws IOException {
        List<String> mails = new ArrayList<>();
        for (Path file : list(home.resolve("outbox"))) {
            if (file.toString().endsWith(".eml")) {
                mails.add(Files.readString(file));
                Files.delete(file);
            }
        }
        return mails;
    }

    static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
            return entries.sorted().toList();
        }
    }

    private void writeJobs(long now) throws IOException {
        StringBuilder table = new StringBuilder();
        for (Job job : jobs) {
            if (job.start < now) {
                boolean ended = job.end <= now;
                table.append(iso(job.start) + " " + (ended ? iso(job.end) : "9999-") + " north|" + job.id + "|" + job.id
                        + "|u"
                        + job.id % 7 + "|lab|" + (ended ? "COMPLETED|" : "RUNNING|") + job.start + "|" + job.start + "|"
                        + (ended ? job.end : "Unknown") + "|" + (Math.min(job.end, now) - job.start) + "|g" + job.node
                        + "|gres/gpu=1|train\n");
            }
        }
        Files.writeString(folder.resolve("sacct.jobs"), table);
    }

    private static String iso(long time) {
        return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(LocalDateTime.ofEpochSecond(time, 0, ZoneOffset.UTC));
    }

    /** Returns the start of the unfinished hour. */
    private long writeSamples(Path root, long from, long now) throws IOException {
        for (int node = 0; node < collectors; node++) {
            int host = node;
            List<Job> own = jobs.stream().filter(job -> job.node == host).toList();
            for (long hour = from; hour < now; hour += HOUR) {
                StringBuilder log = new StringBuilder(
                        "timestamp, hostname, hpc_job, index, uuid, name, utilization.gpu [%], power.draw [W]\n");
                for (long time = hour; time < Math.min(now, hour + HOUR); time += STEP) {
                    long moment = time;
                    Job job = own.stream()
                            .filter(one -> one.start <= moment && moment < one.end)
                            .findFirst()
                            .orElse(null);
                    int percent = job == null ? 0 : job.percentAt(time);
                    log.append(Instant.ofEpochSecond(time) + ", g" + node + ", " + (job == null ? "" : job.id)
                            + ", 0, GPU-" + node + ", NVIDIA A100, " + percent + " %, " + (60 + 3 * percent) + " W\n");
                }
                Path run = Files.createDirectories(root.resolve("g" + node + "-" + hour));
                Files.writeString(run.resolve(PackagePart.NVIDIA_SMI.fileName(1)), log);
                String finished =
                        hour + HOUR <= now ? Instant.ofEpochSecond(hour + HOUR).toString() : null;
                Files.writeString(
                        run.resolve(RunManifest.FILE),
                        Json.pretty(new RunManifest(
                                RunManifest.FORMAT,
                                RunManifest.VERSION,
                                "g" + node,
                                Instant.ofEpochSecond(hour).toString(),
                                finished,
                                HOUR,
                                false,
                                false,
                                Map.of(),
                                null)));
            }
        }
        return now / HOUR * HOUR;
    }

    private void answer(HttpExchange exchange) throws IOException {
        String query = exchange.getRequestURI().getRawQuery();
        long first = Long.parseLong(query.replaceFirst(".*&start=(\\d+).*", "$1"));
        long last = Long.parseLong(query.replaceFirst(".*&end=(\\d+).*", "$1"));
        StringJoiner result = new StringJoiner(
                ",", "{\"status\":\"success\",\"data\":{\"resultType\":\"matrix\",\"result\":[", "]}}");
        for (Job job : jobs) {
            StringJoiner values = new StringJoiner(",");
            for (long time = Math.max(first, job.start);
                    job.node >= collectors && time <= last && time < job.end;
                    time += STEP) {
                values.add("[" + time + ",\"" + job.percentAt(time) + "\"]");
            }
            if (values.length() > 0) {
                result.add("{\"metric\":{\"__name__\":\"DCGM_FI_DEV_GPU_UTIL\",\"Hostname\":\"g" + job.node
                        + "\",\"gpu\":\"0\",\"hpc_job\":\"" + job.id + "\"},\"values\":[" + values + "]}");
            }
        }
        byte[] body = result.toString()
                .replaceFirst("}$", prometheusPartial ? ",\"isPartial\":true}" : "}")
                .getBytes(UTF_8);
        exchange.sendResponseHeaders(prometheusDown ? 502 : 200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    @Override
    public void close() {
        prometheus.stop(0);
    }
}
