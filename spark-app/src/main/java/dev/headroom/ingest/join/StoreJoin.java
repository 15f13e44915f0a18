package dev.headroom.ingest.join;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Build;
import dev.headroom.core.Settings;
import dev.headroom.core.Times;
import dev.headroom.core.Wording;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.SampleTable.DatedPart;
import dev.headroom.distributed.Summary;
import dev.headroom.distributed.TaskFunction;
import dev.headroom.model.Attempt;
import dev.headroom.model.Attribution;
import dev.headroom.model.Ingestion;
import dev.headroom.model.JobState;
import dev.headroom.model.Series;
import dev.headroom.result.IngestResult;
import dev.headroom.store.JoinNote;
import dev.headroom.store.JoinState;
import dev.headroom.store.RawTables;
import dev.headroom.store.RowKey;
import dev.headroom.store.Store;
import dev.headroom.store.StoreUpdate;
import dev.headroom.store.StoreWriter;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The join for a store. An append joins again only the days that get samples or on which a job's record changes, and
 * measures again only the jobs whose records or whose part of those days changed.
 */
public final class StoreJoin {
    /** The driver holds the keys of the jobs that an append touches. With more, everything is joined again. */
    private static final int MOST_KEYS = 200_000;

    private StoreJoin() {}

    /** The columns of a stored attempt that say on which days it may have run. */
    private record AttemptTimes(
            String cluster,
            String jobId,
            JobState state,
            @Nullable Instant startTime,
            @Nullable Instant endTime,
            @Nullable Double runSeconds) {

        boolean mayReach(TreeSet<Long> days) {
            if (runSeconds == null || startTime == null) {
                return runSeconds != null;
            }
            Long day = days.ceiling(Math.floorDiv(startTime.toEpochMilli(), Series.DAY_MILLIS));
            Instant end = endTime != null ? endTime : Times.plusSeconds(startTime, runSeconds);
            return day != null && (state.unfinished() || day * Series.DAY_MILLIS <= end.toEpochMilli());
        }
    }

    private record Key(String text) {}

    private static final class TouchedKeys implements Summary<Key, TouchedKeys> {
        private static final long serialVersionUID = 1L;

        private final Set<String> keys = new HashSet<>();

        @Override
        public void add(Key key) {
            if (keys.size() <= MOST_KEYS) {
                keys.add(key.text());
            }
        }

        @Override
        public void merge(TouchedKeys other) {
            other.keys.forEach(key -> add(new Key(key)));
        }
    }

    /** Makes a new store, or adds to the writer's earlier one. */
    public static IngestResult ingest(RawTables added, StoreWriter writer, Settings given) {
        JoinSettings settings = JoinSettings.of(given);
        try {
            Store store = writer.earlier().orElse(null);
            return writer.commit(
                    store == null ? newStore(added, writer, settings) : append(added, store, settings),
                    Wording.of(given));
        } catch (Exception e) {
            // Spark throws checked exceptions that it does not declare.
            throw writer.explain(e);
        }
    }

    /** Joins everything, and writes the samples in the pass that joins them. */
    private static StoreUpdate newStore(RawTables read, StoreWriter writer, JoinSettings settings) {
        RawTables all = UnnamedCluster.resolve(read);
        JoinedDays.Plan plan = JoinedDays.plan(all);
        Supplier<List<DatedPart>> samples =
                all.sampleDates().isEmpty() ? List::of : writer.write(plan.pass(), plan.samples());
        return new JoinedTables(all, settings, plan.run(settings, null), true)
                .asUpdate(version(settings), all.sampleDates(), null)
                .withSampleFiles(samples.get());
    }

    private static StoreUpdate append(RawTables read, Store store, JoinSettings settings) {
        List<String> exporters = Ingestion.exporters(store.provenance().ingestions());
        RawTables added = read.withoutExporters(exporters);
        // The stored samples of idle nodes may bear the label of an exporter that only these files show to be one.
        boolean newExporter = !exporters.containsAll(Ingestion.exporters(added.ingestions()));
        return (newExporter ? Optional.<StoreUpdate>empty() : touchedOnly(added, store, settings)).orElseGet(() -> {
            RawTables both = UnnamedCluster.resolve(added.after(store, store.samples()));
            RawTables all = newExporter ? both.withoutExporters(Ingestion.exporters(both.ingestions())) : both;
            return new JoinedTables(all, settings, JoinedDays.plan(all).run(settings, null), true)
                    .asUpdate(version(settings), (newExporter ? all : added).sampleDates(), null);
        });
    }

    private static Optional<StoreUpdate> touchedOnly(RawTables added, Store store, JoinSettings settings) {
        JoinState state = usableState(store, settings);
        if (state == null
                || (store.sampleDates().isEmpty() && !added.sampleDates().isEmpty())) {
            return Optional.empty();
        }
        Set<String> keys = keys(added.attempts(), RawTables.BY_JOB);
        if (keys.size() > MOST_KEYS
                || UnnamedCluster.movesRecords(added, keys, store)
                || (!state.accounted() && JoinedTables.hasOtherThanPods(added.attempts()))) {
            return Optional.empty();
        }
        Set<String> dates = new HashSet<>(added.sampleDates());
        dates.addAll(datesOfChangedAttempts(added.attempts(), Set.copyOf(keys), store));
        TreeSet<Long> reached = JoinedDays.days(dates);
        Set<String> present = new HashSet<>(keys);
        if (!dates.isEmpty()) {
            present.addAll(keys(
                    store.attemptColumns(AttemptTimes.class).filter(times -> times.mayReach(reached)),
                    times -> RowKey.of(times.cluster(), times.jobId())));
        }
        if (present.size() > MOST_KEYS) {
            return Optional.empty();
        }
        RawTables all = added.after(store, store.samples(dates));
        Records<JoinNote> stored = store.joinNotes().cache();
        JoinedDays days = JoinedDays.plan(
                        dates, all.samples(), dates.isEmpty() ? added.attempts() : records(store, present, added))
                .run(settings, all.sampleDates().isEmpty() ? null : stored.filter(note -> !dates.contains(note.key())));
        if (!dates.isEmpty()) {
            keys.addAll(jobsWithChangedUse(stored.filter(note -> dates.contains(note.key())), days.fresh()));
        }
        if (keys.size() > MOST_KEYS
                || days.usualStepMillis() != state.usualStepMillis()
                || !days.jobExporterHosts().equals(state.jobExporterHosts())) {
            return Optional.empty();
        }
        JoinedTables touched = new JoinedTables(
                all,
                settings,
                days,
                new JoinedTables.Scope(
                        records(store, keys, added),
                        state.accounted(),
                        keys,
                        store.uncachedJobs().filter(job -> !keys.contains(RowKey.of(job.cluster(), job.jobId())))),
                false);
        Set<String> replaced = new HashSet<>(keys);
        replaced.addAll(dates);
        return Optional.of(touched.asUpdate(state.version(), added.sampleDates(), replaced));
    }

    private static Records<Attempt> records(Store store, Set<String> keys, RawTables added) {
        return RawTables.reported(store.attempts(keys)).union(added.attempts());
    }

    private static Set<String> datesOfChangedAttempts(Records<Attempt> added, Set<String> keys, Store store) {
        TreeSet<Long> days = JoinedDays.days(store.sampleDates());
        if (days.isEmpty() || keys.isEmpty()) {
            return Set.of();
        }
        Records<Key> dates = RawTables.reported(store.attempts(keys))
                .cogroup(RawTables.BY_JOB, added, RawTables.BY_JOB)
                .flatMap(Key.class, (old, fresh) -> {
                    Set<AttemptDay> before = new HashSet<>(JoinedDays.attemptDays(old, days));
                    Set<Key> changed = new HashSet<>();
                    // Of two records that say as much, either may be the one that is kept.
                    for (List<List<Attempt>> order : List.of(List.of(old, fresh), List.of(fresh, old))) {
                        Set<AttemptDay> after = new HashSet<>(JoinedDays.attemptDays(
                                order.stream().flatMap(List::stream).toList(), days));
                        Stream.concat(before.stream(), after.stream())
                                .filter(attemptDay -> before.contains(attemptDay) != after.contains(attemptDay))
                                .forEach(attemptDay -> changed.add(new Key(attemptDay.date())));
                    }
                    return changed;
                });
        return dates.summarize(TouchedKeys::new).keys;
    }

    private static Set<String> jobsWithChangedUse(Records<JoinNote> before, Records<JoinNote> after) {
        return JoinNotes.partials(before)
                .cogroup(JoinNotes::jobKey, JoinNotes.partials(after), JoinNotes::jobKey)
                .flatMap(
                        Key.class,
                        (old, fresh) -> Arrays.equals(
                                        JoinNotes.packed(PartialUse.class, old),
                                        JoinNotes.packed(PartialUse.class, fresh))
                                ? List.of()
                                : List.of(new Key(JoinNotes.jobKey((old.isEmpty() ? fresh : old).get(0)))))
                .summarize(TouchedKeys::new)
                .keys;
    }

    private static <T extends Record> Set<String> keys(Records<T> records, TaskFunction<T, String> key) {
        return records.map(Key.class, item -> new Key(key.apply(item))).summarize(TouchedKeys::new).keys;
    }

    /**
     * Which of a store's samples measured which job.
     *
     * @param given the settings of its last ingest
     * @param keys those of the {@linkplain RowKey jobs} to look at; null for all
     */
    public static Records<Attribution> attributions(Store store, Settings given, @Nullable Set<String> keys) {
        JoinSettings settings = JoinSettings.of(given);
        JoinState state = usableState(store, settings);
        Records<Attempt> records =
                RawTables.reported(keys == null || state == null ? store.attempts() : store.attempts(keys));
        Records<JoinNote> notes;
        AttemptMeasurer measurer;
        if (state != null) {
            notes = store.joinNotes();
            measurer = new AttemptMeasurer(
                    state.accounted(),
                    settings.idleUtilization(),
                    state.usualStepMillis(),
                    Set.copyOf(requireNonNullElse(state.jobExporterHosts(), List.of())));
        } else {
            JoinedDays days = JoinedDays.plan(store.sampleDates(), store.samples(), records)
                    .run(settings, null);
            notes = days.notes();
            measurer = days.measurer(JoinedTables.isAccounted(records, days), settings);
        }
        return records.cogroup(
                        RawTables.BY_JOB,
                        keys == null ? JoinNotes.partials(notes) : JoinNotes.partials(notes, keys),
                        JoinNotes::jobKey)
                .flatMap(Attribution.class, measurer::attributions);
    }

    /**
     * Joins the samples of a store again, without changing the store.
     *
     * @param given the settings of its last ingest
     */
    public static JoinedTables joinedAgain(Store store, Settings given) {
        return new JoinedTables(
                new RawTables(
                        RawTables.reported(store.attempts()),
                        Set.copyOf(store.clusters()),
                        store.samples(),
                        store.sampleDates(),
                        store.capacity(),
                        store.rejects(),
                        store.provenance().ingestions(),
                        store.files()),
                given);
    }

    private static @Nullable JoinState usableState(Store store, JoinSettings settings) {
        return store.joinState()
                .filter(state -> state.version().equals(version(settings)))
                .orElse(null);
    }

    private static String version(JoinSettings settings) {
        return Build.ID + " " + settings;
    }
}
