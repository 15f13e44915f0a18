package dev.headroom.grid.study;

import dev.headroom.analysis.energy.PowerModel;
import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.StudyFormat;
import dev.headroom.core.Warning;
import dev.headroom.core.Wording;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.SparkScope;
import dev.headroom.model.Ingestion;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Provenance;
import dev.headroom.model.TraceWarning;
import dev.headroom.model.TraceWarnings;
import dev.headroom.result.FlexResult;
import dev.headroom.result.FlexStudy;
import dev.headroom.store.CoveredPeriod;
import dev.headroom.store.OutsideTotals;
import dev.headroom.store.SelectionCheck;
import dev.headroom.store.TraceTables;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** One run of the flexibility study, over every cluster of a trace. */
public final class Flex {
    public static final String PAGE_FILE = "flex.html";

    private final SparkScope scope;
    private final TraceTables tables;
    private final Settings settings;
    private final FlexSettings rules;
    private final SkippedClusters omissions = new SkippedClusters();
    private final FlexTables rows = new FlexTables();

    public Flex(SparkScope scope, TraceTables tables, Settings settings) {
        this.scope = scope;
        this.tables = tables;
        this.settings = settings;
        rules = FlexSettings.of(settings);
    }

    /** Refuses, before any long work, the files that the settings name and those that cannot be written. */
    public static void check(Settings settings, Storage storage, Outputs outputs, Path folder) {
        FlexSettings rules = FlexSettings.of(settings);
        // The trace may bring another zone, but what makes a row unreadable is the same in each.
        ZoneId zone = settings.zone().orElse(ZoneOffset.UTC);
        ReplayedCluster.checkCapacity(rules, storage, zone).map(List::of).ifPresent(outputs::protecting);
        FileCalls.of(rules, storage, zone);
        outputs.protecting(FileCalls.file(rules, storage).stream().toList()).protecting(settings);
        Stream.of(StudyFormat.FILE, PAGE_FILE, FlexTables.BASELINE, FlexTables.DRAWS, FlexTables.CALLS)
                .forEach(file -> outputs.check(new Path(folder, file)));
    }

    public FlexResult run(Progress progress) {
        JobSelection selection = JobSelection.of(settings, tables.provenance());
        GivenCapacity given = GivenCapacity.of(rules, scope.storage(), selection.zone());
        Optional<FileCalls> fileCalls = FileCalls.of(rules, scope.storage(), selection.zone());
        SelectionCheck.check(tables.jobs(), selection);
        Records<Job> jobs = tables.jobs().filter(selection::matches);
        CoveredPeriod period = CoveredPeriod.find(jobs, selection, tables.provenance());
        List<StudySubject> subjects = new StudySubjects(
                        rules, new PowerModel(settings), selection, period, tables.capacity(), given)
                .of(jobs.summarize(() -> new RunStatistics(period)), omissions);
        List<Warning> capacityWarnings = new ArrayList<>(given.checkUse(subjects));
        if (!selection.states().isEmpty()) {
            capacityWarnings.add(FlexWarning.STATES_COUNT_AS_FREE.of("can inflate flexibility"));
        }
        if (rules.firm().price() != null && subjects.stream().allMatch(subject -> subject.watts() == null)) {
            throw FlexSettings.Firm.needsKilowatts();
        }

        Records<PlacedRun> real =
                new Baselines(subjects, rules.pausable()).place(jobs).cache();
        boolean merge = rules.mergedJobsADay() > 0;
        Records<PlacedRun> scheduled = merge
                ? JobMerger.merge(real, subjects, rules.mergedJobsADay(), rules.seed())
                        .cache()
                : real;
        List<BaselineProfile> realProfiles = BaselineProfile.of(real, subjects);
        List<BaselineProfile> profiles = merge ? BaselineProfile.of(scheduled, subjects) : realProfiles;
        List<Study> studies = new ArrayList<>();
        for (StudySubject subject : subjects) {
            List<FileCalls.Span> spans =
                    fileCalls.map(calls -> calls.spans(subject.clock())).orElse(List.of());
            int index = subject.index();
            omissions.attempt(
                    subject.key(),
                    () -> studies.add(new Study(rules, subject, realProfiles.get(index), profiles.get(index), spans)));
        }
        omissions.requireAny(studies);
        studies.sort(Comparator.<Study, Boolean>comparing(
                        study -> !study.subject.key().gpu())
                .thenComparingDouble(study -> -study.real.work()));

        List<HorizonTask> tasks =
                studies.stream().flatMap(study -> study.tasks().stream()).toList();
        checkFileCalls(studies.get(0), tasks);
        CoveredPeriod studied = period.only((cluster, gpu) ->
                studies.stream().anyMatch(study -> study.subject.key().equals(new RunStatistics.Key(cluster, gpu))));
        return result(
                studies,
                HorizonSolver.solve(scheduled, tasks, progress),
                jobs.summarize(studied::outside),
                capacityWarnings);
    }

    private void checkFileCalls(Study first, List<HorizonTask> tasks) {
        if (!first.fileCalls.isEmpty()
                && tasks.stream().noneMatch(task -> task.trials().get(0).experiment() == Trial.Experiment.FILE)) {
            StudySubject subject = first.subject;
            throw new InputException("no call in " + rules.calls().file()
                    + " lies in the period that can be studied, from " + subject.firstDay() + " to "
                    + subject.clock()
                            .localTime(subject.steps() - rules.tailSteps())
                            .toLocalDateTime());
        }
    }

    private FlexResult result(
            List<Study> studies, List<TrialOutcome> outcomes, OutsideTotals outside, List<Warning> capacityWarnings) {
        Provenance provenance = tables.provenance();
        List<Warning> warnings = new ArrayList<>(timeWarnings(provenance));
        warnings.addAll(outside.warnings(provenance, "No call is studied there."));
        warnings.addAll(omissions.warnings());
        warnings.addAll(capacityWarnings);
        List<FlexStudy> results = new ArrayList<>();
        for (Study study : studies) {
            List<TrialOutcome> own = outcomes.stream()
                    .filter(outcome -> outcome.horizon().subject() == study.subject.index())
                    .toList();
            FlexStudy result = new StudyFigures(study, own).result();
            results.add(result);
            rows.add(study, own);
            String prefix = studies.size() == 1 ? "" : result.title() + ": ";
            new StudyWarnings(study, result)
                    .all()
                    .forEach(warning -> warnings.add(warning.after(Message.text(prefix))));
        }
        List<Warning> all = TraceWarnings.chosen(provenance, JobSelection.of(settings, provenance), warnings);
        return new FlexResult(
                StudyFormat.VERSION,
                results.get(0).singleCall(),
                results.get(0).multiCall(),
                results,
                provenance.synthetic(),
                provenance.relativeTimes(),
                StudyWarnings.assumptions(rules, studies),
                Wording.of(settings).of(all),
                all,
                settings.describe("flex", "select", "energy"),
                outside.period(provenance));
    }

    private List<Warning> timeWarnings(Provenance provenance) {
        if (provenance.relativeTimes()) {
            return List.of(TraceWarning.RELATIVE_TIMES.of());
        }
        long zones = provenance.ingestions().stream()
                .map(Ingestion::zone)
                .filter(Objects::nonNull)
                .distinct()
                .count();
        return zones > 1 && settings.zone().isEmpty()
                ? List.of(FlexWarning.ZONES_DIFFER.of(provenance.zone(settings)))
                : List.of();
    }

    /** Adds the Parquet files of the run to its results. */
    public void writeTables(Outputs outputs, Path folder) {
        rows.write(scope, outputs, folder);
    }
}
