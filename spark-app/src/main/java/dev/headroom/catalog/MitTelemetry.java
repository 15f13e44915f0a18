package dev.headroom.catalog;

import dev.headroom.core.Settings;
import dev.headroom.source.BadRow;
import dev.headroom.source.Extractor;
import dev.headroom.source.delimited.Table;
import dev.headroom.table.Engine;
import dev.headroom.table.Records;
import dev.headroom.trace.Job;
import dev.headroom.trace.Role;
import java.util.List;

/**
 * MIT's jobs by the telemetry's own clock. The job table cannot serve here: it scores no job without a run time, and
 * whether such jobs were published is the open question.
 */
final class MitTelemetry {
    static final String SOURCE = "mit-supercloud";
    private static final String JOB = "id_job";
    private static final String UTILIZATION = "smutilization_pct_avg";
    private static final String SECONDS = "totalexecutiontime_sec";
    private static final List<String> COLUMNS = List.of(JOB, UTILIZATION, SECONDS);

    private record Gpu(String jobId, double utilization, double seconds) {}

    private MitTelemetry() {}

    static Records<Filters.Measured> join(Engine engine, Settings settings, String input, Records<Job> jobs) {
        Records<Gpu> gpus = Extractor.scan(
                engine,
                settings,
                input,
                (files, intake) -> intake.parse(
                        files.stream()
                                .filter(file -> Table.find(file, settings, COLUMNS, COLUMNS.size())
                                        .isPresent())
                                .toList(),
                        Role.TELEMETRY,
                        Gpu.class,
                        file -> Table.require(file, settings, COLUMNS).parser((row, out) -> {
                            if (row.amount(UTILIZATION) > 100) {
                                throw BadRow.value(UTILIZATION, row.cell(UTILIZATION), "a percentage");
                            }
                            out.row(new Gpu(row.text(JOB), row.amount(UTILIZATION) / 100, row.amount(SECONDS)));
                        })));
        return gpus.cogroup(Gpu::jobId, jobs, Job::jobId).flatMap(Filters.Measured.class, MitTelemetry::measured);
    }

    private static List<Filters.Measured> measured(List<Gpu> gpus, List<Job> jobs) {
        if (gpus.isEmpty() || jobs.isEmpty()) {
            return List.of();
        }
        return List.of(new Filters.Measured(
                jobs.get(0).state(),
                gpus.stream().mapToDouble(Gpu::seconds).max().orElseThrow(),
                gpus.stream().mapToDouble(Gpu::utilization).average().orElseThrow(),
                gpus.stream().mapToDouble(Gpu::seconds).sum() / 3600,
                gpus.stream()
                                .mapToDouble(gpu -> gpu.seconds() * gpu.utilization())
                                .sum()
                        / 3600));
    }
}
