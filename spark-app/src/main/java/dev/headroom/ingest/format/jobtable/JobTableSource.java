package dev.headroom.ingest.format.jobtable;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.SparkScope;
import dev.headroom.ingest.files.FrameSource;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.model.Attempt;
import dev.headroom.model.FileRole;
import dev.headroom.result.InputPath;
import dev.headroom.store.RawTables;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A row or a JSON object for each job, with its id, GPUs requested and used, duration and state. */
public final class JobTableSource implements FrameSource {
    @Override
    public String name() {
        return "job-table";
    }

    @Override
    public String expects() {
        return "CSV or JSON with the columns " + JobColumn.REQUIRED_LABELS;
    }

    @Override
    public Set<InputPath> inputPaths() {
        return Set.of(InputPath.SACCT);
    }

    /** A file that merely lies in a folder must look more like a job table than one that the user named. */
    @Override
    public boolean recognises(InputFile file, Settings settings) {
        return find(file, settings, file.named() ? 2 : 3).isPresent();
    }

    private static Optional<JobTableLayout> find(InputFile file, Settings settings, int leastColumns) {
        return JsonLayout.looksLikeJson(file)
                ? JsonLayout.find(file, leastColumns)
                : DelimitedLayout.find(file, settings, leastColumns);
    }

    static JobTableLayout layout(InputFile file, Settings settings) {
        if (JsonLayout.looksLikeJson(file)) {
            return JsonLayout.of(file);
        }
        return DelimitedLayout.find(file, settings, 1)
                .orElseThrow(() -> new InputException(Message.of(
                        "{} has no header with the columns {}; it begins {}. {input.columns} names the"
                                + " columns of a file, and {input.delimiter} an unusual delimiter",
                        file.name(),
                        JobColumn.REQUIRED_LABELS,
                        Message.quoted(file.firstLine()))));
    }

    @Override
    public boolean readsFilesSeparately() {
        return true;
    }

    @Override
    public void read(List<InputFile> files, ParseRunner runner) {
        int earlier = runner.counts().size();
        Records<Attempt> rows =
                runner.parse(files, FileRole.JOBS, Attempt.class, file -> GuessingParser.of(file, runner));
        add(files.get(0).name(), rows, runner, earlier);
    }

    @Override
    public boolean recognises(List<String> columns, Settings settings) {
        return new JobColumns(columns).present().containsAll(JobColumn.REQUIRED);
    }

    @Override
    public void read(SparkScope scope, String name, Dataset<Row> jobs, ParseRunner runner) {
        int earlier = runner.counts().size();
        add(name, JobFrame.parse(scope, name, jobs, runner), runner, earlier);
    }

    private static void add(String name, Records<Attempt> rows, ParseRunner runner, int earlier) {
        if (runner.counts().stream().skip(earlier).allMatch(counts -> counts.rowsRead() + counts.rowsRejected() == 0)) {
            throw new InputException(name + " holds no jobs: it is a job table without rows");
        }
        runner.add(rows);
        runner.addJoined(rows.repeated(RawTables.BY_JOB), RawTables.BY_JOB, (repeats, note) -> {
            RepeatedIds.note(repeats, note);
            return List.of();
        });
    }
}
