package dev.headroom.ingest.format.dcgm;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.format.FrameCells;
import dev.headroom.ingest.text.DelimitedTable;
import dev.headroom.ingest.text.TableHeader;
import dev.headroom.ingest.text.TextSettings;
import dev.headroom.ingest.text.TimeReader;
import dev.headroom.model.FileRole;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Telemetry in a DataFrame, read by the rules of a CSV file. */
public final class TelemetryFrame {
    private TelemetryFrame() {}

    public static boolean recognises(Dataset<Row> frame, Settings settings) {
        return TelemetryCsvLayout.score(new TableHeader(List.of(frame.columns())), true, TelemetrySettings.of(settings))
                > 1;
    }

    /** Tells whether a table needs nothing but its own columns. Otherwise its file's name may tell the host. */
    static boolean namesEverySeries(List<String> names, TelemetrySettings telemetry) {
        TableHeader header = new TableHeader(names);
        List<String> hostLabels = telemetry.exporters().labelNames(LabelKind.HOST);
        return TelemetryCsvLayout.score(header, true, telemetry) > 1
                && TelemetryCsvLayout.columns(header, telemetry).namesGpu()
                && names.stream().map(SeriesLabels::plain).anyMatch(hostLabels::contains);
    }

    public static void read(String name, Dataset<Row> frame, ParseRunner runner) {
        Settings settings = runner.settings();
        TelemetrySettings telemetry = TelemetrySettings.of(settings);
        FrameCells cells = FrameCells.of(frame, 0, runner::warn);
        TableHeader header = new TableHeader(cells.names());
        TelemetryCsvParser.Columns columns = TelemetryCsvLayout.columns(header, telemetry);
        if (columns.time() < 0 || !columns.namesGpu() || (columns.fields().isEmpty() && columns.value() < 0)) {
            throw new InputException(
                    name + " is not GPU telemetry, which needs the columns timestamp, gpu (or index or uuid),"
                            + " and either metric and value or one for each field, such as DCGM_FI_DEV_GPU_UTIL; it has "
                            + Text.printable(Text.shorten(String.join(", ", cells.names()), 300)));
        }
        TimeReader times = new TimeReader(
                settings.zone().orElse(ZoneOffset.UTC),
                TextSettings.of(settings).dateOrder());
        runner.holds(new DcgmSource());
        Sightings.parse(runner, null, units -> {
            TelemetryCsvParser parser = new TelemetryCsvParser(
                    new DelimitedTable(",", header, 0, false, false),
                    new SeriesIdentifier(telemetry, null, telemetry.host(), telemetry.metric(), units),
                    times,
                    columns);
            return runner.parseRows(name, frame.toJavaRDD(), FileRole.TELEMETRY, Sighting.class, out -> {
                TelemetryCsvParser.Reading reading = parser.new Reading(name, out);
                return FrameCells.rejecting(out, row -> reading.add(column -> cells.cell(row, column, false)));
            });
        });
        DcgmSource.requireValues(List.of(runner.counts().get(runner.counts().size() - 1)), runner);
    }
}
