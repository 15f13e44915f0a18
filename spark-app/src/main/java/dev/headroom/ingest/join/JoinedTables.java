package dev.headroom.ingest.join;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.core.Warning;
import dev.headroom.core.WarningTally;
import dev.headroom.distributed.CoGroups;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.distributed.Summary;
import dev.headroom.model.Attempt;
import dev.headroom.model.Attribution;
import dev.headroom.model.Capacity;
import dev.headroom.model.DailyWork;
import dev.headroom.model.GpuNode;
import dev.headroom.model.InputCounts;
import dev.headroom.model.Job;
import dev.headroom.model.JobTag;
import dev.headroom.model.Provenance;
import dev.headroom.model.Reject;
import dev.headroom.model.Series;
import dev.headroom.model.Span;
import dev.headroom.result.Reconciliation;
import dev.headroom.store.JoinNote;
import dev.headroom.store.JoinState;
import dev.headroom.store.RawTables;
import dev.headroom.store.StoreUpdate;
import dev.headroom.store.TraceTables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Joins what the readers found into a trace's tables. Samples meet attempts in one shuffle by day and host ({@link
 * DayJoin}). The partial sums meet the attempts again in a second shuffle, by job id. So the cost grows with the samples,
 * and not with samples times jobs.
 */
public final class JoinedTables implements TraceTables {
    private final RawTables extract;
    private final JoinSettings settings;
    private final JoinedDays days;
    private final Scope scope;
    private final CoGroups<Attempt, PartialUse> byJobId;
    private final AttemptMeasurer measurer;
    private final Records<JobHistory> histories;
    private final Records<Job> uncachedJobs;
    private final Records<Job> jobs;

    /** A note for each job in scope whose samples have problems. */
    private final Records<JoinNote> problemNotes;

    /** Null without samples. */
    private final @Nullable JoinDiagnosis diagnosis;

    private @Nullable Provenance provenance;
    private @Nullable Supplier<SampleProblems> problems;
    private @Nullable Supplier<List<Warning>> recordWarnings;

    /** Whether some of the samples with a label found a job. */
    private record LabelMatch(String label, boolean matched, Span days) {
        LabelMatch plus(LabelMatch other) {
            return new LabelMatch(label, matched || other.matched, days.spanning(other.days));
        }
    }

    private static final class UnmatchedLabels implements Summary<LabelMatch, UnmatchedLabels> {
        private static final long serialVersionUID = 1L;

        private final WarningTally tally = new WarningTally();

        @Override
        public void add(LabelMatch match) {
            if (!match.matched) {
                tally.add(match.days.dating(JoinWarning.LABELS_WITHOUT_JOBS.of().example(Message.job(match.label))));
            }
        }

        @Override
        public void merge(UnmatchedLabels other) {
            tally.merge(other.tally);
        }
    }

    /**
     * The jobs to measure.
     *
     * @param accounted whether there are job records other than pods, in scope or not
     * @param keys null for all
     * @param others the rest, as a store has them, for the checks of the whole
     */
    record Scope(
            Records<Attempt> records,
            boolean accounted,
            @Nullable Set<String> keys,
            Records<Job> others) {}

    public JoinedTables(RawTables extract, Settings given) {
        this(UnnamedCluster.resolve(extract), JoinSettings.of(given));
    }

    private JoinedTables(RawTables extract, JoinSettings settings) {
        this(extract, settings, JoinedDays.plan(extract).run(settings, null), false);
    }

    /** @param onePass whether the jobs are read only once, to write a store, so that a cache would be wasted */
    JoinedTables(RawTables extract, JoinSettings settings, JoinedDays days, boolean onePass) {
        this(
                extract,
                settings,
                days,
                new Scope(
                        extract.attempts(),
                        isAccounted(extract.attempts(), days),
                        null,
                        extract.attempts().scope().records(Job.class, List.of())),
                onePass);
    }

    /** Its jobs and attempts are those in scope, and its samples those of the days that were joined now. */
    JoinedTables(RawTables extract, JoinSettings settings, JoinedDays days, Scope scope, boolean onePass) {
        this.extract = extract;
        this.settings = settings;
        this.days = days;
        this.scope = scope;
        diagnosis = days.diagnosis();
        measurer = days.measurer(scope.accounted(), settings);
        AttemptMeasurer measuring = measurer;
        byJobId = scope.records()
                .cogroup(
                        RawTables.BY_JOB,
                        scope.keys() == null
                                ? JoinNotes.partials(days.notes())
                                : JoinNotes.partials(days.notes(), scope.keys()),
                        JoinNotes::jobKey);
        Records<JobHistory> measured =
                byJobId.flatMap(JobHistory.class, (found, sampled) -> List.of(measuring.history(found, sampled)));
        // Without samples, reading the shuffle again costs less than a copy would.
        histories = diagnosis == null || onePass ? measured : measured.cache();
        uncachedJobs = histories.flatMap(Job.class, JobHistory::jobs);
        jobs = uncachedJobs.cache();
        problemNotes = histories.flatMap(JoinNote.class, history -> JoinNotes.of(history.problems()));
    }

    static boolean isAccounted(Records<Attempt> records, JoinedDays days) {
        return days.diagnosis() == null || hasOtherThanPods(records);
    }

    /** A list of pods says nothing of the jobs of a Slurm that runs in them. */
    static boolean hasOtherThanPods(Records<Attempt> records) {
        return !records.rdd()
                .map(Attempt::jobId)
                .filter(id -> !JobTag.namesPod(id))
                .isEmpty();
    }

    private boolean hasRecords() {
        return measurer.accounted()
                || !extract.attempts().rdd().map(Attempt::jobId).isEmpty();
    }

    StoreUpdate asUpdate(String version, Set<String> sampledDates, @Nullable Set<String> replacedKeys) {
        Pass pass = new Pass(jobs.scope());
        recordWarnings = recordWarnings(pass, uncachedJobs);
        problems = diagnosis == null ? null : problems(pass);
        JoinState state = new JoinState(
                version,
                measurer.accounted(),
                measurer.usualStepMillis(),
                extract.clusters().stream().sorted().toList(),
                days.jobExporterHosts());
        List<InputCounts> read =
                extract.ingestions().get(extract.ingestions().size() - 1).inputs();
        return new StoreUpdate(
                this, List.of(days.fresh(), problemNotes), state, sampledDates, null, replacedKeys, read, pass);
    }

    /** Refuses telemetry from which no job can come. A store may take it, since its job records can follow. */
    public JoinedTables requireJobs(String input) {
        if (diagnosis != null && !(diagnosis.hasLabels() && diagnosis.hasDuration()) && !hasRecords()) {
            List<Message> causes = diagnosis.warnings(settings.measure(), false).stream()
                    .map(Warning::asMessage)
                    .distinct()
                    .toList();
            throw new InputException(
                    Message.of("no job can be scored from {}. {}", Message.file(input), Message.join("\n", causes)));
        }
        return this;
    }

    private SampleProblems problems() {
        if (problems == null) {
            Pass pass = new Pass(jobs.scope());
            problems = problems(pass);
            pass.run("sample problems");
        }
        return problems.get();
    }

    private Supplier<SampleProblems> problems(Pass pass) {
        Set<String> keys = scope.keys();
        Records<JoinNote> notes = keys == null
                ? problemNotes
                : days.notes().filter(note -> !keys.contains(note.key())).union(problemNotes);
        return pass.summarize(
                JoinNotes.unpacked(notes, JoinNote.Kind.DOUBTS, JobHistory.Problems.class), SampleProblems::new);
    }

    @Override
    public List<GpuNode> nodes() {
        return diagnosis == null ? List.of() : diagnosis.nodes();
    }

    @Override
    public Records<DailyWork> work() {
        return jobs.scope().records(DailyWork.class, diagnosis == null ? List.of() : diagnosis.work(problems()));
    }

    /** Checks the result against itself. */
    private Provenance checked() {
        List<Warning> warnings = new ArrayList<>();
        Reconciliation reconciliation = null;
        if (diagnosis != null) {
            SampleProblems problems = problems();
            boolean recorded = hasRecords();
            warnings.addAll(diagnosis.warnings(settings.measure(), recorded));
            if (diagnosis.hasLabels() && recorded) {
                warnings.addAll(unmatched(days.notes(), measurer));
            }
            warnings.addAll(diagnosis.aboutUnattributed(problems));
            warnings.addAll(problems.warnings());
            reconciliation = diagnosis.reconciliation(problems);
        }
        Provenance read = new Provenance(extract.ingestions(), List.of());
        JoinDiagnosis.aboutUnread(read.seriesPassedOver()).ifPresent(warnings::add);
        if (recordWarnings == null) {
            Pass pass = new Pass(jobs.scope());
            Supplier<List<Warning>> found = recordWarnings(pass, jobs);
            pass.run("record checks");
            recordWarnings = found;
        }
        warnings.addAll(recordWarnings.get());
        return new Provenance(extract.ingestions(), warnings, reconciliation);
    }

    private Supplier<List<Warning>> recordWarnings(Pass pass, Records<Job> inScope) {
        return RecordChecks.warnings(
                pass, inScope.union(scope.others()), capacity(), new Provenance(extract.ingestions(), List.of()));
    }

    private static List<Warning> unmatched(Records<JoinNote> notes, AttemptMeasurer measurer) {
        if (notes.filter(note -> note.kind() == JoinNote.Kind.UNCLAIMED_USE).count() == 0) {
            return List.of();
        }
        return JoinNotes.partials(notes)
                .flatMap(
                        LabelMatch.class,
                        partial -> partial.tag() == null
                                ? List.of()
                                : List.of(new LabelMatch(
                                        partial.tag().id(),
                                        partial.attemptId() != null || measurer.infersJobFrom(partial),
                                        partial.day())))
                .group(
                        LabelMatch::label,
                        LabelMatch.class,
                        matches -> matches.stream().reduce(LabelMatch::plus).stream()
                                .toList())
                .summarize(UnmatchedLabels::new)
                .tally
                .toList();
    }

    /** Returns which samples measured which job. */
    public Records<Attribution> attributions() {
        AttemptMeasurer measuring = measurer;
        return byJobId.flatMap(Attribution.class, measuring::attributions);
    }

    @Override
    public Records<Job> jobs() {
        return jobs;
    }

    @Override
    public Records<Job> uncachedJobs() {
        return uncachedJobs;
    }

    @Override
    public Records<Attempt> attempts() {
        return histories.flatMap(Attempt.class, JobHistory::attempts);
    }

    @Override
    public Records<Series> samples() {
        return days.samples();
    }

    @Override
    public Set<String> sampleDates() {
        return extract.sampleDates();
    }

    /** Of two entries for one time, the later ingest's holds. */
    @Override
    public List<Capacity> capacity() {
        Map<Capacity, Capacity> latest = new LinkedHashMap<>();
        extract.capacity()
                .forEach(entry -> latest.put(new Capacity(entry.cluster(), entry.unit(), entry.since(), 0), entry));
        return List.copyOf(latest.values());
    }

    @Override
    public Records<Reject> rejects() {
        return extract.rejects()
                .group(
                        reject -> ShuffleKeys.of(
                                reject.fingerprint(), Long.toString(reject.line()), reject.reason(), reject.text()),
                        Reject.class,
                        repeats -> repeats.subList(0, 1));
    }

    @Override
    public Provenance provenance() {
        if (provenance == null) {
            provenance = checked();
        }
        return provenance;
    }

    @Override
    public List<Path> files() {
        return extract.files();
    }
}
