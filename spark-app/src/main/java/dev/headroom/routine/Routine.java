package dev.headroom.routine;

import static java.util.Objects.requireNonNull;

import dev.headroom.Headroom;
import dev.headroom.Trace;
import dev.headroom.analysis.routine.IdleJobs;
import dev.headroom.analysis.routine.IdleSettings;
import dev.headroom.analysis.routine.NoticeBatch;
import dev.headroom.analysis.routine.NoticeWriter;
import dev.headroom.analysis.routine.Round;
import dev.headroom.analysis.routine.RoutineSettings;
import dev.headroom.analysis.routine.RoutineState;
import dev.headroom.analysis.routine.RoutineWarning;
import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.Wording;
import dev.headroom.distributed.SparkScope;
import dev.headroom.ingest.format.claw.PackagePart;
import dev.headroom.ingest.join.LastIngest;
import dev.headroom.report.MetricsText;
import dev.headroom.settings.SettingsCheck;
import dev.headroom.store.Store;
import dev.headroom.store.TraceTables;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * One round: it collects and appends, lists idle jobs, writes notices, and closes the months that are over. Every step
 * can be repeated, and the state moves on only after a step's result is in place, so a kill loses nothing.
 */
public final class Routine {
    /** Without a quiet time, an hourly round would write to the owner of an idle job every hour. */
    private static final String QUIET_FOR = "24h";

    private final SparkSession spark;
    private final Settings settings;
    private final RoutineSettings rules;
    private final Home home;
    private final Storage storage;
    private final InstantSource clock;
    private final Instant started;
    private final RoundLog log = new RoundLog();
    private final Intake intake;
    private final MonthlyReports reports;
    private final ZoneId zone;
    private RoutineState state;
    private @Nullable IdleJobs idle;

    /** The store holds this round's answers of sacct from this time on. */
    private Instant sacctFreshFrom = Instant.MAX;

    private boolean hasNodeFiles;

    private Routine(SparkSession spark, Settings given, Home home, InstantSource clock) {
        this.spark = spark;
        this.home = home;
        this.clock = clock;
        settings = given.isChosen("notices.quiet-for") ? given : given.with("notices.quiet-for", QUIET_FOR);
        rules = RoutineSettings.of(settings);
        storage = home.storage();
        started = now();
        intake = new Intake(spark, settings, home, log);
        reports = new MonthlyReports(spark, settings, home, log);
        zone = settings.zone().orElseGet(() -> zoneOfStore(spark, home, given));
        state = storage.status(home.state()).isPresent()
                ? RoutineState.read(storage, home.state())
                : RoutineState.startingWith(firstMonth(home, reports, rules, started, zone));
    }

    /** Runs a round. An input fault in a step is in the result; one that leaves nothing to do is thrown. */
    public static Round run(SparkSession spark, Settings settings, Home home, InstantSource clock) {
        return new Routine(spark, SettingsCheck.ROUTINE.check(settings), home, clock).run();
    }

    private Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.SECONDS);
    }

    private static ZoneId zoneOfStore(SparkSession spark, Home home, Settings settings) {
        if (!Store.exists(home.storage(), home.store())) {
            return ZoneOffset.UTC;
        }
        try (SparkScope scope = new SparkScope(spark)) {
            return Store.open(scope, home.store()).provenance().zone(settings);
        }
    }

    /** A home without a state goes on after its last report, or else from when its store was last written. */
    private static YearMonth firstMonth(
            Home home, MonthlyReports reports, RoutineSettings rules, Instant now, ZoneId zone) {
        YearMonth current = YearMonth.from(now.atZone(zone));
        List<YearMonth> starts = new ArrayList<>();
        starts.add(
                rules.since() == null
                        ? current.minusMonths(1)
                        : YearMonth.from(now.minus(rules.since()).atZone(zone)));
        home.storage()
                .status(home.store())
                .ifPresent(store -> starts.add(YearMonth.from(
                        Instant.ofEpochMilli(store.getModificationTime()).atZone(zone))));
        return reports.latestBefore(current).map(month -> month.plusMonths(1)).orElse(Collections.min(starts));
    }

    private Round run() {
        if (state.collectedUntil().values().stream()
                .anyMatch(time -> time.isAfter(started.plus(Duration.ofHours(1))))) {
            throw new InputException(Storage.display(home.state()) + " is ahead of the clock, which shows " + started
                    + "; if the clock is right, " + RoutineState.RESTART);
        }
        home.removeDrafts();
        log.attempt("append to the store", this::collect);
        if (Store.exists(storage, home.store())) {
            log.attempt("list the idle jobs and tell their owners", this::findIdleJobs);
        }
        boolean closed = log.attempt("read the site file", reports::checkSiteFile);
        while (closed && !started.isBefore(dueTime(state.month()))) {
            YearMonth month = state.month();
            log.attempt("write the report of " + month, () -> close(month));
            closed = state.month().isAfter(month);
        }
        storage.discard(home.scratch());
        Instant ended = now();
        if (log.faults.isEmpty()) {
            save(state.withSuccess(ended));
        }
        Round round = result(ended);
        storage.replace(home.metrics("routine"), MetricsText.of(round));
        return round;
    }

    private void save(RoutineState changed) {
        storage.replace(home.state(), Json.pretty(changed));
        state = changed;
    }

    private Instant startOf(YearMonth month) {
        return month.atDay(1).atStartOfDay(zone).toInstant();
    }

    private Instant dueTime(YearMonth month) {
        return startOf(month.plusMonths(1)).plus(rules.billAfter());
    }

    private Instant position(PackagePart source) {
        return requireNonNull(state.collectedUntil().get(source.label()));
    }

    private void collect() {
        boolean newHome = state.collectedUntil().isEmpty() && !Store.exists(storage, home.store());
        Instant first = newHome && rules.since() != null ? started.minus(rules.since()) : startOf(state.month());
        Map<PackagePart, Instant> starts = new EnumMap<>(PackagePart.class);
        for (PackagePart source : intake.sources()) {
            if (!state.collectedUntil().containsKey(source.label())) {
                // It is saved before the fetch, so that the start stays put while the source is down.
                save(state.withCollected(source.label(), first));
            }
            starts.put(source, position(source).minus(rules.overlap()));
        }
        take(starts);
    }

    private void take(Map<PackagePart, Instant> starts) {
        hasNodeFiles = false;
        Intake.Outcome outcome = intake.take(starts, started);
        RoutineState moved = state;
        for (Map.Entry<PackagePart, Instant> source : outcome.reached().entrySet()) {
            moved = moved.withCollected(source.getKey().label(), source.getValue());
        }
        save(moved);
        hasNodeFiles = outcome.hasNodeFiles();
        if (started.equals(outcome.reached().get(PackagePart.SACCT))) {
            sacctFreshFrom = requireNonNull(starts.get(PackagePart.SACCT));
        }
    }

    private void findIdleJobs() {
        Instant now = now();
        IdleJobs found;
        try (Trace trace = Headroom.on(spark, settings).read(Storage.display(home.store()))) {
            found = trace.idle(Storage.display(home.idleResult()), now);
        }
        idle = found;
        log.resultWarnings.addAll(found.warnings());
        storage.replace(home.metrics("idle"), MetricsText.of(found));
        // While the sources are down, the list stays as it was, and its jobs may have ended long ago.
        boolean stale = found.dataEnd() == null
                || found.dataEnd().plus(IdleSettings.of(settings).staleAfter()).isBefore(now);
        try (SparkScope scope = new SparkScope(spark);
                Outputs outputs = new Outputs(storage)) {
            TraceTables store = LastIngest.tables(Store.open(scope, home.store()));
            NoticeBatch notices = new NoticeWriter(
                            storage,
                            outputs,
                            store,
                            settings.with("notices.only-idle", true),
                            home.outbox(),
                            now,
                            home.inputOptions())
                    .write(stale ? null : found);
            log.notices += notices.files().size();
            log.resultWarnings.addAll(notices.warnings());
        }
    }

    /** Writes a month's report and moves on to the next month, unless some of its data is still to come. */
    private void close(YearMonth month) {
        if (!reports.isWritten(month)) {
            if (awaited(month).isEmpty() && needsSacctAgain(month)) {
                take(Map.of(PackagePart.SACCT, startOf(month)));
            }
            List<String> awaited = awaited(month);
            if (!awaited.isEmpty() || needsSacctAgain(month)) {
                log.warnings.add(RoutineWarning.ROUTINE_MONTH_WAITS.of(
                        month.toString(), awaited.isEmpty() ? "sacct" : String.join(" and ", awaited)));
                return;
            }
        }
        reports.write(month, now());
        save(state.withMonth(month.plusMonths(1)));
    }

    /** Slurm's database can learn of a job days late, so a bill rests on an export of its whole month. */
    private boolean needsSacctAgain(YearMonth month) {
        return intake.sources().contains(PackagePart.SACCT) && sacctFreshFrom.isAfter(startOf(month));
    }

    private List<String> awaited(YearMonth month) {
        Stream<String> behind = intake.sources().stream()
                .map(PackagePart::label)
                .filter(source ->
                        state.collectedUntil().getOrDefault(source, Instant.MIN).isBefore(dueTime(month)));
        return Stream.concat(behind, hasNodeFiles ? Stream.empty() : Stream.of("the raw files"))
                .toList();
    }

    private Round result(Instant ended) {
        Map<String, Instant> positions = new TreeMap<>(state.collectedUntil());
        positions
                .keySet()
                .retainAll(intake.sources().stream().map(PackagePart::label).toList());
        log.resultWarnings.addAll(Wording.of(settings).of(log.warnings));
        return new Round(
                idle != null && idle.synthetic(),
                List.copyOf(log.resultWarnings),
                List.copyOf(log.faults),
                ended,
                state.lastSuccess(),
                positions,
                idle,
                log.notices,
                List.copyOf(log.reports),
                storage.list(home.setAside()).size());
    }
}
