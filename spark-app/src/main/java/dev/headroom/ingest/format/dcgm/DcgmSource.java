package dev.headroom.ingest.format.dcgm;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.core.Warning;
import dev.headroom.distributed.SparkScope;
import dev.headroom.ingest.files.FrameSource;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.text.TimeReader;
import dev.headroom.model.FileRole;
import dev.headroom.model.InputCounts;
import dev.headroom.result.InputPath;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** GPU time series: Prometheus's JSON, exposition text, CSV, and logs of nvidia-smi and dcgmi. */
public final class DcgmSource implements FrameSource {
    @Override
    public String name() {
        return "dcgm";
    }

    @Override
    public String expects() {
        return "Prometheus range queries (JSON), VictoriaMetrics' export, exposition text with timestamps, CSV, or logs of nvidia-smi or dcgmi dmon";
    }

    @Override
    public Set<InputPath> inputPaths() {
        return Set.of(InputPath.DCGM, InputPath.K8S_METRICS);
    }

    @Override
    public void check(Settings settings) {
        TelemetrySettings.of(settings);
    }

    @Override
    public boolean recognises(InputFile file, Settings settings) {
        TelemetrySettings telemetry = TelemetrySettings.of(settings);
        return RangeParser.recognises(file.head())
                || ExpositionParser.recognises(file.head(), telemetry.exporters())
                || DmonParser.recognises(file.head())
                || new TelemetryCsvLayout(file, settings, telemetry).recognised();
    }

    @Override
    public boolean readsFilesSeparately() {
        return true;
    }

    @Override
    public void read(List<InputFile> files, ParseRunner runner) {
        requireValues(readAs(null, files, runner), runner);
    }

    @Override
    public boolean recognises(List<String> columns, Settings settings) {
        return TelemetryFrame.namesEverySeries(columns, TelemetrySettings.of(settings));
    }

    @Override
    public void read(SparkScope scope, String name, Dataset<Row> frame, ParseRunner runner) {
        TelemetryFrame.read(name, frame, runner);
    }

    static void requireValues(List<InputCounts> counts, ParseRunner runner) {
        if (counts.stream().noneMatch(DcgmSource::hasValues)) {
            InputCounts first = counts.get(0);
            Message fault = whyEmpty(first).example(Message.file(first.file())).asMessage();
            throw new InputException(
                    first.rowsRejected() > 0 && !first.rowsSkipped().containsKey(SeriesFeeds.NO_TIME)
                            ? Message.of(
                                    "{} holds no readable GPU sample:\n  {}",
                                    Message.file(first.file()),
                                    Message.worded(first.firstRejects().get(0)))
                            : fault);
        }
        counts.stream()
                .filter(file -> !hasValues(file) || file.rowsSkipped().containsKey(SeriesFeeds.NO_TIME))
                .forEach(file ->
                        runner.warnings().ofFile(file.file(), whyEmpty(file).example(Message.file(file.file()))));
    }

    /** Reads under the given input path, or that which the labels tell. A file without samples is no fault here. */
    public static List<InputCounts> readAs(@Nullable InputPath inputPath, List<InputFile> files, ParseRunner runner) {
        int earlier = runner.counts().size();
        Sightings.parse(
                runner,
                inputPath,
                units -> runner.parse(
                        files,
                        FileRole.TELEMETRY,
                        Sighting.class,
                        file -> parser(file, runner.settings(), inputPath, units)));
        List<InputCounts> counts = runner.counts();
        return counts.subList(earlier, counts.size());
    }

    static SplitParser<Sighting> parser(
            InputFile file, Settings settings, @Nullable InputPath inputPath, UnitCheck units) {
        TelemetrySettings telemetry = TelemetrySettings.of(settings);
        SeriesIdentifier naming = SeriesIdentifier.of(telemetry, file, inputPath, units);
        if (RangeParser.recognises(file.head())) {
            return RangeParser.of(naming);
        }
        if (ExpositionParser.recognises(file.head(), telemetry.exporters())) {
            return new ExpositionParser(naming);
        }
        if (DmonParser.recognises(file.head())) {
            SeriesIdentifier onHost = naming.withHost(TelemetryCsvLayout.hostIn(file));
            return TimeReader.parser(file, settings, times -> SplitParser.whole(new DmonParser(onHost, times)));
        }
        return new TelemetryCsvLayout(file, settings, telemetry).parser(naming);
    }

    private static boolean hasValues(InputCounts file) {
        return file.samples() + file.samplesDropped() > 0;
    }

    /** The caller adds the file as the example. */
    private static Warning whyEmpty(InputCounts file) {
        long untimed = file.rowsSkipped().getOrDefault(SeriesFeeds.NO_TIME, 0L);
        if (untimed > 0) {
            return TelemetryWarning.SAMPLES_WITHOUT_TIME
                    .of(TelemetryCommands.OVER_TIME)
                    .times(untimed);
        }
        if (file.rowsRejected() > 0) {
            return TelemetryWarning.NO_READABLE_SAMPLES.of();
        }
        if (!file.rowsSkipped().containsKey(SeriesFeeds.OTHER_METRIC)) {
            return TelemetryWarning.NO_SAMPLES.of(TelemetryCommands.RANGE_QUERY);
        }
        List<Message> metrics = requireNonNullElse(file.seriesPassedOver(), Map.<String, Long>of()).keySet().stream()
                .limit(3)
                .map(Message::quoted)
                .toList();
        return TelemetryWarning.OTHER_METRICS_ONLY.of(
                metrics.isEmpty() ? "" : Message.of(", such as {}", Message.join(", ", metrics)),
                TelemetryCommands.RANGE_QUERY);
    }
}
