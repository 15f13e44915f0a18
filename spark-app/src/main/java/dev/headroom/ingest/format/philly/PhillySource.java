package dev.headroom.ingest.format.philly;

import dev.headroom.core.Settings;
import dev.headroom.core.WarningCondition;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.files.Source;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.format.FormatWarning;
import dev.headroom.ingest.text.Lines;
import dev.headroom.ingest.text.TextSettings;
import dev.headroom.ingest.text.TimeReader;
import dev.headroom.model.Attempt;
import dev.headroom.model.FileRole;
import java.time.ZoneOffset;
import java.util.List;

/** The job log, in UTC, and per-minute GPU utilization, in Pacific time. The machine list has wrong GPU counts and is not used. */
public final class PhillySource implements Source {
    private static final String JOB_LOG = "cluster_job_log";
    private static final String UTILIZATION = "cluster_gpu_util";
    private static final String MACHINE_LIST = "cluster_machine_list";

    @Override
    public String name() {
        return "philly";
    }

    @Override
    public String expects() {
        return "trace-data.tar.gz, or a folder with " + JOB_LOG + " and " + UTILIZATION;
    }

    @Override
    public boolean mayRead(String fileName) {
        return fileName.startsWith(JOB_LOG) || fileName.startsWith(UTILIZATION);
    }

    @Override
    public boolean recognises(InputFile file, Settings settings) {
        return mayRead(file.fileName())
                || isUtilization(file)
                || file.fileName().equals(MACHINE_LIST)
                || (file.firstLine().strip().startsWith("[")
                        && file.head().contains("\"jobid\"")
                        && file.head().contains("\"attempts\""));
    }

    private static boolean isUtilization(InputFile file) {
        return file.fileName().startsWith(UTILIZATION) || file.firstLine().startsWith("time,machineId,gpu0_util");
    }

    @Override
    public void read(List<InputFile> files, ParseRunner runner) {
        List<InputFile> telemetry =
                files.stream().filter(PhillySource::isUtilization).toList();
        List<InputFile> logs = files.stream()
                .filter(file -> !isUtilization(file) && !file.fileName().equals(MACHINE_LIST))
                .toList();
        if (logs.isEmpty()) {
            throw lacking(JOB_LOG, files);
        }
        boolean published = runner.input().published();
        String cluster = runner.cluster("philly");
        TimeReader times = new TimeReader(
                ZoneOffset.UTC, TextSettings.of(runner.settings()).dateOrder());
        runner.add(runner.parse(
                logs,
                FileRole.JOBS,
                Attempt.class,
                file -> SplitParser.whole(new JobLogParser(cluster, published, times), "")));
        runner.parse(
                telemetry,
                FileRole.TELEMETRY,
                Attempt.class,
                file -> (in, out) -> new UtilizationParser(out, published).parse(Lines.of(in)));
        if (telemetry.isEmpty()) {
            runner.warn(FormatWarning.NO_MEASUREMENTS
                    .of(UTILIZATION, "the job log")
                    .only(WarningCondition.WITHOUT_TELEMETRY));
        }
        if (published) {
            runner.warn(FormatWarning.PHILLY_RECIPE.of());
        }
    }
}
