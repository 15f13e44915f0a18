package dev.headroom.ingest.format.pai;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.distributed.Records;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.files.Source;
import dev.headroom.ingest.format.FormatWarning;
import dev.headroom.ingest.text.DelimitedTable;
import dev.headroom.model.Capacity;
import dev.headroom.model.FileRole;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The job, task and sensor tables, joined by job, and the machine list for the capacity. */
public final class PaiSource implements Source {
    private record Machine(String name, double gpus) {}

    @Override
    public String name() {
        return "alibaba-pai";
    }

    @Override
    public String expects() {
        return "a folder with pai_job_table, pai_task_table and pai_sensor_table, each as .csv or .tar.gz";
    }

    @Override
    public boolean mayRead(String fileName) {
        return !PaiTable.isUnused(fileName);
    }

    @Override
    public boolean recognises(InputFile file, Settings settings) {
        return PaiTable.isUnused(file.fileName()) || PaiTable.of(file, settings).isPresent();
    }

    @Override
    public void read(List<InputFile> given, ParseRunner runner) {
        Map<PaiTable, List<InputFile>> files = InputFile.distinct(given).stream()
                .filter(file -> mayRead(file.fileName()))
                .collect(Collectors.groupingBy(file -> PaiTable.of(file, runner.settings())
                        .orElseThrow(() -> new InputException("cannot tell which table " + file.name() + " is; "
                                + name() + " is read from " + expects()))));
        if (!files.containsKey(PaiTable.TASK)) {
            throw lacking(PaiTable.TASK.stem(), given);
        }
        String cluster = runner.cluster(name());
        Records<PaiRow> rows = parse(runner, files, PaiTable.JOB, PaiRow.class, PaiRow::readJob)
                .union(parse(runner, files, PaiTable.TASK, PaiRow.class, PaiRow::readTask))
                .union(parse(runner, files, PaiTable.SENSOR, PaiRow.class, PaiRow::readWorker));
        runner.addJoined(rows, PaiRow::jobName, new PaiJoiner(cluster, files.containsKey(PaiTable.JOB)));
        runner.hasRelativeTimes();
        if (files.containsKey(PaiTable.MACHINE)) {
            double gpus = parse(
                            runner,
                            files,
                            PaiTable.MACHINE,
                            Machine.class,
                            (row, out) -> out.row(new Machine(row.text("machine"), row.amount("cap_gpu"))))
                    .collect()
                    .stream()
                    .distinct()
                    .mapToDouble(Machine::gpus)
                    .sum();
            runner.addCapacity(gpus > 0 ? List.of(new Capacity(cluster, Capacity.Unit.GPUS, null, gpus)) : List.of());
        }
        if (!files.containsKey(PaiTable.JOB)) {
            runner.warn(FormatWarning.PAI_NO_JOB_TABLE.of());
        }
        if (!files.containsKey(PaiTable.SENSOR)) {
            runner.warn(FormatWarning.NO_MEASUREMENTS.of("pai_sensor_table", "the tasks"));
        }
        if (runner.input().published()) {
            runner.warn(FormatWarning.PAI_RECIPE.of());
        }
    }

    private static <T extends Record> Records<T> parse(
            ParseRunner runner,
            Map<PaiTable, List<InputFile>> files,
            PaiTable table,
            Class<T> type,
            DelimitedTable.RowReader<T> reader) {
        FileRole role = switch (table) {
            case JOB, TASK -> FileRole.JOBS;
            case SENSOR -> FileRole.TELEMETRY;
            case MACHINE -> FileRole.CAPACITY;
        };
        return runner.parse(
                files.getOrDefault(table, List.of()),
                role,
                type,
                file -> table.layout(file, runner.settings()).parser(reader));
    }
}
