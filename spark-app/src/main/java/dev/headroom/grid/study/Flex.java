package dev.headroom.grid.study;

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
import dev.headroom.grid.workload.FileCalls;
import dev.headroom.grid.workload.SkippedClusters;
import dev.headroom.grid.workload.WorkloadWarning;
import dev.headroom.grid.workload.Workloads;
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
        outputs.protecting(Workloads.check(rules.workload(), settings, storage, zone));
        fileCalls(rules, storage, zone);
        outputs.protecting(callFile(rules, storage).stream().toList()).protecting(settings);
        Stream.of(StudyFormat.FILE, PAGE_FILE, FlexTables.BASELINE, FlexTables.DRAWS, FlexTables.CALLS)
                .forEach(file -> outputs.check(new Path(folder, file)));
    }

    private static Optional<Path> callFile(FlexSettings rules, Storage storage) {
        return Optional.ofNullable(rules.calls().file()).map(name -> {
            Path file = storage.path(name);
            if (storage.status(file).isEmpty()) {
                throw new InputException(
                        Message.of("{flex.calls.file} {} is not a file that exists", Message.quoted(name)));
            }
            return file;
        });
    }

    static Optional<FileCalls> fileCalls(FlexSettings rules, Storage storage, ZoneId zone) {
        return callFile(rules, storage)
                .map(file -> FileCalls.read(
                        storage,
                        file,
                        zone,
                        rules.workload().fleet().dateOrder(),
                        rules.calls().minutes()));
    }

    public FlexResult run(Progress progress) {
        Workloads workloads = new Workloads(tables, settings, rules.workload());
        JobSelection selection = workloads.selection();
        Optional<FileCalls> fileCalls = fileCalls(rules, scope.storage(), selection.zone());
        Records<Job> jobs = workloads.jobs();
        SkippedClusters omissions = workloads.skipped();
        List<StudySubject> subjects = new StudySubjects(rules, selection, workloads.pools()).of(workloads);
        List<Warning> capacityWarnings = new ArrayList<>(workloads.checkCapacityUse(
                subjects.stream().map(StudySubject::workload).toList()));
        subjects.forEach(subject -> capacityWarnings.addAll(subject.pool().warnings()));
        if (!selection.states().isEmpty()) {
            capacityWarnings.add(WorkloadWarning.STATES_COUNT_AS_FREE.of("can inflate flexibility"));
        }
        if (rules.firm().price() != null && subjects.stream().allMatch(subject -> subject.watts() == null)) {
            throw FlexSettings.Firm.needsKilowatts();
        }

        Records<PlacedRun> real =
                new Baselines(subjects, rules.workload().pausable()).place(jobs).cache();
        boolean merge = rules.mergedJobsADay() > 0;
        Records<PlacedRun> scheduled = merge
                ? JobMerger.merge(
                                real,
                                subjects,
                                rules.mergedJobsADay(),
                                rules.workload().seed())
                        .cache()
                : real;
        List<BaselineProfile> realProfiles = BaselineProfile.of(real, subjects);
        List<BaselineProfile> profiles = merge ? BaselineProfile.of(scheduled, subjects) : realProfiles;
        List<Study> studies = new ArrayList<>();
        for (StudySubject subject : subjects) {
            List<FileCalls.Steps> spans = fileCalls
                    .map(calls -> calls.steps(subject.clock()::stepAt, rules.stepMinutes()))
                    .orElse(List.of());
            int index = subject.index();
            omissions.attempt(
                    subject.key(),
                    () -> studies.add(new Study(rules, subject, realProfiles.get(index), profiles.get(index), spans)));
        }
        omissions.requireAny(studies);
        capacityWarnings.addAll(0, omissions.warnings());
        studies.sort(Comparator.<Study, Boolean>comparing(
                        study -> !study.subject.key().gpu())
                .thenComparingDouble(study -> -study.real.work()));

        List<HorizonTask> tasks =
                studies.stream().flatMap(study -> study.tasks().stream()).toList();
        checkFileCalls(studies.get(0), tasks);
        CoveredPeriod studied = workloads
                .period()
                .only((cluster, gpu) -> studies.stream()
                        .anyMatch(study -> study.subject.workload().is(cluster, gpu)));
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
