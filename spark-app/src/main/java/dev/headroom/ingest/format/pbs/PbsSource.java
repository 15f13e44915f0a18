package dev.headroom.ingest.format.pbs;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.distributed.Records;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.files.Source;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.model.FileRole;
import dev.headroom.result.InputPath;
import dev.headroom.store.Store;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** PBS's accounting logs and qstat's JSON, which may be mixed: both name an attempt by its job and its start. */
public final class PbsSource implements Source {
    @Override
    public String name() {
        return "pbs";
    }

    @Override
    public String expects() {
        return "the files in server_priv/accounting, or what qstat -x -t -f -F json prints";
    }

    @Override
    public Set<InputPath> inputPaths() {
        return Set.of(InputPath.SACCT);
    }

    @Override
    public void check(Settings settings) {
        PbsSettings.of(settings);
    }

    /** Also qstat's plain text, to say what to export in its place. */
    @Override
    public boolean recognises(InputFile file, Settings settings) {
        return QstatJson.recognises(file)
                || AccountingLog.recognises(file)
                || (file.named() && file.firstLine().startsWith("Job Id: "));
    }

    @Override
    public void read(List<InputFile> files, ParseRunner runner) {
        PbsSettings rules = PbsSettings.of(runner.settings());
        Records<PbsEntry> entries =
                runner.parse(files, FileRole.JOBS, PbsEntry.class, file -> parser(file, files.indexOf(file), rules));
        PbsDiagnosis findings = entries.summarize(() -> new PbsDiagnosis(rules));
        runner.warnings().refute(findings.refuted());
        findings.warnings(runner.settings().zone().isPresent()).forEach(runner::warn);
        runner.covers(findings.windows());
        Records<PbsEntry> ofJobs = entries.filter(entry -> entry.attempt() != null);
        Store store = runner.earlier();
        String cluster = rules.cluster();
        Instant earlierEnd =
                store == null ? null : store.provenance().logEnd(cluster).orElse(null);
        if (store != null && earlierEnd != null) {
            ofJobs = ofJobs.union(store.attempts()
                    .filter(attempt -> attempt.logEnd() != null
                            && attempt.ran()
                            && attempt.cluster().equals(cluster))
                    .map(PbsEntry.class, PbsEntry::stillRunning));
        }
        runner.addJoined(ofJobs, PbsEntry::id, findings.joiner(earlierEnd));
    }

    SplitParser<PbsEntry> parser(InputFile file, int number, PbsSettings rules) {
        String first = file.firstLine().strip();
        if (first.startsWith("{")) {
            return SplitParser.whole(new QstatJson(rules, first.equals("{")));
        }
        if (!AccountingLog.recognises(file)) {
            throw new InputException(
                    file.name() + " begins " + Text.quote(file.firstLine()) + "; PBS is read from " + expects());
        }
        return new AccountingLog(rules, number);
    }
}
