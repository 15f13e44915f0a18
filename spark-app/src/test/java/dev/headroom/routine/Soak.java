package dev.headroom.routine;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.Headroom;
import dev.headroom.Trace;
import dev.headroom.analysis.routine.Round;
import dev.headroom.core.Json;
import dev.headroom.core.PlainLocalFileSystem;
import dev.headroom.result.WriteMode;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/**
 * Runs hourly rounds in one JVM, with a given clock, across the end of March 2026. A day is missed, and some rounds are
 * killed. It compares the outcome with one ingest of everything. {@code benchmarks/soak.py} runs the long form.
 */
public final class Soak {
    private static final Instant MONTH_END = Instant.parse("2026-03-31T22:00:00Z");
    private static final Duration MINUTE_OF_ROUNDS = Duration.ofMinutes(15);
    private static final int MISSED_HOURS = 24;

    /** The month is billed in the round this many hours after its end. */
    private static final int BILLED_AFTER = 3;

    /** A new store gains files until its first ones are merged, so a shorter run cannot show that figures stay level. */
    private static final int LEVEL_FROM = 32;

    private final SparkSession spark;
    private final SimulatedSite site;
    private final PrintStream out;
    private final List<Reading> readings = new ArrayList<>();
    private final Map<String, Instant> lastMailed = new HashMap<>();
    private final List<String> failures = new ArrayList<>();
    private int monthlyMails;
    private int kills;

    /** What a round that was not killed took and left. */
    private record Reading(long millis, long manifestBytes, long warnings, long files) {}

    private Soak(SparkSession spark, SimulatedSite site, PrintStream out) {
        this.spark = spark;
        this.site = site;
        this.out = out;
    }

    /** Takes the folder to work in, and the number of rounds. */
    public static void main(String[] args) throws IOException {
        // These are the settings of the command line's own Spark.
        SparkSession spark = SparkSession.builder()
                .master("local[*]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.shuffle.compress", false)
                .config("spark.shuffle.sort.bypassMergeThreshold", 0)
                .config("spark.hadoop.fs.file.impl", PlainLocalFileSystem.class.getName())
                .config("spark.hadoop.fs.file.impl.disable.cache", true)
                .getOrCreate();
        spark.sparkContext().setLogLevel("OFF");
        List<String> failures = run(spark, Path.of(args[0]), 16, Integer.parseInt(args[1]), 25, System.out);
        failures.forEach(failure -> System.out.println("FAILED: " + failure));
        spark.stop();
        System.exit(failures.isEmpty() ? 0 : 1);
    }

    /**
     * Returns what went wrong.
     *
     * @param killStep the billing round is killed again and again, each time this many file operations later
     */
    static List<String> run(SparkSession spark, Path folder, int nodes, int rounds, int killStep, PrintStream out)
            throws IOException {
        int billing = rounds * 3 / 5;
        Instant start = MONTH_END.minus(Duration.ofHours(billing + MISSED_HOURS - BILLED_AFTER));
        try (SimulatedSite site = new SimulatedSite(folder, nodes, 2, start, rounds + MISSED_HOURS)) {
            Soak soak = new Soak(spark, site, out);
            Random random = new Random(2);
            Instant now = start;
            for (int i = 0; i < rounds; i++) {
                now = start.plus(MINUTE_OF_ROUNDS).plus(Duration.ofHours(i + (i > rounds / 5 ? MISSED_HOURS : 0)));
                site.advanceTo(now);
                if (i == billing) {
                    soak.killUntilDone(now, killStep);
                } else if (i % 7 != 2 || i == rounds - 1 || !soak.killed(now, random.nextInt(150 + 6 * nodes))) {
                    soak.round(now);
                }
            }
            soak.checkGrowth(rounds >= LEVEL_FROM);
            soak.checkFigures(now);
            soak.checkBill();
            out.printf(
                    "%d rounds, %d kills, %,d jobs, %d subjects mailed%n",
                    rounds, soak.kills, site.jobs.size(), soak.lastMailed.size());
            return soak.failures;
        }
    }

    private void round(Instant now) throws IOException {
        long before = System.nanoTime();
        Round round = site.round(spark, now);
        long millis = (System.nanoTime() - before) / 1_000_000;
        check(round.faults().isEmpty(), now + ": " + round.faults());
        send(now);
        List<Path> files = files(site.home);
        check(
                files.stream()
                        .noneMatch(file -> site.home.relativize(file).toString().matches("(.*/)?\\..*")),
                now + ": a hidden draft is left");
        long manifest = files.stream()
                .filter(file -> file.getFileName().toString().startsWith("manifest-"))
                .mapToLong(file -> file.toFile().length())
                .max()
                .orElseThrow();
        readings.add(new Reading(millis, manifest, round.warnings().size(), files.size()));
        if (readings.size() % 24 == 0) {
            out.println(now + " " + readings.get(readings.size() - 1));
        }
    }

    private boolean killed(Instant now, int changes) throws IOException {
        boolean killed = Kill.after(changes, site.home, () -> site.round(spark, now));
        kills += killed ? 1 : 0;
        send(now);
        return killed;
    }

    private void killUntilDone(Instant now, int step) throws IOException {
        int changes = step;
        while (killed(now, changes)) {
            changes += step;
        }
    }

    private void send(Instant now) throws IOException {
        for (String mail : site.send()) {
            monthlyMails += mail.contains("went unused") ? 1 : 0;
            for (String subject : mail.replaceFirst("(?s).*X-Headroom-Subjects:([\\s0-9a-f]+)\r\n.*", "$1")
                    .strip()
                    .split("\\s+")) {
                Instant earlier = lastMailed.put(subject, now);
                check(earlier == null || Duration.between(earlier, now).toHours() >= 24, now + ": a mail is repeated");
            }
        }
    }

    private void checkGrowth(boolean longRun) {
        if (longRun) {
            checkLevel("manifest bytes", Reading::manifestBytes, 1.5);
            checkLevel("warnings", Reading::warnings, 1.5);
            checkLevel("files", Reading::files, 1.5);
            checkLevel("milliseconds a round", Reading::millis, 1.3);
        } else {
            readings.forEach(one ->
                    check(one.manifestBytes < 32_000 && one.warnings < 5 && one.files < 100, "too much: " + one));
        }
    }

    /** Compares the medians of the last and the second quarter of the rounds. The first quarter warms the JVM up. */
    private void checkLevel(String name, ToLongFunction<Reading> figure, double mostRatio) {
        int quarter = readings.size() / 4;
        long early = median(readings.subList(quarter, 2 * quarter), figure);
        long late = median(readings.subList(readings.size() - quarter, readings.size()), figure);
        out.printf(
                "%s: %,d in the second quarter, %,d in the last, at most %,d%n",
                name, early, late, readings.stream().mapToLong(figure).max().orElseThrow());
        check(late <= mostRatio * Math.max(2, early), name + " grew from " + early + " to " + late);
    }

    private static long median(List<Reading> some, ToLongFunction<Reading> figure) {
        return some.stream().mapToLong(figure).sorted().toArray()[some.size() / 2];
    }

    private void checkFigures(Instant now) throws IOException {
        Path store = site.home.resolve("store");
        Path once = site.folder.resolve("once");
        Headroom.on(spark, site.settings)
                .ingest(site.everything("all", now).toString(), once.toString(), WriteMode.CREATE);
        ObjectNode found = figures(store);
        ObjectNode expected = figures(once);
        expected.fieldNames()
                .forEachRemaining(field -> check(
                        expected.get(field).equals(found.get(field)),
                        field + " is " + found.get(field) + ", but one ingest gives " + expected.get(field)));
        check(
                Math.abs(found.get("gpu_hours_allocated").asDouble() - site.hoursHeld(Instant.EPOCH, now)) < 1e-6,
                "the hours held are wrong");
        long bytes = bytes(store.resolve("table-files"));
        long least = bytes(once.resolve("table-files"));
        out.printf("table bytes: %,d, against %,d after one ingest%n", bytes, least);
        // A store keeps two generations, and each small file has a footer.
        check(bytes <= 3 * least + (1 << 19), "the store's files outgrew its data");
    }

    private ObjectNode figures(Path store) {
        try (Trace trace = Headroom.on(spark, site.settings).read(store.toString())) {
            return Json.mapper().valueToTree(trace.analyze());
        }
    }

    /** A job that crosses the month's end is billed at its utilization so far, so the reference stops at that round. */
    private void checkBill() throws IOException {
        Instant billed = MONTH_END.plus(Duration.ofHours(BILLED_AFTER)).plus(MINUTE_OF_ROUNDS);
        Path report = site.folder.resolve("report");
        try (Trace trace = Headroom.on(spark, site.settings)
                .set("select.from", "2026-03")
                .set("select.to", "2026-04")
                .read(site.everything("until-billed", billed).toString())) {
            trace.assess(report.toString(), site.home.resolve("site.conf").toString(), null);
            trace.notices(site.folder.resolve("mails").toString());
            long ofLowUse = 0;
            for (Path mail : SimulatedSite.list(site.folder.resolve("mails"))) {
                ofLowUse += Files.readString(mail).contains("went unused") ? 1 : 0;
            }
            check(
                    ofLowUse > 0 && monthlyMails == ofLowUse,
                    monthlyMails + " monthly mails were sent, and " + ofLowUse + " were due");
        }
        List<String> bill = Files.readAllLines(site.home.resolve("reports/2026-03/chargeback.csv"));
        check(
                bill.equals(Files.readAllLines(report.resolve("chargeback.csv"))),
                "the bill differs from that of one ingest");
        double held = bill.stream()
                .skip(1)
                .mapToDouble(row -> Double.parseDouble(row.split(",")[4]))
                .sum();
        check(Math.abs(held - site.hoursHeld(Instant.EPOCH, MONTH_END)) < 1e-6, "the bill's hours are wrong");
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }

    private static long bytes(Path folder) throws IOException {
        return files(folder).stream().mapToLong(file -> file.toFile().length()).sum();
    }

    private void check(boolean holds, String failure) {
        if (!holds) {
            failures.add(failure);
        }
    }
}
