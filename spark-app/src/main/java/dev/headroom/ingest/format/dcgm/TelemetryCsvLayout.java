package dev.headroom.ingest.format.dcgm;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.format.dcgm.TelemetryCsvParser.FieldColumn;
import dev.headroom.ingest.text.CellSplitter;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.DelimitedTable;
import dev.headroom.ingest.text.TableHeader;
import dev.headroom.ingest.text.TextSettings;
import dev.headroom.ingest.text.TimeReader;
import dev.headroom.model.Metric;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out from a table's head which columns hold the time, the labels and the values. */
record TelemetryCsvLayout(InputFile file, Settings settings, TelemetrySettings telemetry) {
    private static final List<String> TIME_COLUMNS = List.of("timestamp", "time", "ts", "datetime", "epoch");
    private static final List<String> METRIC_COLUMNS = List.of("_name", "metric", "metricname", "field", "name");
    private static final Pattern SMI_TIME = Pattern.compile("\\d{4}/\\d\\d/\\d\\d \\d\\d:\\d\\d:\\d\\d\\.\\d{3}");
    private static final Pattern SMI_DISPLAY =
            Pattern.compile("(?m)^(\\| NVIDIA-SMI \\d|=+NVSMI LOG=|# ?gpu +(pwr|pid|sm) )");
    private static final Pattern UNIT = Pattern.compile("\\h*+[\\[(](%|MiB|W)[\\])]$", Pattern.CASE_INSENSITIVE);
    private static final String TOOL = "((nvidia[-_]?)?smi|(dcgmi?[-_]?)?dmon|dcgmi)";
    private static final Pattern AROUND_HOST =
            Pattern.compile("(?i)^" + TOOL + "[-_.]+|[-_.]+" + TOOL + "(?![a-z0-9]).*|[-_.]+20\\d\\d-?\\d\\d.*");
    private static final Pattern NO_HOST = Pattern.compile("(?i)" + TOOL + "|nvidia|gpus?|log|20\\d\\d-?\\d\\d.*|");

    /** nvidia-smi stamps each GPU of one round a few milliseconds after the last. */
    private static final int ROUND_MILLIS = 500;

    boolean recognised() {
        return table().isPresent()
                || GrafanaParser.table(file, settings, telemetry.exporters()).isPresent()
                || lacksHeader()
                || SMI_DISPLAY.matcher(file.head()).find();
    }

    private boolean lacksHeader() {
        String line = file.firstLine();
        return SMI_TIME.matcher(line).find() && line.contains(", ") && !line.contains("|");
    }

    private Optional<DelimitedTable> table() {
        boolean namesMetrics = telemetry.exporters().signs().test(file.head())
                || file.head().toLowerCase(Locale.ROOT).contains("gpu_util");
        return DelimitedTable.find(file, settings, header -> score(header, namesMetrics, telemetry), 1)
                .or(() -> Stream.of(
                                telemetry.columns(), TextSettings.of(settings).columns())
                        .filter(names -> score(new TableHeader(names), true, telemetry) > 0)
                        .map(names -> DelimitedTable.headerless(file, settings, names))
                        .filter(this::fits)
                        .findFirst());
    }

    /** Column names given for telemetry must not make telemetry of the job records beside it. */
    private boolean fits(DelimitedTable table) {
        int time = first(plain(table.header()), TIME_COLUMNS);
        return lacksHeader() || (time >= 0 && !headTimes(table, time).isEmpty());
    }

    private static List<String> plain(TableHeader header) {
        return header.names().stream()
                // With braces it is a legend of Grafana's.
                .map(name -> name.contains("{")
                        ? ""
                        : SeriesLabels.plain(UNIT.matcher(name).replaceFirst("")))
                .toList();
    }

    /** Zero for a line that is no header of telemetry. */
    static int score(TableHeader header, boolean namesMetrics, TelemetrySettings telemetry) {
        // Most lines that are offered are data, and wide.
        if (header.names().stream().anyMatch(name -> !Double.isNaN(Cells.number(name)))) {
            return 0;
        }
        List<String> names = plain(header);
        boolean timed = first(names, TIME_COLUMNS) >= 0;
        boolean longForm = timed && names.contains("value") && (namesMetrics || namesGpu(names, telemetry));
        // A job table may have a column such as gpu_power_usage too.
        boolean wide = fieldColumns(names, telemetry).stream()
                .flatMap(List::stream)
                .anyMatch(column -> timed || !column.field().exporter().anyPrefix());
        return (longForm || wide) && !names.contains("requestedgpus") && names.size() > 1 ? 1 + (timed ? 1 : 0) : 0;
    }

    private static int first(List<String> names, List<String> wanted) {
        return wanted.stream()
                .mapToInt(names::indexOf)
                .filter(index -> index >= 0)
                .findFirst()
                .orElse(-1);
    }

    private static boolean namesGpu(List<String> names, TelemetrySettings telemetry) {
        return first(names, telemetry.exporters().labelNames(LabelKind.INDEX, LabelKind.UUID, LabelKind.DEVICE)) >= 0;
    }

    private static List<List<FieldColumn>> fieldColumns(List<String> names, TelemetrySettings telemetry) {
        Map<Metric, List<FieldColumn>> byMetric = new EnumMap<>(Metric.class);
        telemetry
                .exporters()
                .inColumns(names)
                .forEach((index, field) -> byMetric.computeIfAbsent(field.metric(), unused -> new ArrayList<>())
                        .add(new FieldColumn(field, index)));
        return List.copyOf(byMetric.values());
    }

    SplitParser<Sighting> parser(SeriesIdentifier naming) {
        return table().map(table -> parser(table, naming))
                .or(() -> GrafanaParser.table(file, settings, telemetry.exporters())
                        .map(table -> GrafanaParser.of(table, file, settings, naming)))
                .orElseThrow(this::unreadable);
    }

    private SplitParser<Sighting> parser(DelimitedTable table, SeriesIdentifier naming) {
        TelemetryCsvParser.Columns columns = columns(table.header(), telemetry);
        if (columns.time() < 0) {
            throw new InputException(file.name() + " has no timestamp column, so its samples have no time and no"
                    + " duration. " + TelemetryCommands.OVER_TIME);
        }
        boolean wide = !columns.fields().isEmpty();
        if (!columns.namesGpu()) {
            refuseSeveralGpus(wide ? headTimes(table, columns.time()) : List.of());
        }
        SeriesIdentifier onHost = wide ? naming.withHost(hostIn(file)) : naming;
        return TimeReader.parser(file, settings, times -> new TelemetryCsvParser(table, onHost, times, columns));
    }

    static TelemetryCsvParser.Columns columns(TableHeader header, TelemetrySettings telemetry) {
        List<String> labels = telemetry.exporters().labelNames(LabelKind.values());
        List<String> names = plain(header);
        List<List<FieldColumn>> fields = fieldColumns(names, telemetry);
        int metric = fields.isEmpty() ? first(names, METRIC_COLUMNS) : -1;
        return new TelemetryCsvParser.Columns(
                first(names, TIME_COLUMNS),
                IntStream.range(0, names.size())
                        .filter(i -> i != metric && labels.contains(names.get(i)))
                        .boxed()
                        .toList(),
                fields,
                metric,
                names.indexOf("value"),
                names.indexOf("migmodecurrent"),
                namesGpu(names, telemetry));
    }

    private InputException unreadable() {
        if (lacksHeader()) {
            return new InputException(Message.of(
                    "{} is an nvidia-smi log without a header. Give what it was queried for, such"
                            + " as {input.columns} timestamp,index,utilization.gpu",
                    file.name()));
        }
        if (SMI_DISPLAY.matcher(file.head()).find()) {
            return new InputException(file.name() + " is a display of nvidia-smi, not a CSV log with times."
                    + " Log each node with:" + TelemetryCommands.SMI_LOG);
        }
        return new InputException(file.name() + " is not GPU telemetry; it begins " + Text.quote(file.firstLine())
                + ". " + TelemetryCommands.OVER_TIME);
    }

    private List<Long> headTimes(DelimitedTable table, int column) {
        CellSplitter cells = new CellSplitter(table.delimiter(), true);
        return file.firstLines(100).stream()
                .filter(line -> cells.split(line).width() == table.header().width())
                .flatMap(line -> TimeReader.roughly(cells.split(line).cell(column)).stream())
                .map(Instant::toEpochMilli)
                .toList();
    }

    private void refuseSeveralGpus(List<Long> times) {
        if (times.isEmpty()
                || IntStream.range(1, times.size())
                        .anyMatch(i -> Math.abs(times.get(i) - times.get(i - 1)) < ROUND_MILLIS)) {
            throw new InputException(file.name() + " has no column that tells its GPUs apart (gpu, index or uuid)."
                    + " With nvidia-smi, log each node with:" + TelemetryCommands.SMI_LOG);
        }
    }

    /** From names such as g01.csv, nvidia-smi_g01_2026-03-02.log or g01/nvidia-smi.csv. */
    static String hostIn(InputFile file) {
        String stem = file.fileName().replaceFirst("(?i)\\.(csv|log|txt|tsv)$", "");
        String name =
                NO_HOST.matcher(stem).matches() ? "" : AROUND_HOST.matcher(stem).replaceAll("");
        return NO_HOST.matcher(name).matches() ? file.folderName() : name;
    }
}
