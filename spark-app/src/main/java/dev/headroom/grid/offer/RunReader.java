package dev.headroom.grid.offer;

import dev.headroom.analysis.efficiency.Scorer;
import dev.headroom.grid.study.ReplayedCluster;
import dev.headroom.grid.study.SheddablePower;
import dev.headroom.grid.workload.RunTiming;
import dev.headroom.model.Job;
import dev.headroom.model.Measurement;
import dev.headroom.model.Run;
import dev.headroom.result.Advice;
import dev.headroom.result.JobScore;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a job into the runs to replay.
 *
 * @param scorer null where no scenario follows its advice
 * @param untilMillis later submissions are left out
 */
record RunReader(
        ReplayedCluster cluster, CapCurves curves, @Nullable Scorer scorer, long untilMillis) implements Serializable {
    private static final double LONGEST_LIMIT_SECONDS = 100 * 365 * 86_400.0;

    List<QueuedRun> runsOf(Job job) {
        if (!cluster.holds(job)) {
            return List.of();
        }
        JobScore score = scorer == null ? null : scorer.score(job);
        Double limit = job.limitSeconds();
        List<QueuedRun> runs = new ArrayList<>();
        for (int index = 0; index < job.runs().size(); index++) {
            Run run = job.runs().get(index);
            RunTiming timing = RunTiming.of(job, index);
            double size = cluster.size(run);
            if (timing != null && size > 0 && timing.submitMillis() < untilMillis) {
                boolean submitted = run.submitTime() != null || job.submitTime() != null || job.eligibleTime() != null;
                runs.add(new QueuedRun(
                        job.jobId(),
                        index + 1,
                        timing.submitMillis(),
                        timing.runMillis(),
                        limit == null || limit <= 0 ? null : Math.round(1000 * Math.min(limit, LONGEST_LIMIT_SECONDS)),
                        submitted && timing.startMillis() != null ? timing.startMillis() - timing.submitMillis() : null,
                        size,
                        cluster.pausable().admits(job),
                        power(job, run, size),
                        slack(score, run, timing.runMillis(), size)));
            }
        }
        return runs;
    }

    private QueuedRun.Power power(Job job, Run run, double size) {
        SheddablePower watts = cluster.watts();
        if (watts == null) {
            return new QueuedRun.Power(0, 0, 0, null, SheddablePower.Origin.ASSUMED);
        }
        SheddablePower.Shed shed = watts.shed(job, run, size);
        double idle = watts.kilowatts(size * watts.idleWatts(job));
        String curve = watts instanceof SheddablePower.Gpu gpu
                ? curves.keyOf(
                        job.gpuModel() != null
                                ? job.gpuModel()
                                : gpu.model().rating(null).model())
                : null;
        double least = curve == null
                ? shed.power()
                : Math.max(0, watts.kilowatts(size * curves.get(curve).leastWatts()) - idle);
        return new QueuedRun.Power(shed.power(), idle, Math.min(shed.power(), least), curve, shed.origin());
    }

    private static QueuedRun.Slack slack(@Nullable JobScore score, Run run, long runMillis, double size) {
        double advised = score == null || score.advisedGpus() == null ? size : Math.min(size, score.advisedGpus());
        Measurement found = run.mean() != null ? run.mean() : run.peak();
        Long idle = null;
        if (found != null && found.utilization() == 0) {
            idle = runMillis;
        } else if (found != null && found.longestIdleSeconds() != null) {
            idle = Math.min(runMillis, Math.round(1000 * found.longestIdleSeconds()));
        }
        return new QueuedRun.Slack(score != null && score.advice() == Advice.FIRM ? advised : size, advised, idle);
    }
}
