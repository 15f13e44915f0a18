package dev.headroom.ingest;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Numbers;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.distributed.SparkScope;
import dev.headroom.ingest.files.FrameSource;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.InputFinder;
import dev.headroom.ingest.files.InputSettings;
import dev.headroom.ingest.files.ParquetInput;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.files.Source;
import dev.headroom.ingest.files.Staging;
import dev.headroom.ingest.format.FormatWarning;
import dev.headroom.ingest.format.dcgm.DcgmSource;
import dev.headroom.ingest.format.dcgm.TelemetryFrame;
import dev.headroom.ingest.format.jobtable.JobTableSource;
import dev.headroom.ingest.format.own.OwnFrames;
import dev.headroom.ingest.text.TextSettings;
import dev.headroom.model.FileRole;
import dev.headroom.model.InputCounts;
import dev.headroom.model.Provenance;
import dev.headroom.result.InputPath;
import dev.headroom.store.FrameOrigin;
import dev.headroom.store.OfferedFile;
import dev.headroom.store.RawTables;
import dev.headroom.store.StoredInputs;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Gives each input file to the source that knows it. */
public final class InputReader {
    private static final int NAMES_SHOWN = 3;

    private final SparkScope scope;
    private final Settings settings;
    private final ParseRunner runner;
    private final InputFinder finder;
    private final Set<Path> assigned = new HashSet<>();
    private final Map<Source, List<InputFile>> filesBySource = new LinkedHashMap<>();
    private final @Nullable StoredInputs stored;
    private boolean syntheticFrame;

    private InputReader(SparkScope scope, Settings settings, @Nullable StoredInputs stored) {
        this.scope = scope;
        this.stored = stored;
        check(settings);
        this.settings = settings;
        runner = new ParseRunner(scope, settings);
        runner.appendsTo(stored == null ? null : stored.earlier());
        Staging staging = new Staging(scope.storage(), settings);
        scope.onClose(staging::close);
        finder = new InputFinder(
                scope.storage(), staging, columns -> frameSource(columns).isPresent());
    }

    /** The format that reads a DataFrame with these columns, if the settings leave the choice to the columns. */
    private Optional<FrameSource> frameSource(List<String> columns) {
        String named = runner.input().source();
        return Sources.ALL.stream()
                .filter(source -> named == null || source.name().equalsIgnoreCase(named))
                .filter(source -> runner.input().path() == null
                        && TextSettings.of(settings).columns().isEmpty())
                .flatMap(source -> source instanceof FrameSource frames ? Stream.of(frames) : Stream.empty())
                .filter(source -> source.recognises(columns, settings))
                .findFirst();
    }

    /** Refuses any bad value among the settings for reading, and opens no file. */
    public static void check(Settings settings) {
        Optional.ofNullable(InputSettings.of(settings).source()).ifPresent(Sources::named);
        TextSettings.of(settings);
        Sources.ALL.forEach(source -> source.check(settings));
    }

    /** Reads files, folders, globs and archives, and the telemetry that the settings name. */
    public static RawTables read(SparkScope scope, Settings settings, List<String> inputs) {
        return read(scope, settings, inputs, null);
    }

    /** Reads for a store, and passes over the files that it holds already. */
    public static RawTables read(
            SparkScope scope, Settings settings, List<String> inputs, @Nullable StoredInputs stored) {
        return new InputReader(scope, settings, stored).read(inputs);
    }

    /** Reads a DataFrame of jobs or of telemetry, another of telemetry if there is one, and the telemetry that the settings name. */
    public static RawTables read(
            SparkScope scope,
            Settings settings,
            Dataset<Row> first,
            @Nullable Dataset<Row> telemetry,
            @Nullable StoredInputs stored) {
        InputReader reader = new InputReader(scope, settings, stored);
        String named = reader.runner.input().source();
        JobTableSource jobs = new JobTableSource();
        if (named != null && !List.of(jobs.name(), new DcgmSource().name()).contains(named)) {
            throw settings.invalid("input.source", "job-table or dcgm, as which a DataFrame is read");
        }
        if (!OwnFrames.read("the DataFrame", first, reader.runner)) {
            if (named == null ? TelemetryFrame.recognises(first, settings) : !named.equals(jobs.name())) {
                TelemetryFrame.read("the DataFrame", first, reader.runner);
            } else {
                reader.runner.holds(jobs);
                jobs.read(scope, "the DataFrame", first, reader.runner);
            }
        }
        if (telemetry != null && !OwnFrames.read("the DataFrame of telemetry", telemetry, reader.runner)) {
            TelemetryFrame.read("the DataFrame of telemetry", telemetry, reader.runner);
        }
        Stream.of(first, telemetry)
                .filter(Objects::nonNull)
                .flatMap(frame -> Stream.of(frame.schema().fields()))
                .forEach(column -> FrameOrigin.of(column).ifPresent(reader::inherit));
        reader.assignTelemetry();
        return reader.extract();
    }

    private void inherit(FrameOrigin origin) {
        syntheticFrame |= origin.synthetic();
        if (origin.relativeTimes()) {
            runner.hasRelativeTimes();
        }
        if (origin.zone() != null) {
            runner.keepsDaysIn(ZoneId.of(origin.zone()));
        }
    }

    /** Hands an input's files, unpacked, to a reader that wants other records from them than a source makes. */
    public static <T> T scan(
            SparkScope scope, Settings settings, String input, BiFunction<List<InputFile>, ParseRunner, T> reader) {
        InputReader extractor = new InputReader(scope, settings, null);
        return reader.apply(extractor.finder.find(input, name -> true).files(), extractor.runner);
    }

    private RawTables read(List<String> inputs) {
        Source named =
                Optional.ofNullable(runner.input().source()).map(Sources::named).orElse(null);
        InputPath path = runner.input().path();
        inputs.forEach(input -> assign(input, named, path));
        assignTelemetry();
        if (named == null
                && path != null
                && filesBySource.keySet().stream()
                        .noneMatch(source -> source.inputPaths().contains(path))) {
            throw new InputException(Message.of(
                    "{} holds {} data, which is not the input path {}; leave out {input.path}",
                    String.join(", ", inputs),
                    String.join(" and ", sourceNames()),
                    path.label()));
        }
        return extract();
    }

    private void assignTelemetry() {
        runner.input().telemetry().forEach(input -> assign(input, null, null));
    }

    private RawTables extract() {
        filesBySource.keySet().forEach(runner::holds);
        Map<OfferedFile, List<InputCounts>> known = stored == null
                ? Map.of()
                : stored.recognise(
                        filesBySource.values().stream()
                                .flatMap(List::stream)
                                .map(InputFile::offered)
                                .toList(),
                        settings);
        filesBySource.forEach((source, all) -> {
            if (source instanceof FrameSource frames) {
                ParquetInput.read(
                        scope,
                        all.stream()
                                .filter(file -> file.parquet() != null && !known.containsKey(file.offered()))
                                .toList(),
                        (name, frame) -> frames.read(scope, name, frame, runner));
            }
            List<InputFile> files =
                    all.stream().filter(file -> file.parquet() == null).toList();
            List<InputFile> held = files.stream()
                    .filter(file -> known.containsKey(file.offered()))
                    .toList();
            if (held.size() < files.size()) {
                if (source.readsFilesSeparately()) {
                    held.forEach(file -> runner.passOver(file, requireNonNull(known.get(file.offered()))));
                }
                source.read(files, runner);
            }
        });
        RawTables extract = runner.finish(syntheticFrame || finder.foundSyntheticMarker(), finder.originals());
        refuseMostlyUnreadable(new Provenance(extract.ingestions(), List.of()));
        return extract;
    }

    private List<String> sourceNames() {
        return filesBySource.keySet().stream().map(Source::name).toList();
    }

    private void assign(String input, @Nullable Source named, @Nullable InputPath path) {
        InputFinder.Found found = finder.find(input, name -> named == null || named.mayRead(name));
        List<Source> candidates = named != null
                ? List.of(named)
                : Sources.ALL.stream()
                        .sorted(Comparator.comparing(
                                source -> path == null || !source.inputPaths().contains(path)))
                        .toList();
        List<String> ignored = new ArrayList<>();
        for (InputFile file : found.files()) {
            ParquetInput parquet = file.parquet();
            Source source = parquet != null
                    ? frameSource(parquet.names()).orElseThrow()
                    : candidates.stream()
                            .filter(candidate -> candidate.recognises(file, settings))
                            .findFirst()
                            .orElse(file.named() ? named : null);
            if (source == null && !assigned.contains(file.path())) {
                ignored.add(file.name());
            } else if (source != null && assigned.add(file.path())) {
                filesBySource.computeIfAbsent(source, key -> new ArrayList<>()).add(file);
            }
        }
        if (ignored.size() == found.files().size()) {
            throw nothingToRead(input, found, named);
        }
        ignored.forEach(name -> runner.warn(FormatWarning.UNKNOWN_FORMAT.of().example(Message.file(name))));
        found.unusable()
                .forEach(fault -> runner.warn(FormatWarning.UNUSABLE_FILES.of().example(Message.worded(fault))));
    }

    private static InputException nothingToRead(String input, InputFinder.Found found, @Nullable Source named) {
        if (found.files().isEmpty() && !found.unusable().isEmpty()) {
            return new InputException(listed(found.unusable()));
        }
        String unusable = found.unusable().isEmpty() ? "" : " (" + listed(found.unusable()) + ")";
        if (named != null) {
            return new InputException("found no " + named.name() + " data in " + input + unusable + "; " + named.name()
                    + " is read from " + named.expects());
        }
        if (found.files().isEmpty()) {
            return new InputException(input + " holds no files");
        }
        InputFile first = found.files().get(0);
        return new InputException(Message.of(
                "cannot tell the format of {}, which begins {}{}. A job table needs the columns"
                        + " job_id, requested_gpus, used_gpus, duration_minutes and state; sacct output without a header needs"
                        + " {input.columns}; {input.source} names a format ({})",
                first.name(),
                Message.quoted(first.firstLine()),
                unusable,
                Sources.names()));
    }

    private static String listed(List<String> items) {
        return items.stream().limit(NAMES_SHOWN).collect(Collectors.joining("; "))
                + (items.size() > NAMES_SHOWN ? "; ..." : "");
    }

    private void refuseMostlyUnreadable(Provenance provenance) {
        long rejected = provenance.rowsRejected();
        long rows = rejected + provenance.total(FileRole.JOBS, InputCounts::rowsRead);
        double allowed = runner.input().maxRejectedShare();
        if (rejected > 0 && Numbers.below(allowed, (double) rejected / rows)) {
            throw new InputException(Text.number((double) rejected) + " of " + Text.count(rows, "job row")
                    + " cannot be read, more than the " + Text.percent(allowed)
                    + " allowed (setting input.max-rejected-share):" + provenance.firstRejects(FileRole.JOBS));
        }
    }
}
