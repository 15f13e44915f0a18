package dev.headroom.ingest.format.mit;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Settings;
import dev.headroom.distributed.Records;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.InputSettings;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.files.Source;
import dev.headroom.ingest.format.FormatWarning;
import dev.headroom.ingest.text.DelimitedTable;
import dev.headroom.model.FileRole;
import java.util.List;
import java.util.Set;

/** The HPCA 2022 release, and the scheduler's log of the larger one. */
public final class MitSource implements Source {
    public static final String NAME = "mit-supercloud";

    /** One GPU of one job, by the telemetry's own clock. */
    public record GpuTime(String jobId, double utilization, double seconds) {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String expects() {
        return "a folder with scheduler_data.csv (or slurm-log.csv) and dcgm.csv";
    }

    /** Slurm's own database has the same columns, so a job table counts only by the dataset's names or additions. */
    @Override
    public boolean recognises(InputFile file, Settings settings) {
        boolean asked = name().equalsIgnoreCase(InputSettings.of(settings).source());
        boolean ownName = Set.of("scheduler_data.csv", "slurm-log.csv").contains(file.fileName());
        return (asked && ownName)
                || isDcgm(file, settings)
                || DelimitedTable.find(
                                file, settings, MitTables.SCHEDULER_COLUMNS, MitTables.SCHEDULER_COLUMNS.size() - 1)
                        .filter(table -> table.header().has("id_job")
                                && (asked || ownName || table.header().has("job_type")))
                        .isPresent();
    }

    private static boolean isDcgm(InputFile file, Settings settings) {
        List<String> marks = List.of("id_job", MitTables.UTILIZATION, MitTables.SECONDS, "powerusage_watts_avg");
        return DelimitedTable.find(file, settings, marks, 2).isPresent();
    }

    private static List<InputFile> dcgmAmong(List<InputFile> files, Settings settings) {
        return InputFile.distinct(files).stream()
                .filter(file -> isDcgm(file, settings))
                .toList();
    }

    @Override
    public void read(List<InputFile> given, ParseRunner runner) {
        Settings settings = runner.settings();
        List<InputFile> dcgm = dcgmAmong(given, settings);
        List<InputFile> logs = InputFile.distinct(given).stream()
                .filter(file -> !dcgm.contains(file))
                .toList();
        boolean published = runner.input().published();
        if (logs.isEmpty() || (published && dcgm.isEmpty())) {
            throw lacking(logs.isEmpty() ? "scheduler_data.csv" : "dcgm.csv", given);
        }
        Records<MitRow> attempts = runner.parse(logs, FileRole.JOBS, MitRow.class, file -> {
            DelimitedTable table = DelimitedTable.require(file, settings, MitTables.SCHEDULER_COLUMNS);
            // The larger release, which lacks this column, has Unix times.
            if (table.header().has("gres_alloc")) {
                runner.hasRelativeTimes();
            }
            return MitTables.scheduler(table);
        });

        runner.addJoined(
                attempts.union(telemetry(dcgm, runner)),
                MitRow::jobId,
                new MitJoiner(runner.cluster(name()), published, runner.input().idleUtilization()));
        runner.warn(FormatWarning.MIT_TERMS.of());
        if (dcgm.isEmpty()) {
            runner.warn(FormatWarning.NO_MEASUREMENTS.of("dcgm.csv", "the scheduler's table"));
        }
    }

    /** The telemetry among these files, read by the same rules and joined to no job. */
    public static Records<GpuTime> gpuTimes(List<InputFile> files, ParseRunner runner) {
        return telemetry(dcgmAmong(files, runner.settings()), runner).flatMap(GpuTime.class, row -> {
            MitRow.Gpu gpu = requireNonNull(row.gpu());
            return gpu.seconds() == null
                    ? List.of()
                    : List.of(new GpuTime(row.jobId(), gpu.utilization(), gpu.seconds()));
        });
    }

    private static Records<MitRow> telemetry(List<InputFile> dcgm, ParseRunner runner) {
        return runner.parse(
                dcgm,
                FileRole.TELEMETRY,
                MitRow.class,
                file -> MitTables.dcgm(DelimitedTable.require(file, runner.settings(), MitTables.DCGM_COLUMNS)));
    }
}
