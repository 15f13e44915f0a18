package dev.headroom.ingest.format.slurm;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.core.Warning;
import dev.headroom.distributed.Records;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.files.Source;
import dev.headroom.ingest.files.SplitInput;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.text.Lines;
import dev.headroom.ingest.text.TimeReader;
import dev.headroom.model.ExportWindow;
import dev.headroom.model.FileRole;
import dev.headroom.result.InputPath;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Slurm's accounting. A job meets its steps within one file, and keeps them to meet those of other exports. */
public final class SacctSource implements Source {
    @Override
    public String name() {
        return "sacct";
    }

    @Override
    public String expects() {
        return "what sacct prints: with -P or -p, in fixed width, or with --json; without a header it needs --columns";
    }

    @Override
    public Set<InputPath> inputPaths() {
        return Set.of(InputPath.SACCT);
    }

    @Override
    public void check(Settings settings) {
        SacctSettings.of(settings);
    }

    @Override
    public boolean recognises(InputFile file, Settings settings) {
        if (JsonExport.recognises(file) || SacctHeader.lacksId(file, settings)) {
            return true;
        }
        return SacctHeader.find(file, settings)
                .filter(header -> file.head()
                        .lines()
                        .limit(SacctHeader.LINES_SEARCHED)
                        .anyMatch(line -> shows(header.layout(), line)))
                .isPresent();
    }

    /** The names given with --columns describe the accounting, and must not claim the telemetry beside it. */
    private static boolean shows(SacctLayout layout, String line) {
        boolean unlikeCsv = layout instanceof SacctDelimitedLayout delimited && !delimited.quoted();
        return layout.isHeader(line) || layout.opensRecord(line) || (unlikeCsv && layout.resemblesRecord(line));
    }

    @Override
    public boolean readsFilesSeparately() {
        return true;
    }

    @Override
    public void read(List<InputFile> files, ParseRunner runner) {
        runner.covers(readExports(files, runner));
    }

    /** Returns the time that each export covers. */
    public List<ExportWindow> readExports(List<InputFile> files, ParseRunner runner) {
        Settings settings = runner.settings();
        Set<SacctColumn> columns = EnumSet.noneOf(SacctColumn.class);
        AtomicInteger exports = new AtomicInteger();
        Records<SacctEntry> entries = runner.parse(files, FileRole.JOBS, SacctEntry.class, file -> {
            SplitParser<SacctEntry> parser = parser(
                    file,
                    exports.getAndIncrement(),
                    settings,
                    warning -> runner.warnings().ofFile(file.name(), warning));
            columns.addAll(
                    parser instanceof TextExport text
                            ? text.header().layout().columns()
                            : List.of(SacctColumn.USAGE_TOTAL));
            return parser;
        });
        ExportDiagnosis findings = entries.summarize(ExportDiagnosis::new);
        if (findings.onlySteps() && runner.counts().stream().allMatch(counts -> counts.rowsRejected() == 0)) {
            throw new InputException(files.get(0).name()
                    + " holds only steps, such as 7.batch, and none of their jobs' rows. " + SacctExport.ADVICE);
        }
        findings.aboutContent(columns.contains(SacctColumn.USAGE_TOTAL), runner::warn, runner.warnings()::refute);
        findings.aboutRunaways().forEach(runner::warn);
        if (settings.zone().isEmpty()) {
            findings.aboutZone().forEach(runner::warn);
        }
        SacctSettings rules = SacctSettings.of(settings);
        runner.addJoined(
                entries,
                SacctEntry::key,
                new StepJoiner(
                        rules.maxArrayTasks(), findings.edges(), rules.times().zone()));
        return findings.windows();
    }

    private record TextExport(SacctHeader header, SacctSettings rules, int export) implements SplitParser<SacctEntry> {
        @Override
        public void parse(SplitInput in, ParseOutput<SacctEntry> out) throws IOException {
            new RecordAssembler(header, new SacctRowReader(rules, export), in.split(), out).read(Lines.of(in));
        }
    }

    /** {@code export} tells this file's jobs and steps from those of other files. */
    static SplitParser<SacctEntry> parser(InputFile file, int export, Settings settings, Consumer<Warning> warn) {
        if (file.firstLine().strip().startsWith("{")) {
            return new JsonExport(SacctSettings.of(settings), export);
        }
        SacctHeader header = SacctHeader.find(file, settings).orElseThrow(() -> noHeader(file, settings));
        check(file, header.layout().columns(), warn);
        return TimeReader.parser(
                file, settings, times -> new TextExport(header, SacctSettings.of(settings, times), export));
    }

    private static InputException noHeader(InputFile file, Settings settings) {
        if (SacctHeader.lacksId(file, settings)) {
            return new InputException(file.name() + " is a sacct export without the column JobID or JobIDRaw, so its"
                    + " jobs cannot be told from their steps and repeats. " + SacctExport.ADVICE);
        }
        return new InputException(Message.of(
                "{} has no sacct header with JobID; it begins {}. If it was exported with -n,"
                        + " name its columns with {input.columns}. {}",
                file.name(),
                Message.quoted(file.firstLine()),
                SacctExport.ADVICE));
    }

    private static void check(InputFile file, List<SacctColumn> columns, Consumer<Warning> warn) {
        boolean elapsed = columns.contains(SacctColumn.ELAPSED) || columns.contains(SacctColumn.ELAPSED_RAW);
        boolean gpus = Stream.of(
                        SacctColumn.ALLOC_TRES, SacctColumn.ALLOC_GRES, SacctColumn.REQ_TRES, SacctColumn.REQ_GRES)
                .anyMatch(columns::contains);
        List<String> missing = new ArrayList<>();
        if (!gpus && !columns.contains(SacctColumn.ADMIN_COMMENT)) {
            missing.add("how many GPUs the jobs had (AllocTRES)");
        }
        if (!elapsed && !columns.containsAll(List.of(SacctColumn.START, SacctColumn.END))) {
            missing.add("how long the jobs ran (Elapsed or ElapsedRaw)");
        }
        if (!missing.isEmpty()) {
            throw new InputException(
                    file.name() + " does not say " + String.join(" or ", missing) + ". " + SacctExport.ADVICE);
        }
        if (!gpus) {
            warn.accept(SacctWarning.SACCT_NO_ALLOC_TRES.of(SacctExport.ADVICE));
        }
        if (!elapsed) {
            warn.accept(SacctWarning.SACCT_NO_ELAPSED.of(
                    (columns.contains(SacctColumn.SUSPENDED) ? "." : ", and time spent suspended is counted.")));
        }
        if (!columns.contains(SacctColumn.STATE)) {
            warn.accept(SacctWarning.SACCT_NO_STATE.of());
        }
        if (!columns.contains(SacctColumn.START) && !columns.contains(SacctColumn.END)) {
            warn.accept(SacctWarning.SACCT_NO_START.of());
        }
    }
}
