package dev.headroom.grid.offer;

import dev.headroom.analysis.advice.Verdict;
import dev.headroom.analysis.efficiency.Scorer;
import dev.headroom.grid.workload.ClusterWorkload;
import dev.headroom.grid.workload.Pausable;
import dev.headroom.grid.workload.RunTiming;
import dev.headroom.grid.workload.SheddablePower;
import dev.headroom.grid.workload.WorkloadPools;
import dev.headroom.model.Job;
import dev.headroom.model.Run;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a job into the runs to replay.
 *
 * @param nodeGpus a run that does not record its nodes is taken to span several if it has more GPUs
 * @param scorer null where no scenario follows its advice
 * @param untilMillis later submissions are left out
 */
record RunReader(
        ClusterWorkload workload,
        WorkloadPools pools,
        Pausable pausable,
        double nodeGpus,
        CapCurves curves,
        @Nullable Scorer scorer,
        long untilMillis)
        implements Serializable {
    private static final double LONGEST_LIMIT_SECONDS = 100 * 365 * 86_400.0;

    List<QueuedRun> runsOf(Job job) {
        if (!workload.is(job.cluster(), job.gpuJob())) {
            return List.of();
        }
        Verdict verdict = scorer == null ? Verdict.NONE : scorer.scored(job).verdict();
        Double limit = job.limitSeconds();
        List<QueuedRun> runs = new ArrayList<>();
        for (int index = 0; index < job.runs().size(); index++) {
            Run run = job.runs().get(index);
            RunTiming timing = RunTiming.of(job, index);
            double size = workload.size(run);
            if (timing != null && size > 0 && timing.submitMillis() < untilMillis) {
                boolean submitted = run.submitTime() != null || job.submitTime() != null || job.eligibleTime() != null;
                runs.add(new QueuedRun(
                        job.jobId(),
                        index + 1,
                        pools.indexOf(job),
                        pools.perGpuHour(job),
                        timing.submitMillis(),
                        timing.runMillis(),
                        limit == null || limit <= 0 ? null : Math.round(1000 * Math.min(limit, LONGEST_LIMIT_SECONDS)),
                        submitted && timing.startMillis() != null ? timing.startMillis() - timing.submitMillis() : null,
                        size,
                        pausable.admits(job),
                        run.nodes() != null ? run.nodes() > 1 : size > nodeGpus,
                        power(pools.gpuModel(job), run, size),
                        RunSlack.of(verdict, run, size)));
            }
        }
        return runs;
    }

    private QueuedRun.Power power(@Nullable String gpuModel, Run run, double size) {
        SheddablePower watts = workload.watts();
        if (watts == null) {
            return new QueuedRun.Power(0, 0, 0, null, SheddablePower.Origin.ASSUMED);
        }
        SheddablePower.Shed shed = watts.shed(gpuModel, run, size);
        double idle = watts.kilowatts(size * watts.idleWatts(gpuModel));
        String curve = watts instanceof SheddablePower.Gpu gpu
                ? curves.keyOf(
                        gpuModel != null ? gpuModel : gpu.model().rating(null).model())
                : null;
        double least = curve == null
                ? shed.power()
                : Math.max(0, watts.kilowatts(size * curves.get(curve).leastWatts()) - idle);
        return new QueuedRun.Power(shed.power(), idle, Math.min(shed.power(), least), curve, shed.origin());
    }
}
