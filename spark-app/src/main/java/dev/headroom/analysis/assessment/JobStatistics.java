package dev.headroom.analysis.assessment;

import dev.headroom.analysis.efficiency.ScoredJob;
import dev.headroom.analysis.efficiency.Scorer;
import dev.headroom.core.ExactSum;
import dev.headroom.core.Numbers;
import dev.headroom.core.TopList;
import dev.headroom.distributed.Summary;
import dev.headroom.model.Job;
import dev.headroom.model.Measurement;
import dev.headroom.model.Run;
import dev.headroom.result.Basis;
import dev.headroom.result.ClusterProfile;
import dev.headroom.result.InputPath;
import dev.headroom.result.JobScore;
import java.io.Serializable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** The figures of the selected jobs that need no shuffle. */
final class JobStatistics implements Summary<ScoredJob, JobStatistics> {
    private static final long serialVersionUID = 1L;

    private record Source(InputPath path, Basis basis) implements Serializable {}

    final JobDigest digest = new JobDigest();
    final WaitTotals waits = new WaitTotals();
    final Histogram utilization = new Histogram(
            IntStream.range(0, 10).mapToDouble(tenth -> tenth / 10.0).toArray());
    final TreeSet<String> clusters = new TreeSet<>();

    final TopList<JobScore> largestSavings;
    long partialGpuJobs;
    boolean startsRecorded = true;

    private final Map<Source, ExactSum> hoursBySource = new HashMap<>();
    private final transient Scorer scorer;

    JobStatistics(Scorer scorer, int rows) {
        this.scorer = scorer;
        largestSavings = new TopList<>(rows, Scorer::mostSavingFirst);
    }

    @Override
    public void add(ScoredJob scored) {
        Job job = scored.job();
        digest.add(job);
        clusters.add(job.cluster());
        JobScore score = scored.score();
        if (score.utilization() != null && score.basis() != Basis.ASSUMED) {
            utilization.add(score.utilization(), score.counted(), score.gpuHoursRequested());
        }
        largestSavings.add(score.advisedGpus() == null ? null : score);
        if (score.counted()) {
            waits.add(job);
            partialGpuJobs += job.runs().stream().anyMatch(run -> Numbers.tidy(run.gpus()) % 1 != 0) ? 1 : 0;
        }
        for (Run run : job.runs()) {
            startsRecorded &= run.startTime() != null;
            for (Measurement found : new Measurement[] {run.mean(), run.peak()}) {
                if (found != null) {
                    hours(new Source(found.inputPath(), found.basis()))
                            .add(run.gpuHours() * scorer.selection().share(run));
                }
            }
        }
    }

    private ExactSum hours(Source source) {
        return hoursBySource.computeIfAbsent(source, any -> new ExactSum());
    }

    @Override
    public void merge(JobStatistics other) {
        digest.merge(other.digest);
        waits.merge(other.waits);
        largestSavings.merge(other.largestSavings);
        utilization.merge(other.utilization);
        clusters.addAll(other.clusters);
        partialGpuJobs += other.partialGpuJobs;
        startsRecorded &= other.startsRecorded;
        other.hoursBySource.forEach((source, sum) -> hours(source).add(sum));
    }

    List<ClusterProfile.Telemetry> telemetry(double hoursAllocated) {
        return hoursBySource.entrySet().stream()
                .filter(source -> source.getValue().value() > 0)
                .map(source -> new ClusterProfile.Telemetry(
                        source.getKey().path,
                        source.getKey().basis,
                        Math.min(1, source.getValue().value() / hoursAllocated)))
                .sorted(Comparator.comparing(ClusterProfile.Telemetry::basis)
                        .thenComparing(ClusterProfile.Telemetry::inputPath))
                .toList();
    }
}
