package dev.headroom.ingest.format.titan;

import dev.headroom.core.Settings;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.files.Source;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.format.FormatWarning;
import dev.headroom.ingest.format.RunTime;
import dev.headroom.ingest.text.DelimitedTable;
import dev.headroom.ingest.text.TimeReader;
import dev.headroom.model.Attempt;
import dev.headroom.model.Capacity;
import dev.headroom.model.FileRole;
import dev.headroom.model.JobState;
import java.time.Instant;
import java.util.List;

/** One file a year, with a row for each application run. Each node has one GPU, and a run holds its nodes whole. */
public final class TitanSource implements Source {
    private static final int NODES = 18_688;
    private static final List<String> COLUMNS =
            List.of("aprun_id", "start_time", "end_time", "node_count", "alps_exit", "gpu_secs", "gpu_summem");

    @Override
    public String name() {
        return "titan";
    }

    @Override
    public String expects() {
        return "CSV files with the columns " + String.join(", ", COLUMNS);
    }

    @Override
    public boolean recognises(InputFile file, Settings settings) {
        return DelimitedTable.find(file, settings, COLUMNS, COLUMNS.size() - 2).isPresent();
    }

    @Override
    public void read(List<InputFile> files, ParseRunner runner) {
        String cluster = runner.cluster(name());
        runner.add(runner.parse(files, FileRole.JOBS, Attempt.class, file -> parser(file, runner.settings(), cluster)));
        runner.addCapacity(List.of(new Capacity(cluster, Capacity.Unit.NODES, null, NODES)));
        runner.warn(FormatWarning.TITAN_NO_SUBMIT_TIMES.of());
    }

    static SplitParser<Attempt> parser(InputFile file, Settings settings, String cluster) {
        DelimitedTable table = DelimitedTable.require(file, settings, COLUMNS);
        return TimeReader.parser(
                file,
                settings,
                times -> table.parser((row, out) -> {
                    Instant start = row.time("start_time", times);
                    Instant end = row.optionalTime("end_time", times);
                    double nodes = row.amount("node_count");
                    Double exit = row.optionalNumber("alps_exit");
                    Double seconds = RunTime.seconds(start, end);
                    boolean onGpus = row.number("gpu_secs") != 0 || row.number("gpu_summem") != 0;

                    out.row(Attempt.of(cluster, row.id("aprun_id"), Long.toString(start.toEpochMilli()))
                            .idReusable()
                            .user(row.optionalId("user_id"))
                            .jobName(row.cell("command"))
                            .state(exit == null ? JobState.UNKNOWN : exit == 0 ? JobState.COMPLETED : JobState.FAILED)
                            .nodes(nodes)
                            .gpus(onGpus ? nodes : 0)
                            .gpuModel(onGpus ? "K20X" : null)
                            .startTime(start)
                            .endTime(seconds == null ? null : end)
                            .runSeconds(seconds)
                            .build());
                    if (seconds == null) {
                        out.note(RunTime.UNKNOWN);
                    }
                }));
    }
}
