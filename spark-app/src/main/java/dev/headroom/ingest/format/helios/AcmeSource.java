package dev.headroom.ingest.format.helios;

import dev.headroom.core.Settings;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.files.Source;
import dev.headroom.ingest.text.DelimitedTable;
import dev.headroom.model.Attempt;
import dev.headroom.model.FileRole;
import java.util.List;
import java.util.regex.Pattern;

/** The job tables of Acme, whose publishers kept Helios's columns. Each file is a cluster. */
public final class AcmeSource implements Source {
    private static final List<String> MARKS =
            List.of("job_id", "gpu_num", "type", "start_time", "end_time", "gpu_time");
    private static final Pattern CLUSTER = Pattern.compile("(?i)^(?:trace_)?(.+?)(?:\\.\\w+)?$");

    @Override
    public String name() {
        return "acme";
    }

    @Override
    public String expects() {
        return "trace_seren.csv or trace_kalos.csv";
    }

    @Override
    public boolean recognises(InputFile file, Settings settings) {
        return DelimitedTable.find(file, settings, MARKS, MARKS.size()).isPresent();
    }

    @Override
    public void read(List<InputFile> files, ParseRunner runner) {
        runner.keepsDaysIn(HeliosSource.CHINA);
        runner.add(runner.parse(files, FileRole.JOBS, Attempt.class, file -> {
            String own = CLUSTER.matcher(file.fileName()).replaceFirst("$1");
            return HeliosSource.jobs(
                    file, runner.settings(), files.size() > 1 ? own : runner.cluster(own), HeliosSource.CHINA);
        }));
    }
}
