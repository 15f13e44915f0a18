package dev.headroom.analysis.advice;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.result.Advice;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Advice on a job's number of GPUs, and the guards against bad advice. */
public record Rightsizing(
        double targetUtilization,
        boolean powerOfTwo,
        double memoryLimit,
        double firmSampleCoverage,
        double leastSampleCoverage)
        implements Serializable {

    /** The share of its memory that a process may take just by opening a GPU. */
    private static final double CONTEXT_MEMORY = 0.05;

    /** {@code gpus} is null where the advice is withheld; {@code firmGpus} of those to give up did no work. */
    record Size(@Nullable Advice advice, @Nullable Integer gpus, double firmGpus) {
        static final Size AS_IT_IS = new Size(null, null, 0);
    }

    /** From each GPU's own use where some were seen idle, else from a flagged job's mean. Nothing where it needs all. */
    Size advise(JobUse use, boolean flagged, boolean usuallyRunsWell) {
        int idle = wellWatched(use.sampleCoverage()) ? requireNonNullElse(use.idleGpus(), 0) : 0;
        boolean byGpu = idle > 0 && idle < requireNonNullElse(use.measuredGpus(), 0);
        if (!byGpu && !flagged) {
            return Size.AS_IT_IS;
        }
        double memory = requireNonNullElse(use.memoryShare(), 0.0) * use.gpus() - (byGpu ? idle * CONTEXT_MEMORY : 0);
        double work = byGpu ? use.gpus() - idle : use.utilization() * use.gpus() / targetUtilization;
        // Utilization says nothing of the video engines, so a GPU on which they work is needed.
        int needed = (int) Math.max(Math.max(1, requireNonNullElse(use.videoGpus(), 0)), Numbers.ceil(work));
        int advised = powerOfTwo && Integer.bitCount(needed) > 1 ? 2 * Integer.highestOneBit(needed) : needed;
        if (!Numbers.below(advised, use.gpus())) {
            return Size.AS_IT_IS;
        }
        Advice guard = guard(use, Numbers.below(advised, memory), flagged && usuallyRunsWell);
        if (guard != null) {
            return new Size(guard, null, 0);
        }
        double surplus = use.gpus() - advised;
        double firm = Math.min(surplus, surelyIdleGpus(use));
        return new Size(Numbers.below(firm, surplus) ? Advice.UPPER_BOUND : Advice.FIRM, advised, firm);
    }

    /** Returns how many GPUs did no work, with enough samples to show it, and were not only inferred to be the job's. */
    int surelyIdleGpus(JobUse use) {
        return wellWatched(use.sampleCoverage())
                ? Math.max(0, requireNonNullElse(use.idleGpus(), 0) - requireNonNullElse(use.inferredIdleGpus(), 0))
                : 0;
    }

    /** Whether so few of a job's samples are present that it must not be named or advised. */
    public boolean tooFewSamples(@Nullable Double sampleCoverage) {
        return sampleCoverage != null && Numbers.below(sampleCoverage, leastSampleCoverage);
    }

    /** Whether enough of a job's samples are present to call a GPU idle for sure. */
    private boolean wellWatched(@Nullable Double sampleCoverage) {
        return sampleCoverage == null || !Numbers.below(sampleCoverage, firmSampleCoverage);
    }

    private @Nullable Advice guard(JobUse use, boolean tooLarge, boolean usuallyRunsWell) {
        if (tooFewSamples(use.sampleCoverage())) {
            return Advice.WITHHELD_FEW_SAMPLES;
        }
        if (Numbers.below(memoryLimit, requireNonNullElse(use.memoryShare(), 0.0))) {
            return Advice.WITHHELD_MEMORY_HIGH;
        }
        if (tooLarge) {
            return Advice.WITHHELD_MEMORY_WOULD_NOT_FIT;
        }
        return usuallyRunsWell ? Advice.WITHHELD_USUALLY_RUNS_WELL : null;
    }
}
