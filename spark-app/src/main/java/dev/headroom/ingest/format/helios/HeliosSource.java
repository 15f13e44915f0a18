package dev.headroom.ingest.format.helios;

import dev.headroom.core.Settings;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.InputSettings;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.files.Source;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.format.FormatWarning;
import dev.headroom.ingest.format.RunTime;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.DelimitedTable;
import dev.headroom.ingest.text.TimeReader;
import dev.headroom.model.Attempt;
import dev.headroom.model.Capacity;
import dev.headroom.model.FileRole;
import dev.headroom.model.JobState;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One folder a cluster, with its job log and its GPUs by day. The trace has no utilization. */
public final class HeliosSource implements Source {
    private static final String JOB_LOG = "cluster_log";
    private static final String GPU_NUMBERS = "cluster_gpu_number";
    private static final List<String> JOB_COLUMNS = List.of("job_id", "gpu_num", "submit_time", "duration");
    private static final List<String> MARKS = List.of("job_id", "vc", "gpu_num", "state", "submit_time", "duration");
    private static final List<String> CAPACITY_COLUMNS = List.of("date", "total");
    static final ZoneId CHINA = ZoneId.of("Asia/Shanghai");

    @Override
    public String name() {
        return "helios";
    }

    @Override
    public String expects() {
        return "data.zip, or folders with " + JOB_LOG + ".csv and " + GPU_NUMBERS + ".csv";
    }

    @Override
    public boolean recognises(InputFile file, Settings settings) {
        return isCapacity(file)
                || DelimitedTable.find(file, settings, MARKS, MARKS.size() - 2)
                        .filter(table ->
                                (table.header().has("gpu_num") || table.header().has("vc"))
                                        && !table.header().has("used_gpus"))
                        .isPresent()
                || (file.fileName().startsWith(JOB_LOG)
                        && InputSettings.of(settings).source() != null);
    }

    private static boolean isCapacity(InputFile file) {
        return file.fileName().startsWith(GPU_NUMBERS);
    }

    @Override
    public void read(List<InputFile> files, ParseRunner runner) {
        List<InputFile> logs = files.stream().filter(file -> !isCapacity(file)).toList();
        if (logs.isEmpty()) {
            throw lacking(JOB_LOG + ".csv", files);
        }
        Settings settings = runner.settings();

        // Job ids repeat from one cluster to the next, so a name that the user gave cannot stand for several.
        boolean several = files.stream().map(InputFile::folderName).distinct().count() > 1;
        Function<InputFile, String> clusterOf = file -> {
            String folder = file.folderName().isEmpty() ? name() : file.folderName();
            return several ? folder : runner.cluster(folder);
        };
        runner.keepsDaysIn(CHINA);
        runner.add(runner.parse(
                logs, FileRole.JOBS, Attempt.class, file -> jobs(file, settings, clusterOf.apply(file), CHINA)));
        runner.addCapacity(runner.parse(
                        files.stream().filter(HeliosSource::isCapacity).toList(),
                        FileRole.CAPACITY,
                        Capacity.class,
                        file -> capacity(file, settings, clusterOf.apply(file), CHINA))
                .collect());
    }

    static SplitParser<Attempt> jobs(InputFile file, Settings settings, String cluster, ZoneId zone) {
        DelimitedTable table = DelimitedTable.require(file, settings, JOB_COLUMNS);
        // Acme's duration includes the wait in one of its clusters, so its start and end decide.
        boolean acme = table.header().has("gpu_time") && table.header().has("start_time");
        return TimeReader.parser(
                file,
                settings,
                zone,
                times -> table.parser((row, out) -> {
                    Instant submitted = row.time("submit_time", times);
                    Instant start = row.optionalTime("start_time", times);
                    Instant end = row.optionalTime("end_time", times);
                    Double duration = acme || Cells.isMissing(row.cell("duration")) ? null : row.seconds("duration", 1);
                    Optional<JobState> state = JobState.parse(row.cell("state"));
                    Attempt attempt = Attempt.of(cluster, row.id("job_id"), Long.toString(submitted.getEpochSecond()))
                            .idReusable()
                            .user(row.cell("user"))
                            .partition(row.cell("vc"))
                            .jobName(acme ? row.cell("type") : null)
                            .state(state.orElse(JobState.UNKNOWN))
                            .gpus(row.amount("gpu_num"))
                            .cpus(row.optionalAmount("cpu_num"))
                            .nodes(row.optionalAmount("node_num"))
                            .submitTime(submitted)
                            .startTime(start)
                            .endTime(end)
                            .runSeconds(duration != null ? duration : RunTime.seconds(start, end))
                            .build();
                    out.row(attempt);
                    if (state.isEmpty()) {
                        out.note(FormatWarning.STATE_UNKNOWN.of("Helios jobs without a state"));
                    }
                    if (attempt.runSeconds() == null && attempt.state() != JobState.PENDING) {
                        out.note(RunTime.UNKNOWN);
                    }
                    if (attempt.ran() && attempt.startTime() == null) {
                        out.note(FormatWarning.HELIOS_NO_START.of());
                    }
                }));
    }

    static SplitParser<Capacity> capacity(InputFile file, Settings settings, String cluster, ZoneId zone) {
        DelimitedTable table = DelimitedTable.require(file, settings, CAPACITY_COLUMNS);
        // Each virtual cluster has a column of its own.
        List<String> pools = table.header().names().stream()
                .filter(name -> name.startsWith("vc"))
                .distinct()
                .toList();
        return TimeReader.parser(
                file,
                settings,
                zone,
                times -> table.parser((row, out) -> {
                    List<Capacity.PoolSize> sizes = pools.stream()
                            .filter(pool -> !Cells.isMissing(row.cell(pool)))
                            .map(pool -> new Capacity.PoolSize(pool, row.amount(pool)))
                            .toList();
                    out.row(new Capacity(
                            cluster,
                            Capacity.Unit.GPUS,
                            row.time("date", times),
                            row.amount("total"),
                            sizes.isEmpty() ? null : sizes));
                }));
    }
}
