package dev.headroom.analysis.advice;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.model.Idleness;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Measurement;
import dev.headroom.model.Run;
import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job's measured attempts on one basis, taken together. Null is unknown.
 *
 * @param gpus what those attempts asked for, as a mean over their time
 * @param hoursRequested inside the window, as is {@code hoursUsed}
 * @param idleGpus the fewest in any attempt, so that advice holds for all of them
 * @param inferredIdleGpus how many of those were only inferred to be the job's
 * @param videoGpus the most GPUs of any attempt on which a video engine worked
 * @param stagesFirst whether the attempt with the longest idle stretch was idle mostly before its first work
 */
public record JobUse(
        Basis basis,
        @Nullable InputPath inputPath,
        double utilization,
        double gpus,
        double hoursRequested,
        double hoursUsed,
        int capped,
        @Nullable Double memoryShare,
        @Nullable Integer measuredGpus,
        @Nullable Integer idleGpus,
        @Nullable Double longestIdleSeconds,
        @Nullable Double sampleCoverage,
        @Nullable Integer inferredIdleGpus,
        @Nullable Integer videoGpus,
        boolean stagesFirst) {

    boolean video() {
        return videoGpus != null && videoGpus > 0;
    }

    public static @Nullable JobUse measured(Job job, Basis basis, JobSelection selection) {
        Double utilization = Run.utilization(job.runs(), basis);
        if (utilization == null) {
            return null;
        }
        List<Run> runs = job.runs().size() == 1
                ? job.runs()
                : job.runs().stream()
                        .filter(run -> run.measurement(basis) != null)
                        .toList();
        double requested = 0;
        double used = 0;
        double sampledHours = 0;
        double presentHours = 0;
        int capped = 0;
        Double memory = null;
        Double longestIdle = null;
        Integer inferred = null;
        Integer video = null;
        boolean stagesFirst = false;
        Measurement busiest = requireNonNull(runs.get(0).measurement(basis));
        InputPath path = busiest.inputPath();
        for (Run run : runs) {
            Measurement found = requireNonNull(run.measurement(basis));
            double hours = run.gpuHours() * selection.share(run);
            requested += hours;
            used += hours
                    * requireNonNull(selection.measuredInside(run).measurement(basis))
                            .utilization();
            Idleness idleness = found.idleness();
            if (idleness != null) {
                inferred = Math.max(requireNonNullElse(inferred, 0), idleness.inferredGpus());
                video = Math.max(requireNonNullElse(video, 0), idleness.videoGpus());
                double stretch = requireNonNullElse(found.longestIdleSeconds(), 0.0);
                if (longestIdle == null || stretch > longestIdle) {
                    stagesFirst = idleness.beforeWorkSeconds() >= Math.max(stretch / 2, idleness.afterWorkSeconds());
                }
            }
            capped += found.capped() ? 1 : 0;
            memory = Numbers.max(memory, found.memoryShare());
            longestIdle = Numbers.max(longestIdle, found.longestIdleSeconds());
            busiest = requireNonNullElse(found.idleGpus(), -1) < requireNonNullElse(busiest.idleGpus(), -1)
                    ? found
                    : busiest;
            path = found.inputPath().compareTo(path) < 0 ? found.inputPath() : path;
            if (found.sampleCoverage() != null) {
                sampledHours += run.gpuHours();
                presentHours += run.gpuHours() * found.sampleCoverage();
            }
        }
        return new JobUse(
                basis,
                path,
                utilization,
                meanGpus(job, runs, basis),
                requested,
                used,
                capped,
                memory,
                busiest.measuredGpus(),
                busiest.idleGpus(),
                longestIdle,
                Numbers.ratio(presentHours, sampledHours),
                inferred == null
                        ? null
                        : Integer.valueOf(Math.min(inferred, requireNonNullElse(busiest.idleGpus(), 0))),
                video,
                stagesFirst);
    }

    private static double meanGpus(Job job, List<Run> measured, Basis basis) {
        return measured.size() == job.runs().size()
                ? job.gpus()
                : Numbers.tidy(3600
                        * job.measuredGpuHours(basis)
                        / measured.stream().mapToDouble(Run::seconds).sum());
    }

    public static JobUse assumed(Job job, double utilization, double hoursAllocated) {
        return new JobUse(
                Basis.ASSUMED,
                null,
                utilization,
                job.gpus(),
                hoursAllocated,
                hoursAllocated * utilization,
                0,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                false);
    }
}
