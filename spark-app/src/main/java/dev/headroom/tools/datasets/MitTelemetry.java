package dev.headroom.tools.datasets;

import dev.headroom.core.Settings;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.SparkScope;
import dev.headroom.ingest.InputReader;
import dev.headroom.ingest.format.mit.MitSource;
import dev.headroom.ingest.format.mit.MitSource.GpuTime;
import dev.headroom.model.Job;
import java.util.List;

/**
 * MIT's jobs by the telemetry's own clock. The job table cannot serve here: it scores no job without a run time, and
 * whether such jobs were published is the open question.
 */
final class MitTelemetry {

    private MitTelemetry() {}

    static Records<AlternativeFilters.Measured> join(
            SparkScope scope, Settings settings, String input, Records<Job> jobs) {
        return InputReader.scan(scope, settings, input, MitSource::gpuTimes)
                .cogroup(GpuTime::jobId, jobs, Job::jobId)
                .flatMap(AlternativeFilters.Measured.class, MitTelemetry::measured);
    }

    private static List<AlternativeFilters.Measured> measured(List<GpuTime> gpus, List<Job> jobs) {
        if (gpus.isEmpty() || jobs.isEmpty()) {
            return List.of();
        }
        return List.of(new AlternativeFilters.Measured(
                jobs.get(0).state(),
                gpus.stream().mapToDouble(GpuTime::seconds).max().orElseThrow(),
                gpus.stream().mapToDouble(GpuTime::utilization).average().orElseThrow(),
                gpus.stream().mapToDouble(GpuTime::seconds).sum() / 3600,
                gpus.stream()
                                .mapToDouble(gpu -> gpu.seconds() * gpu.utilization())
                                .sum()
                        / 3600));
    }
}
