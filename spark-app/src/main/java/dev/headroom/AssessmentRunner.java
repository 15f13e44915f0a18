package dev.headroom;

import dev.headroom.analysis.assessment.AssessSettings;
import dev.headroom.analysis.assessment.Assessor;
import dev.headroom.analysis.assessment.Chargeback;
import dev.headroom.analysis.assessment.Evidence;
import dev.headroom.analysis.assessment.EvidenceGatherer;
import dev.headroom.analysis.assessment.Redaction;
import dev.headroom.analysis.assessment.SchedulerKind;
import dev.headroom.analysis.assessment.Site;
import dev.headroom.analysis.assessment.SiteFile;
import dev.headroom.analysis.assessment.StudyFile;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.distributed.CsvFile;
import dev.headroom.distributed.ParquetTable;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.SparkScope;
import dev.headroom.model.Job;
import dev.headroom.model.Pseudonyms;
import dev.headroom.report.AssessmentPage;
import dev.headroom.result.Assessment;
import dev.headroom.result.FlexResult;
import dev.headroom.result.Simulation;
import dev.headroom.store.TraceTables;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** One assessment, from the tables to the drafts of its files. */
record AssessmentRunner(SparkScope scope, TraceTables tables, Settings settings, Outputs outputs) {
    private static final String RESULT = "assessment.json";
    private static final String REPORT = "report.html";

    Assessment run(
            @Nullable String folder, @Nullable String siteFile, @Nullable String study, @Nullable String replay) {
        AssessSettings rules = AssessSettings.of(settings);
        Storage storage = scope.storage();
        Site given = siteFile == null ? Site.UNKNOWN : SiteFile.read(storage, siteFile, settings);
        Path studyFile = study == null ? null : StudyFile.find(storage, study);
        FlexResult flexibility = studyFile == null ? null : StudyFile.read(storage, studyFile);
        Path replayFile = replay == null ? null : StudyFile.findSimulation(storage, replay);
        Simulation simulation = replayFile == null ? null : StudyFile.readSimulation(storage, replayFile);
        Path root = folder == null ? null : storage.path(folder);
        if (root != null) {
            outputs.protecting(Stream.ofNullable(siteFile).map(storage::path).toList())
                    .protecting(Stream.ofNullable(studyFile).toList())
                    .protecting(Stream.ofNullable(replayFile).toList());
            outputs.check(new Path(root, RESULT));
        }
        Optional<Pseudonyms> pseudonyms = Redaction.pseudonyms(rules.privacy(), tables.jobs());
        Site site = pseudonyms
                .map(names -> given.renamingNamespaces(names::account))
                .orElse(given);
        Settings asked = pseudonyms.map(names -> names.selecting(settings)).orElse(settings);
        EvidenceGatherer gatherer = new EvidenceGatherer(tables, asked, pseudonyms, site);
        SchedulerKind scheduler =
                SchedulerKind.of(site, gatherer.ace().sources(), gatherer.ace().inputPath());
        Evidence evidence = gatherer.gather(
                scheduler == SchedulerKind.KUBERNETES, site.quotas().keySet());
        Assessment assessment = new Assessor(evidence, site, scheduler, rules).assess(flexibility, simulation);
        if (root != null) {
            write(gatherer.jobScores(), root, "job-scores", rules.tableFormat());
            write(gatherer.jobEnergy(), root, "job-energy", rules.tableFormat());
            Records<Job> jobs = pseudonyms
                    .map(names -> tables.jobs().map(Job.class, names::apply))
                    .orElseGet(tables::jobs);
            write(
                    Chargeback.of(jobs, tables.provenance(), gatherer.ace().utilizationBasis(), asked, site),
                    root,
                    "chargeback",
                    AssessSettings.TableFormat.CSV);
            outputs.write(new Path(root, RESULT), assessment.toJson());
            outputs.write(new Path(root, REPORT), AssessmentPage.of(assessment));
        }
        return assessment;
    }

    private <T extends Record> void write(
            Records<T> table, Path folder, String name, AssessSettings.TableFormat format) {
        switch (format) {
            case CSV -> CsvFile.write(table, outputs, new Path(folder, name + ".csv"));
            case PARQUET -> ParquetTable.writeFile(table, outputs, new Path(folder, name + ".parquet"));
        }
    }
}
