package dev.headroom;

import dev.headroom.analysis.assessment.AssessSettings;
import dev.headroom.analysis.assessment.Assessor;
import dev.headroom.analysis.assessment.Chargeback;
import dev.headroom.analysis.assessment.Evidence;
import dev.headroom.analysis.assessment.EvidenceGatherer;
import dev.headroom.analysis.assessment.Redaction;
import dev.headroom.analysis.assessment.StudyFile;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.core.Wording;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.SparkScope;
import dev.headroom.distributed.TableFile;
import dev.headroom.fleet.Site;
import dev.headroom.fleet.SiteFile;
import dev.headroom.model.Pseudonyms;
import dev.headroom.report.AssessmentPage;
import dev.headroom.result.Assessment;
import dev.headroom.result.FlexResult;
import dev.headroom.result.Simulation;
import dev.headroom.store.TraceTables;
import java.util.Optional;
import java.util.function.Supplier;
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
        Site given = SiteFile.of(storage, settings.withIfGiven("fleet.site", siteFile));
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
        Settings asked = pseudonyms
                .map(names -> names.selecting(settings))
                .orElse(settings)
                .passedOn(pseudonyms.isPresent());
        EvidenceGatherer gatherer = new EvidenceGatherer(tables, asked, pseudonyms, site);
        Pass pass = new Pass(scope);
        Supplier<Evidence> evidence = gatherer.gather(pass);

        if (root != null) {
            String extension = "." + Text.label(rules.tableFormat());
            TableFile.write(pass, gatherer.jobScores(), outputs, new Path(root, "job-scores" + extension));
            TableFile.write(pass, gatherer.jobEnergy(), outputs, new Path(root, "job-energy" + extension));
        }
        pass.run("figures and tables");

        Evidence gathered = evidence.get();
        Assessment assessment = new Assessor(gathered, site, gatherer.scheduler(), rules, Wording.of(asked))
                .assess(flexibility, simulation);
        if (root != null) {
            TableFile.write(
                    scope.records(Chargeback.class, gathered.chargeback()), outputs, new Path(root, "chargeback.csv"));
            outputs.write(new Path(root, RESULT), assessment.toJson());
            outputs.write(new Path(root, REPORT), AssessmentPage.of(assessment));
        }
        return assessment;
    }
}
